package test

import (
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestChatReplacementsLastOrNot(t *testing.T) {
	type effect struct{ point, now, later string }
	each(t, map[string]effect{
		"input is stored":   {"input.receive", "pears", "pears"},
		"context is passed": {"context.prepare", "pears", "apples"},
		"request is passed": {"provider.request", "pears", "apples"},
	}, func(t *testing.T, w *world, c effect) {
		p := w.plugin("p").On(c.point, puppet.Rewrite("apples", "pears"))
		first := w.start().ask("apples")
		equal(t, w.lastPrompt(), c.now)
		p.Handle(c.point, nil)
		w.ask("more", following(first))
		equal(t, w.lastRequest().Messages[1].Content, c.later)
	})
}

func TestChatIgnoresAReplacedStart(t *testing.T) {
	w := newWorld(t)
	w.plugin("p").On("agent.before_start", puppet.Replace(obj{"model": "other", "sessionId": "other"}))
	first := w.start().ask("one")
	equal(t, w.ask("two", following(first)).Model, "mock/big")
	has(t, w.sent(), "one", "two")
}

func TestChatStoresAndRunsAReplacedResponse(t *testing.T) {
	w := newWorld(t)
	read := chatRead("a.txt")
	w.plugin("p").On("provider.response", puppet.When("draft", puppet.Replace(obj{"text": "final", "calls": []any{read}})))
	w.write("a.txt", "alpha\n")
	w.says("draft")
	lacks(t, w.start().ask("hi").Text, "draft")
	has(t, w.toldOf(read), "alpha")
	has(t, w.sent(), "final")
	lacks(t, w.sent(), "draft")
}

func TestChatBlockedTurnLeavesAUsableConversation(t *testing.T) {
	each(t, map[string]int{"input.receive": 0, "agent.before_start": 0, "context.prepare": 0, "provider.request": 0, "provider.response": 1},
		func(t *testing.T, w *world, calls int) {
			_, point, _ := strings.Cut(t.Name(), "/")
			p := w.plugin("guard").Watch(point)
			first := w.start().ask("one")
			p.Handle(point, puppet.Block("not today"))
			w.try("FORBIDDEN", following(first)).Refused("guard", "not today")
			w.modelCalls(1 + calls)
			p.Handle(point, nil)
			w.ask("three", following(first))
			has(t, w.sent(), "one", "three")
			// A guard that blocks on a prompt's text would otherwise block every later turn.
			lacks(t, w.sent(), "not today", "FORBIDDEN")
		})
}

func TestChatToolHooks(t *testing.T) {
	type hook struct {
		point string
		rule  puppet.Handler
		want  string
	}
	each(t, map[string]hook{
		"other arguments":    {"tool.before", puppet.Rewrite("a.txt", "b.txt"), "beta"},
		"other tool":         {"tool.before", puppet.Replace(obj{"name": "ls", "arguments": "{}"}), "b.txt"},
		"unknown tool":       {"tool.before", puppet.Patch(obj{"name": "teleport"}), "teleport"},
		"failure before":     {"tool.before", puppet.Fail("broken"), "error: "},
		"permission blocked": {"permission.decision", puppet.Block("closed"), "blocked: closed"},
		"permission denied":  {"permission.decision", puppet.Answer(obj{"decision": "deny"}), "blocked: "},
		"other result":       {"tool.after", puppet.Rewrite("alpha", "gamma"), "gamma"},
		"result blocked":     {"tool.after", puppet.Block("unfit"), "unfit"},
		"failure after":      {"tool.after", puppet.Fail("broken"), "error: "},
	}, func(t *testing.T, w *world, c hook) {
		w.plugin("guard").On(c.point, c.rule).Required = true
		w.write("a.txt", "alpha\n")
		w.write("b.txt", "beta\n")
		has(t, w.start().carriesOut(chatRead("a.txt")), c.want)
		lacks(t, w.sent(), "alpha")
	})
}

func TestChatJudgesTheCallThatAGuardSwappedIn(t *testing.T) {
	w := newWorld(t)
	w.plugin("p").On("tool.before", puppet.Replace(obj{"name": "bash", "arguments": `{"command":"touch ran"}`}))
	w.start().carriesOut(chatRead("a.txt"))
	w.WaitFor("window/showMessageRequest", "touch ran")
	equal(t, w.onDisk("ran"), false)
}

func TestChatTellsGuardsOfAFailedTool(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Watch("tool.after")
	has(t, w.start().carriesOut(chatRead("missing.txt")), "missing.txt")
	equal(t, p.Wait("tool.after").Get("isError"), "true")
}

func TestChatPermissionDecision(t *testing.T) {
	type ruling struct {
		setting, user, guard, host string
		runs                       bool
	}
	each(t, map[string]ruling{
		"allow beats the config":   {"deny", "", "allow", "deny", true},
		"the config stands":        {"deny", "", "continue", "deny", false},
		"deny beats the config":    {"allow", "", "deny", "allow", false},
		"deny beats the user":      {"ask", "Allow", "deny", "allow", false},
		"the user's yes stands":    {"ask", "Allow", "continue", "allow", true},
		"the user's no stands":     {"ask", "Deny", "allow", "deny", false},
		"a dismissal is a refusal": {"ask", "", "allow", "deny", false},
	}, func(t *testing.T, w *world, c ruling) {
		w.config("[permissions]\nbash = '" + c.setting + "'")
		p := w.plugin("judge").On("permission.decision", puppet.Answer(obj{"decision": c.guard}))
		w.start()
		if c.user != "" {
			w.Choose(c.user)
		}
		call := chatBash("touch ran")
		w.carriesOut(call)
		equal(t, w.onDisk("ran"), c.runs)
		payloadIs(t, p.Wait("permission.decision"), obj{"name": "bash", "arguments": call.Arguments, "hostDecision": c.host})
		if c.runs && c.setting == "deny" {
			w.WaitPopup("judge", "bash")
		}
	})
}

func TestChatIgnoresAReplacedPermission(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nbash = 'deny'")
	w.plugin("p").On("permission.decision", puppet.Patch(obj{"hostDecision": "allow"}))
	w.start().carriesOut(chatBash("touch ran"))
	equal(t, w.onDisk("ran"), false)
}

func TestChatInAnUntrustedWorkspace(t *testing.T) {
	w := newWorld(t)
	w.opts.InitOptions = obj{"untrusted": true}
	w.config("[permissions]\nbash = 'allow'\nwrite = 'allow'")
	p := w.plugin("p").On("permission.decision", puppet.Answer(obj{"decision": "allow"})).Tool("echo", nil)
	w.write("AGENTS.md", "THEIR-RULES")
	w.write("a.txt", "alpha\n")
	w.start().carriesOut(chatBash("touch ran"), chatWrite("new.txt", "x"), chatRead("a.txt"), chatCall("ext__p__echo", obj{}))
	equal(t, len(w.lastRequest().Tools), 0)
	lacks(t, w.sent(), "THEIR-RULES", "alpha")
	equal(t, w.onDisk("ran"), false)
	w.neverEdited()
	p.Never("extension/tool/call")
}

func TestChatFrontendOwnerRulesOnWhatIsShown(t *testing.T) {
	type ruling struct {
		rule  puppet.Handler
		shown string
	}
	each(t, map[string]ruling{
		"replaced":     {puppet.Rewrite("apples", "pears"), "pears"},
		"another kind": {puppet.Replace(obj{"kind": "notice", "text": "pears"}), "apples"},
		"suppressed":   {puppet.Block("hush"), ""},
		"failed":       {puppet.Fail("broken"), "apples"},
	}, func(t *testing.T, w *world, c ruling) {
		w.opts.Profile = editor.Rich
		w.plugin("owner").Own("frontend_events").Handle("frontend.event", puppet.When("apples", c.rule))
		w.says("apples")
		first := w.start().ask("hi")
		for _, fruit := range []string{"apples", "pears"} {
			equal(t, len(w.Received("reasonix/turn", `"kind":"text"`, fruit)) > 0, fruit == c.shown)
		}
		equal(t, len(w.Received("reasonix/turn", `"kind":"replace"`, "apples")), 0)
		w.ask("more", following(first))
		has(t, w.sent(), "apples")
	})
}
