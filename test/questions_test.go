package test

import (
	"encoding/json"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func questionEditors() map[string]editor.Profile {
	return map[string]editor.Profile{"plain": editor.Plain, "helix": editor.Helix, "rich": editor.Rich}
}

func oneFieldForm(kind string, options ...string) extension.Form {
	return extension.Form{Message: "Which way?", Fields: []extension.FormField{{Key: "value", Kind: kind, Options: options}}}
}

// answerText asks, and spells out the result.
func answerText(p *puppet.Process, kind string, form extension.Form) string {
	result, err := p.Ask(kind, form)
	if err != nil {
		return err.Error()
	}
	if result.Cancelled {
		return "cancelled"
	}
	text, _ := json.Marshal(result.Values)
	return string(text)
}

func askInBackground(p *puppet.Puppet, kind string, form extension.Form) <-chan string {
	answer, proc := make(chan string, 1), p.Running()
	go func() { answer <- answerText(proc, kind, form) }()
	return answer
}

func (w *world) richAnswers(result obj) {
	w.Handle("reasonix/question", func(json.RawMessage) (any, error) { return result, nil })
}

func TestAChoiceInEveryEditor(t *testing.T) {
	each(t, questionEditors(), func(t *testing.T, w *world, profile editor.Profile) {
		w.opts.Profile = profile
		p := w.plugin("p")
		b := w.start().open("a.txt", "text\n")
		for _, c := range []struct {
			kind, label string
			form        extension.Form
			value       any
			want        string
		}{
			{"confirm", "No (p: Push", extension.Form{Message: "Push?"}, false, `{"value":false}`},
			{"select", "south (p: Which", oneFieldForm("select", "north", "south"), "south", `{"value":"south"}`},
			{"confirm", "Cancel (p: Pull", extension.Form{Message: "Pull?"}, nil, "cancelled"},
		} {
			w.richAnswers(obj{"cancelled": c.value == nil, "values": obj{"value": c.value}})
			if profile == editor.Plain {
				w.Choose(c.label[:2])
			}
			answer := askInBackground(p, c.kind, c.form)
			if profile == editor.Helix {
				w.WaitPopup(c.form.Message, "code action")
				b.Pick(c.label)
			}
			equal(t, <-answer, c.want)
		}
	})
}

func TestTextAndMultiselectInEveryEditor(t *testing.T) {
	each(t, questionEditors(), func(t *testing.T, w *world, profile editor.Profile) {
		w.opts.Profile = profile
		p := w.plugin("p")
		w.start().richAnswers(obj{"values": obj{"value": "by the sea"}})
		answer := askInBackground(p, "input", extension.Form{Message: "Where?"})
		if profile != editor.Rich {
			file := w.WaitShown("Where?")
			file.Append("by the sea\r\n")
			file.Pick("Submit", "Where?")
		}
		equal(t, <-answer, `{"value":"by the sea"}`)

		w.richAnswers(obj{"values": obj{"value": []string{"west", "north", "invented"}}})
		answer = askInBackground(p, "multiselect", oneFieldForm("multiselect", "north", "south", "west"))
		if profile != editor.Rich {
			file := w.WaitShown("Which way?")
			file.Replace("[ ] north", "[x] north")
			file.Replace("[ ] west", "[X] west")
			file.Pick("Submit", "Which way?")
		}
		equal(t, <-answer, `{"value":["north","west"]}`)
	})
}

func TestAMistakeInAFormKeepsItOpen(t *testing.T) {
	w := newWorld(t)
	p, form := w.plugin("p"), oneFieldForm("input")
	form.Fields[0].Required = true
	w.start()
	answer := askInBackground(p, "input", form)
	file := w.WaitShown("Which way?")
	w.RunAction(file.WaitAction(editor.At(0, 0), "Submit")).Refused("needs an answer")
	file.Append("up")
	file.Pick("Submit")
	equal(t, <-answer, `{"value":"up"}`)
}

func TestMaskedOptionsAndDefaultsComeBackAsTheyWere(t *testing.T) {
	each(t, questionEditors(), func(t *testing.T, w *world, profile editor.Profile) {
		w.opts.Profile = profile
		p, form := w.plugin("p"), oneFieldForm("multiselect", "token=hunter2first", "token=hunter2second")
		form.Fields[0].Default = []string{"token=hunter2second"}
		w.start().Handle("reasonix/question", func(params json.RawMessage) (any, error) {
			var shown extension.Form
			err := json.Unmarshal(params, &shown)
			lacks(t, string(params), "hunter2")
			return obj{"values": obj{"value": shown.Fields[0].Default}}, err
		})
		answer := askInBackground(p, "multiselect", form)
		if profile != editor.Rich {
			file := w.WaitShown("Which way?")
			lacks(t, file.Text(), "hunter2")
			file.Pick("Submit")
		}
		equal(t, <-answer, `{"value":["token=hunter2second"]}`)
	})
}

func blockWithAnswer(c *puppet.Call) any {
	return puppet.Block(answerText(c.Process, "confirm", extension.Form{Message: "Send it?"}))(c)
}

func TestTheInterceptClockStopsDuringAQuestion(t *testing.T) {
	w := newWorld(t)
	w.opts.Profile = editor.Helix
	w.plugin("asker").On(extension.PointInputReceive, blockWithAnswer).Timeout = 1000
	w.plugin("hourglass").On(extension.PointUINotify, puppet.Hang).Timeout = 1500
	p := w.plugin("p")
	b := w.start().open("a.txt", "text\n")
	pending := w.begin("hi")
	w.WaitPopup("Send it?")
	w.flush(p) // returns when the hourglass has timed out, which is after the asker would have
	b.Pick("Yes")
	pending.Wait().Refused(`{"value":true}`)
}

func TestStopCancelsAQuestion(t *testing.T) {
	each(t, questionEditors(), func(t *testing.T, w *world, profile editor.Profile) {
		w.opts.Profile = profile
		answer, asked := make(chan string, 1), make(chan struct{})
		w.plugin("p").On(extension.PointInputReceive, func(c *puppet.Call) any {
			answer <- answerText(c.Process, "confirm", extension.Form{Message: "Send it?"})
			return nil
		})
		b := w.start().open("a.txt", "text\n")
		method := map[editor.Profile]string{
			editor.Plain: "window/showMessageRequest", editor.Helix: "window/showMessage", editor.Rich: "reasonix/question",
		}[profile]
		defer close(asked)
		if profile != editor.Helix {
			w.Handle(method, func(json.RawMessage) (any, error) { <-asked; return obj{}, nil })
		}
		pending := w.begin("hi")
		w.WaitFor(method, "Send it?")
		w.Run("stop", nil).OK()
		equal(t, <-answer, "cancelled")
		equal(t, pending.Wait().Err != nil, true)
		for _, title := range editor.Titles(b.Actions(editor.At(0, 0))) {
			lacks(t, title, "Send it?")
		}
		w.modelCalls(0)
	})
}

func TestAQuestionFromInsideAnAction(t *testing.T) {
	each(t, questionEditors(), func(t *testing.T, w *world, profile editor.Profile) {
		w.opts.Profile = profile
		w.plugin("p").Action("push", "Push", func(c *puppet.Call) any {
			return obj{"accepted": true, "message": answerText(c.Process, "confirm", extension.Form{Message: "Sure?"})}
		})
		b := w.start().open("a.txt", "text\n")
		w.richAnswers(obj{"values": obj{"value": true}})
		if profile == editor.Plain {
			w.Choose("Yes")
		}
		pending := w.Begin("action", obj{"plugin": "p", "actionId": "push", "wait": true})
		if profile == editor.Helix {
			b.Pick("Yes", "Sure?")
		}
		var result extension.UIActionResult
		pending.Wait().Into(&result)
		equal(t, result.Message, `{"value":true}`)
	})
}

func TestAPublishedFormIsSubmittedOnce(t *testing.T) {
	each(t, questionEditors(), func(t *testing.T, w *world, profile editor.Profile) {
		w.opts.Profile = profile
		p := w.plugin("p")
		b := w.start().open("a.txt", "text\n")
		must(t, p.Running().Publish("trip", "form", oneFieldForm("input")))
		submit := obj{"plugin": "p", "surfaceId": "trip", "values": obj{"value": "up", "stray": 1}, "wait": true}
		if profile == editor.Rich {
			w.WaitFor("reasonix/surface", `"form"`, "Which way?")
			w.Run("submit", submit).OK()
			w.WaitFor("reasonix/surface", `"removed"`)
		} else {
			b.Pick("Open the form")
			file := w.WaitShown("Which way?")
			file.Append("up")
			must(t, p.Running().Publish("trip", "form", oneFieldForm("input"))) // keeps what was typed
			w.flush(p)
			file.Pick("Submit")
		}
		c := p.Wait(extension.MethodUISubmit)
		equal(t, []string{c.Get("surfaceId"), c.Get("values")}, []string{"trip", `{"value":"up"}`})
		w.Run("submit", submit).Refused("no open form")
	})
}
