package test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// servedPlugin is a sidecar that calls the host's services.
type servedPlugin struct {
	*puppet.Puppet
	w *world
}

// pluginUsing adds a sidecar whose manifest asks for services.
func (w *world) pluginUsing(name string, services ...string) servedPlugin {
	p := w.plugin(name).Action("go", "Go", nil)
	requires := []obj{}
	for _, id := range services {
		requires = append(requires, obj{"namespace": "reasonix-ls", "kind": "host", "id": id, "optional": true})
	}
	p.Manifest = obj{"requires": requires}
	return servedPlugin{p, w}
}

// request calls the host once it has taken all that the editor has sent.
func (p servedPlugin) request(method string, params, result any) error {
	p.w.Status()
	return p.Running().Request(method, params, result)
}

func (p servedPlugin) read(u string) (doc extension.Document) {
	p.w.t.Helper()
	must(p.w.t, p.request(extension.MethodDocumentRead, obj{"uri": u, "changes": true}, &doc))
	return doc
}

func (p servedPlugin) propose(u string, version int, edits ...obj) error {
	return p.request(extension.MethodEditPropose, obj{"uri": u, "version": version, "title": "Tidy", "edits": edits}, nil)
}

func (p servedPlugin) publish(u string, version int, items ...obj) error {
	return p.request(extension.MethodDiagnosticsPublish, obj{"uri": u, "version": version, "items": append([]obj{}, items...)}, nil)
}

// modelCall is the params of a call with one user message; more is laid over them.
func modelCall(prompt string, more obj) obj {
	params := obj{"messages": []obj{{"role": "user", "content": prompt}}}
	for name, value := range more {
		params[name] = value
	}
	return params
}

// completeInAction calls the model from an action of the user's.
func (p servedPlugin) completeInAction(params obj) (extension.ModelCompleteResult, error) {
	var result extension.ModelCompleteResult
	failure := make(chan error, 1)
	p.Action("go", "Go", func(c *puppet.Call) any {
		failure <- c.Request(extension.MethodModelComplete, params, &result)
		return obj{"accepted": true}
	})
	p.w.act(p.Name, "go", nil).OK()
	err := <-failure
	return result, err
}

func textEdit(r editor.Range, text string) obj { return obj{"range": r, "newText": text} }

// finding is a warning about r, with a fix titled "Fix <message>" if there are edits.
func finding(r editor.Range, message string, edits ...obj) obj {
	item := obj{"range": r, "severity": "warn", "message": message}
	if edits != nil {
		item["fix"] = obj{"title": "Fix " + message, "edits": edits}
	}
	return item
}

// failsAs expects the host's error with that reason, and every part in its message.
func failsAs(t testing.TB, err error, reason extension.Reason, parts ...string) {
	t.Helper()
	coded, ok := errors.AsType[*puppet.Error](err)
	if !ok {
		t.Fatalf("got %v, want an error of the host's", err)
	}
	has(t, fmt.Sprint(coded.Data), string(reason))
	has(t, coded.Message, parts...)
}

// showsDiagnostics waits until the latest diagnostics for u are these, each as "line:start-end message".
func (w *world) showsDiagnostics(u string, want ...string) {
	w.t.Helper()
	w.Until(fmt.Sprint("the diagnostics ", want), func() bool {
		all := w.Received("textDocument/publishDiagnostics", u)
		var last struct {
			Diagnostics []struct {
				Range   editor.Range
				Message string
			}
		}
		if len(all) == 0 || json.Unmarshal(all[len(all)-1].Params, &last) != nil || last.Diagnostics == nil {
			return false
		}
		var got []string
		for _, d := range last.Diagnostics {
			got = append(got, fmt.Sprintf("%d:%d-%d %s", d.Range.Start.Line, d.Range.Start.Character, d.Range.End.Character, d.Message))
		}
		return reflect.DeepEqual(got, want)
	})
}
