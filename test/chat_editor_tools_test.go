package test

import (
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func startOfLine(line int) editor.Range {
	return editor.Range{Start: editor.Position{Line: line}, End: editor.Position{Line: line, Character: 1}}
}

// withChecker starts a rich client whose other server reports each line that holds BAD, and quotes it.
func (w *world) withChecker() *world {
	w.opts.Profile, w.opts.Features = editor.Rich, editor.AllFeatures
	w.start().Diagnose(func(b *editor.Buffer) (items []editor.Object) {
		for i, line := range strings.Split(b.Text(), "\n") {
			if strings.Contains(line, "BAD") {
				items = append(items, editor.Object{"range": startOfLine(i), "severity": 1, "source": "checker", "message": "wrong: " + line})
			}
		}
		return items
	})
	return w
}

func TestAWritesResultNamesOnlyItsNewErrors(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nwrite = \"allow\"\n")
	w.write("a.txt", "top\nBAD old\n")
	result := w.withChecker().carriesOut(chatRead("a.txt"), chatEdit("a.txt", "top\n", "top\nBAD new\n"))
	has(t, result, "a.txt:2: error: checker: wrong: BAD new")
	lacks(t, result, "wrong: BAD old")
	lacks(t, w.carriesOut(chatRead("a.txt"), chatEdit("a.txt", "top", "first")), "wrong:")
	has(t, w.carriesOut(chatWrite("b.txt", "BAD start\n")), "b.txt:1: error")
}

func TestDiagnosticsPassExclusionsAndGuards(t *testing.T) {
	w := newWorld(t)
	w.plugin("guard").On("ResourceLoad", puppet.Rewrite("hunter2000", "MASK"))
	w.withChecker().open("a.txt", "BAD hunter2000\n")
	w.open("b.txt", "BAD other\n")
	w.open(".env", "BAD key\n")
	w.OpenFile(w.write(w.dir+"/outside.txt", "BAD far\n"))
	result := w.carriesOut(chatCall("diagnostics", obj{}))
	has(t, result, "a.txt:1: error: checker: wrong: BAD", "b.txt:1:")
	lacks(t, result, "hunter", ".env", "key", "far")
	lacks(t, w.carriesOut(chatCall("diagnostics", obj{"path": "b.txt"})), "a.txt")
	has(t, w.carriesOut(chatCall("diagnostics", obj{"path": ".env"})), "withheld")
	w.ask("Mend @diagnostics")
	has(t, w.lastPrompt(), "b.txt:1: error")
	lacks(t, w.sent(), "hunter")
}

func TestFindSymbol(t *testing.T) {
	w := newWorld(t)
	w.plugin("guard").On("ResourceLoad", puppet.Rewrite("hunter2000", "MASK"))
	w.write("def.go", "package a\nconst Token = \"hunter2000\"\nconst Other = 1\n")
	w.write("use.go", "package a\nvar Tokens = 1\nvar é = Token\nvar x = Hidden\n")
	w.write("secret.key", "const Hidden = \"opensesame\"\n")
	at := func(name string, line int, text string) editor.Object {
		return editor.Object{"uri": w.uri(name), "range": startOfLine(line), "text": text}
	}
	w.withChecker().Symbols(func(q editor.SymbolQuery) []editor.Object {
		onToken := q.Position == editor.Position{Line: 2, Character: 8}
		switch {
		case q.Kind == "search":
			return []editor.Object{at("use.go", 1, "Tokens"), at("def.go", 2, "a.Other"), at("secret.key", 0, "Other")}
		case q.Kind == "references" && onToken:
			return []editor.Object{at("def.go", 1, ""), at("use.go", 2, ""), at("secret.key", 0, ""), at(w.dir+"/lib.go", 0, "")}
		case q.Kind == "definition" && onToken:
			return []editor.Object{at("def.go", 1, "")}
		case q.Kind == "definition":
			return []editor.Object{at("secret.key", 0, "")}
		case onToken:
			return []editor.Object{at("use.go", 2, `const Token untyped string = "hunter2000"`)}
		}
		return []editor.Object{at("use.go", 3, `const Hidden = "opensesame"`)}
	})
	find := func(args obj) string { return w.carriesOut(chatCall("find_symbol", args)) }
	equal(t, find(obj{"kind": "definition", "name": "Other"}), "def.go:3:const Other = 1")
	references := find(obj{"kind": "references", "name": "Token", "path": "use.go"})
	has(t, references, `def.go:2:const Token = "MASK"`, "use.go:3:", "1 outside")
	lacks(t, references, "secret.key")
	hover := find(obj{"kind": "hover", "name": "a.Token", "path": "use.go", "line": 3})
	has(t, hover, "untyped string")
	lacks(t, hover, "hunter")
	has(t, find(obj{"kind": "hover", "name": "Hidden", "path": "use.go"}), "can't be shown")
	has(t, find(obj{"kind": "hover", "name": "hunter2000", "path": "def.go"}), "does not hold")
}

func TestAMovedFilesOldErrorsAreNotNew(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	w.write("a.txt", "BAD old\n")
	w.withChecker().OpenFile(w.path("a.txt"))
	lacks(t, w.carriesOut(chatMove("a.txt", "b.txt")), "wrong:")
}
