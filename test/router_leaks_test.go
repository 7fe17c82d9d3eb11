package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// useRouter adds a copy of the example model-router, and returns the path of its rules.
func (w *world) useRouter(rules string) string {
	// A version manager's shim needs the real home folder, so go to the interpreter itself.
	python, err := exec.Command(tool(w.t, "python3"), "-c", "import sys; print(sys.executable, end='')").Output()
	must(w.t, err)
	w.setenv("PATH", filepath.Dir(string(python))+string(os.PathListSeparator)+os.Getenv("PATH"))
	dir := filepath.Join(w.dir, "model-router")
	must(w.t, os.CopyFS(dir, os.DirFS(filepath.Join(repo, "examples", "model-router"))))
	w.use(dir)
	return w.write(filepath.Join(dir, "rules.json"), rules)
}

func paymentsRule(unknown string) string {
	return `{"unknown": "` + unknown + `", "rules": [{"file": "payments/**", "model": "mock/small"}]}`
}

// staysLocal expects that act sends the word orchid, and only ever to mock/small.
func (w *world) staysLocal(route string, act func()) {
	w.t.Helper()
	before, sent := len(w.model.Requests()), false
	act()
	for _, request := range w.model.Requests()[before:] {
		if strings.Contains(string(request.Body), "orchid") {
			sent = true
			if request.Model != "small" {
				w.t.Errorf("%s: protected text went to %s:\n%.2000s", route, request.Model, request.Text())
			}
		}
	}
	if !sent {
		w.t.Errorf("%s: no request held the protected text", route)
	}
}

func TestModelRouterKeepsAFolderLocalByEveryRoute(t *testing.T) {
	const secret, text = "payments/fees.go", "fee := orchid // BAD\n"
	w := newWorld(t)
	w.config("[permissions]\nbash = 'allow'\nwrite = 'allow'\nallow = ['mcp__*']\n" + w.mcpTable("docs"))
	rules := w.useRouter(paymentsRule("match"))
	w.contributor(map[string]string{"agents/helper.md": "---\ndescription: Helps\nmodel: mock/big\n---\nHelp."})
	other := w.pluginUsing("other", "model")
	other.Tool("fetch", puppet.Answer(obj{"content": text}))
	other.Priority = 10
	w.hooked(nil, obj{"UserPromptSubmit": claudeHook("", "if grep -q HOOK; then cat "+secret+"; fi")})
	other.Watch(extension.PointInferenceRequest)
	w.write(secret, text)
	must(t, os.Symlink(w.path(secret), w.path("alias.go")))
	must(t, os.Symlink(w.path("payments"), w.path("shortcut")))
	w.withChecker().picksFirstChoice()
	equal(t, w.ask("hi", about(w.open("public.go", "fee := 1\n"))).Model, "mock/big")

	var first turn
	w.staysLocal("attachment", func() {
		first = w.ask("look", obj{"attach": []obj{{"uri": w.uri("public.go")}, {"uri": w.uri(secret)}}})
		w.ask("and now this", following(first), obj{"uri": w.uri("public.go")})
	})
	w.staysLocal("pasted text", func() { w.ask("look", obj{"attach": []obj{{"name": "terminal", "text": text}}}) })
	for _, mention := range []string{secret, secret + ":1-1", "payments/", "alias.go", "shortcut/fees.go"} {
		w.staysLocal("@"+mention, func() { w.ask("look at @" + mention) })
	}
	w.staysLocal("read", func() { w.carriesOut(chatRead(secret)) })
	w.staysLocal("read of a link", func() { w.carriesOut(chatRead("alias.go")) })
	w.staysLocal("grep", func() { w.carriesOut(chatCall("grep", obj{"pattern": "fee :="})) })
	w.staysLocal("command", func() { w.carriesOut(chatBash("cat " + secret)) })
	w.staysLocal("plugin's tool", func() { w.carriesOut(chatCall("ext__other__fetch", obj{})) })
	w.staysLocal("MCP tool", func() { has(t, w.mcpCall("docs__echo", obj{"text": text}), "echo got") })
	w.staysLocal("hook", func() { w.ask("HOOK") })
	w.staysLocal("sub-agent's report", func() {
		w.plans(chatTask("kit:helper", "Read the fees."), chatRead(secret))
		w.says("The fee is an orchid.")
		w.ask("go on")
		has(t, w.sent(), "is an orchid")
	})
	w.staysLocal("sub-agent's task", func() {
		w.plans(chatRead(secret), chatTask("kit:helper", "Check the orchid."))
		w.ask("go on")
	})
	for route, params := range map[string]obj{
		"attached": modelCall("look", obj{"attach": []obj{{"uri": w.uri("public.go")}, {"uri": w.uri("alias.go")}}}),
		"named":    modelCall(text, obj{"sources": []string{w.uri("public.go"), w.uri("alias.go")}}),
		"unnamed":  modelCall(text, nil),
		"folder":   modelCall(text, obj{"sources": []string{w.uri(".")}}),
	} {
		w.staysLocal("plugin's call, "+route, func() {
			_, err := other.completeInAction(params)
			must(t, err)
		})
	}

	open := w.OpenFile(w.path(secret))
	w.staysLocal("diagnostics", func() { w.carriesOut(chatCall("diagnostics", obj{})) })
	w.staysLocal("@diagnostics", func() { w.ask("mend @diagnostics") })
	w.staysLocal("neighbour", func() { w.typeIn("next.go", "fee := "+caret+"\n").invoked().Wait().OK() })
	w.staysLocal("recent edit", func() {
		open.Replace("orchid", "orchid + 1")
		w.typeIn("later.go", "total := "+caret+"\n").asksNext().Wait().OK()
	})
	w.staysLocal("edit", func() { w.editWith(open, open.Find("fee"), "cost") })
	w.staysLocal("moved file", func() {
		w.write("payments/old.go", text)
		w.carriesOut(chatMove("payments/old.go", "moved.go"), chatRead("moved.go"))
	})
	w.staysLocal("file that a retried turn moved", func() {
		w.write("payments/older.go", text)
		w.plans(chatMove("payments/older.go", "retried.go"))
		moved := w.ask("move it")
		w.plans(chatRead("retried.go"))
		w.retry(following(moved))
	})

	other.Handle(extension.PointInferenceRequest, puppet.Patch(obj{"model": "mock/big"}))
	w.try("look at @"+secret).Refused("other", "pinned")
	other.Handle(extension.PointInferenceRequest, nil)

	w.write(rules, paymentsRule("block"))
	w.plans(chatBash("cat " + secret))
	w.try("go on").Refused("unknown origin")
	lacks(t, w.sent(), "orchid")

	w.Quit()
	w.smallWindow()
	w.start()
	w.staysLocal("resumed conversation", func() { w.ask("go on", following(first)) })
	w.staysLocal("summary", func() {
		long := w.ask("look", obj{"uri": w.uri("public.go")})
		w.write("payments/long.txt", strings.Repeat("orchid plan\n", 2500))
		w.ask("look at @payments/long.txt", following(long))
		w.says("They spoke of an orchid.")
		w.ask("go on", following(long))
		has(t, w.sent(), "They spoke of")
		lacks(t, w.sent(), "long.txt")
		w.Quit()
		w.start().ask("go on", following(long))
	})
}
