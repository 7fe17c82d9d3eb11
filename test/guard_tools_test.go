package test

import (
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestAMoveTakesNoFileFromUnderAReadRule(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nwrite = \"allow\"\ndeny = [\"Read(notes/*)\"]\n")
	w.write("notes/a", "private\n")
	w.startWithFiles().carriesOut(chatMove("notes/a", "a"), chatRead("a"))
	lacks(t, w.sent(), "private")
	has(t, w.carriesOut(chatMove("notes/a", "notes/b")), "Moved")
}

// A type checker quotes a constant's value wherever the constant is misused.
func TestAMessageQuotesNoValueThatIsHiddenInAnotherFile(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	w.plugin("guard").On("ResourceLoad", puppet.When("def.go", puppet.Rewrite("hunter2000", "MASK")))
	w.write("def.go", "const Token = \"hunter2000\"\n")
	w.withChecker().Diagnose(func(b *editor.Buffer) []editor.Object {
		return []editor.Object{{"range": startOfLine(0), "severity": 1, "message": `cannot use Token (constant "hunter2000") as int`}}
	})
	w.Symbols(func(editor.SymbolQuery) []editor.Object {
		return []editor.Object{{"uri": w.uri("use.go"), "range": startOfLine(0), "text": `const Copy = "hunter2000"`}}
	})
	w.carriesOut(chatRead("def.go"), chatWrite("use.go", "const Copy int = Token\n"), chatCall("diagnostics", obj{}),
		chatCall("find_symbol", obj{"kind": "hover", "name": "Copy", "path": "use.go"}))
	has(t, w.sent(), "cannot use Token", "const Copy = ")
	lacks(t, w.sent(), "hunter")
}

func TestPastedOutputSendsNoValueThatAGuardHidesInThePromptsFiles(t *testing.T) {
	w := newWorld(t)
	w.plugin("guard").On("ResourceLoad", puppet.When("def.go", puppet.Rewrite("hunter2000", "MASK")))
	w.write("def.go", "const Token = \"hunter2000\"\n")
	w.start().ask("mend @def.go", obj{"attach": []obj{{"name": "Terminal output", "text": `bad token "hunter2000"`}}})
	has(t, w.sent(), "bad token")
	lacks(t, w.sent(), "hunter")
}

func TestAnEditShowsNoLineOfAFileUnderAReadRule(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nwrite = \"allow\"\ndeny = [\"Read(notes/*)\"]\n")
	w.write("notes/a", "begin\nprivate\nend\n")
	w.write("b", "begin\n")
	w.plans(chatRead("b"), chatEdit("notes/a", "begin\nguess\nend", "x"), chatEdit("notes/a", "begin", "start"))
	first := w.startWithFiles().ask("go on")
	equal(t, w.read("notes/a"), "start\nprivate\nend\n")
	w.Buffer(w.uri("notes/a")).Replace("private", "private too")
	w.ask("and now?", following(first))
	lacks(t, w.sent(), "private")
}
