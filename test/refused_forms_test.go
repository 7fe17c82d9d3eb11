package test

import (
	"encoding/json"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

var ticketForm = extension.Form{Title: "Ticket", Fields: []extension.FormField{
	{Key: "note", Kind: extension.FieldInput}, {Key: "id", Kind: extension.FieldInput, Label: "Number", Required: true}}}

// tracker publishes ticketForm, and accepts only answers that hold 42.
func (w *world) tracker() *puppet.Puppet {
	p := w.plugin("tracker").Handle(extension.MethodUISubmit, func(c *puppet.Call) any { return obj{"accepted": strings.Contains(c.Get("values.id"), "42")} })
	w.start()
	must(w.t, p.Running().Publish("ticket", "form", ticketForm))
	return p
}

func TestARefusedFormStaysOpen(t *testing.T) {
	w := newWorld(t)
	w.opts.Profile = editor.Rich
	p := w.tracker()
	submit := func(id string) editor.Reply {
		return w.Run("submit", obj{"plugin": "tracker", "surfaceId": "ticket", "values": obj{"id": id}})
	}
	submit(" \t").Refused(`"Number" needs an answer`)
	p.Never(extension.MethodUISubmit)
	submit("7").Refused("did not accept")
	w.flush(p)
	equal(t, len(w.Received("reasonix/surface", `"removed"`)), 0)
	submit("42").OK()
	w.WaitFor("reasonix/surface", `"removed"`)
}

func TestARefusedFormKeepsItsFile(t *testing.T) {
	w := newWorld(t)
	p := w.tracker()
	w.open("a.txt", "a\n").Pick("Open the form")
	file := w.WaitShown("Number")
	file.Append("4")
	file.Pick("Submit")
	w.WaitPopup("did not accept")
	file.Append("2")
	file.Pick("Submit")
	p.Wait(extension.MethodUISubmit, `"id":"42"`)
}

func TestABlankRequiredAnswerIsAskedAgain(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("tracker")
	var tries atomic.Int32
	w.startRich().Handle("reasonix/question", func(json.RawMessage) (any, error) {
		return obj{"values": obj{"note": "kept", "id": []string{" ", "42"}[tries.Add(1)-1]}}, nil
	})
	result, err := p.Running().Ask(extension.FieldInput, ticketForm)
	must(t, err)
	equal(t, result.Values["id"], "42")
	w.WaitFor("reasonix/question", "needs an answer", `"default":"kept"`)
}
