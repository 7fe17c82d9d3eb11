package test

import (
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

const (
	quotedValue   = "Tr0ub4dor-3xyz"
	quotedLine    = `const password: "a" = "` + quotedValue + "\"\n"
	quotedProblem = `Type '"` + quotedValue + `"' is not assignable to type '"a"'.`
)

func TestFixSendsNoValueThatADiagnosticQuotes(t *testing.T) {
	w := newWorld(t)
	w.use(example("secret-guard"))
	b := w.start().open("a.ts", quotedLine)
	var actions []struct {
		Title   string
		Command obj
	}
	problem := obj{"range": b.Find("password"), "message": quotedProblem, "severity": 1}
	w.Go("textDocument/codeAction", obj{"textDocument": b.ID(), "range": b.Find("password"), "context": obj{"diagnostics": []obj{problem}}}).Wait().Into(&actions)
	for _, action := range actions {
		if action.Title == "Fix with the model" {
			w.Go("workspace/executeCommand", action.Command).Wait().OK()
		}
	}
	has(t, w.sent(), "is not assignable")
	lacks(t, w.sent(), "Tr0ub", "3xyz")
}

func TestAnInstructionSendsNoValueThatAGuardHidesInTheFile(t *testing.T) {
	type quoting struct{ point, between, problem string }
	each(t, map[string]quoting{
		"beside it":           {extension.PointResourceLoad, "", quotedProblem},
		"far from it":         {extension.PointResourceLoad, filler("code", 32<<10), quotedProblem},
		"shortened":           {extension.PointResourceLoad, "", `Type '"Tr0ub4do...' is not assignable`},
		"a guard of requests": {extension.PointProviderRequest, "", quotedProblem},
	}, func(t *testing.T, w *world, c quoting) {
		w.plugin("guard").On(c.point, puppet.Rewrite(`= \"`+quotedValue, `= \"MASK`))
		b := w.start().open("a.ts", quotedLine+c.between+"use(password)\n")
		w.Run("edit", obj{"instruction": "Fix these problems:\n" + c.problem, "uri": b.URI, "range": b.Find("use(password)"), "wait": true})
		has(t, w.sent(), "is not assignable")
		lacks(t, w.sent(), "Tr0ub", "3xyz")
	})
}

func TestAPromptSendsNoValueThatAGuardHidesInItsFiles(t *testing.T) {
	w := newWorld(t)
	w.use(example("secret-guard"))
	w.write("a.ts", quotedLine)
	w.start().ask("Why does @a.ts give " + quotedProblem)
	has(t, w.sent(), "is not assignable")
	lacks(t, w.sent(), "Tr0ub", "3xyz")
}

func TestCuttingACommandsOutputSplitsNoKey(t *testing.T) {
	tool(t, "bash")
	w := newWorld(t)
	w.config("[permissions]\nbash = \"allow\"")
	w.plugin("guard").On(extension.PointToolAfter, hidesBetween("-----BEGIN RSA PRIVATE", "END RSA PRIVATE"))
	key := privateKey(100, 64)
	w.start()
	for _, end := range []int{10 << 10, 13 << 10, 16<<10 - 128} {
		w.write("log", filler("first", end)+key.text+filler("middle", 64<<10)+key.text+filler("last", end))
		has(t, w.carriesOut(chatBash("cat log")), "first_0 ", "bytes cut", "last_0 ")
	}
	w.neverSent(key)
}

func TestACommandThatCutsAKeyFromItsMarkersSendsNoneOfIt(t *testing.T) {
	w := newWorld(t)
	w.config(bashAllowed)
	w.use(example("secret-guard"))
	key := privateKey(50, 64)
	w.write("a.py", key.text)
	has(t, w.start().carriesOut(chatBash("sed -n 2,51p a.py")), "[REDACTED]")
	w.neverSent(key)
}

func TestCuttingASummarysTranscriptSplitsNoKey(t *testing.T) {
	w := newWorld(t)
	w.smallWindow()
	w.plugin("guard").On(extension.PointProviderRequest, hidesBetween("-----BEGIN RSA PRIVATE", "END RSA PRIVATE"))
	key := privateKey(100, 64)
	first := w.start().ask(strings.Repeat("Look:\n"+key.text, 5))
	w.ask("And now?", following(first))
	w.modelCalls(3)
	has(t, w.model.Requests()[1].Text(), "Summarise", "MASK", "…")
	w.neverSent(key)
}

func TestASummaryGetsNoKeyThatACommandCutFromItsMarkers(t *testing.T) {
	w := newWorld(t)
	w.rawConfig(w.configText(bashAllowed) + "context_window = 16000\n")
	w.use(example("secret-guard"))
	key := privateKey(50, 64)
	w.write("a.py", key.text)
	w.plans(chatBash("sed -n 2,51p a.py"))
	w.says(strings.Repeat("A long answer. ", 4000))
	first := w.start().ask("Look")
	w.ask("And now?", following(first))
	has(t, w.model.Requests()[2].Text(), "Summarise", "[REDACTED]")
	w.neverSent(key)
}
