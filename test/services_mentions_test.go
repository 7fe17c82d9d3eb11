package test

import (
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// issueMentions adds a sidecar that serves @issue:ID.
func (w *world) issueMentions() *puppet.Puppet {
	p := w.plugin("tracker")
	p.Handshake = obj{"mentions": []string{"issue"}}
	p.Handle(extension.MethodMentionSuggest, func(c *puppet.Call) any {
		return obj{"items": []obj{{"id": c.Get("query") + "2", "detail": "A\ncrash"}, {"id": "two words"}, {"id": "f()"}, {"id": "a\nb"}}}
	})
	return p.Handle(extension.MethodMentionResolve, func(c *puppet.Call) any {
		switch id := c.Get("id"); id {
		case "broken":
			return puppet.Fail("the tracker is down")(c)
		case ".env", "notes.md":
			return obj{"text": "Text of " + id, "uri": w.uri(id)}
		default:
			return obj{"text": "Issue <" + id + "> has hunter2, and see @issue:nested"}
		}
	})
}

func TestAPluginsMentionsAreCompleted(t *testing.T) {
	w := newWorld(t)
	w.issueMentions()
	w.startRich()
	suggest := func(word string) (inserts []string) {
		var list struct {
			Items []struct{ InsertText, Detail string }
		}
		w.Call("reasonix/suggest", obj{"text": word}).Into(&list)
		for _, item := range list.Items {
			inserts = append(inserts, item.InsertText+item.Detail)
		}
		return inserts
	}
	equal(t, suggest("@is"), []string{"@issue:From the plugin tracker"})
	equal(t, suggest("@issue:4"), []string{"@issue:42 A crash", `@"issue:two words" `, `@"issue:f()" `})

	w.opts.Profile = editor.Helix
	w.start().Run("chat", obj{}).OK()
	chat := w.WaitShown()
	chat.Append("@issue:4")
	var list struct{ Items []struct{ Label string } }
	w.Call("textDocument/completion", obj{"textDocument": chat.ID(), "position": chat.Find("@issue:4").End}).Into(&list)
	equal(t, list.Items[0].Label, "@issue:42")
}

func TestAPluginsMentionPassesTheGuardsWithItsSource(t *testing.T) {
	w := newWorld(t)
	p := w.issueMentions()
	guard := w.plugin("guard").On(extension.PointResourceLoad, puppet.Rewrite("hunter2", "[MASKED]")).Watch(extension.PointInferenceRequest)
	b := w.startRich().open("a.txt", "see @issue:attached\n")

	w.ask(`Is @issue:42, or @"issue:f()", like @issue:42?`, about(b))
	has(t, w.sent(), "Issue <42> has [MASKED]", "Issue <f()>")
	lacks(t, w.sent(), "hunter2")
	equal(t, len(p.Calls(extension.MethodMentionResolve)), 2)
	has(t, guard.Wait(extension.PointInferenceRequest).Get("sources"), `{"via":"unknown"}`)

	w.ask("Read @issue:notes.md @issue:.env @issue:broken @other:1")
	has(t, w.sent(), "Text of notes.md")
	lacks(t, w.sent(), "Text of .env")
	equal(t, guard.Wait(extension.PointInferenceRequest, "notes.md").Get("sources"), `[{"uri":"`+w.uri("notes.md")+`","via":"mention"}]`)
	for _, notice := range []string{"@issue:.env is left out", "the tracker is down", "Nothing was attached for @other:1"} {
		w.WaitPopup(notice)
	}
}
