package test

import (
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

func alikeFuncs(names ...string) (text string) {
	for _, name := range names {
		text += "func " + name + "() {\n\tlock()\n\tcheck()\n\tcheck()\n\trun()\n\tunlock()\n}\n\n"
	}
	return text
}

func TestEditAcrossAWholesaleChange(t *testing.T) {
	old := alikeFuncs("Save", "Delete", "Load")
	whole := func(text string) func(*editor.Buffer) { return func(b *editor.Buffer) { b.SetText(text) } }
	w := newWorld(t).start()
	for name, c := range map[string]struct {
		change func(*editor.Buffer)
		lands  bool
	}{
		"removed":       {whole(alikeFuncs("Save", "Load")), false},
		"replaced":      {whole(alikeFuncs("Save", "Archive", "Load")), false},
		"doubled":       {whole(alikeFuncs("Save", "Delete", "Delete", "Load")), false},
		"reordered":     {whole(alikeFuncs("Delete", "Load", "Save")), true},
		"others gone":   {whole(alikeFuncs("Delete")), true},
		"formatted":     {whole(strings.NewReplacer("() {", " () {", "\tlock", "  lock", "\n\n", "\n\n\n").Replace(old)), true},
		"away and back": {func(b *editor.Buffer) { b.SetText(alikeFuncs("Load")); b.SetText(old) }, true},
		"reopened":      {func(b *editor.Buffer) { b.Close(); w.Open(b.URI, alikeFuncs("Save", "Load")) }, false},
		"big range":     {func(b *editor.Buffer) { b.Edit(editor.Span(0, 0, 9, 0), alikeFuncs("Delete")+"func Save() {\n") }, true},
		"names swapped": {func(b *editor.Buffer) { b.Replace("Delete", "Save"); b.Replace("Save", "Delete") }, false},
		"slid deletion": {func(b *editor.Buffer) { b.Edit(editor.Span(1, 0, 9, 0), "") }, false},
	} {
		b := w.open(name+".go", old)
		id := proposalIn(t, w.editWith(b, editor.Span(12, 0, 13, 0), "\terase()\n"))
		c.change(b)
		b = w.Buffer(b.URI)
		want, reply := b.Text(), w.Run("accept", id)
		if c.lands {
			at := strings.Index(want, "Delete")
			want = want[:at] + strings.Replace(want[at:], "run", "erase", 1)
		} else {
			reply.Refused(name+".go", "in doubt")
		}
		if b.Text() != want {
			t.Errorf("%s: %s left\n%s", name, reply, b.Text())
		}
	}
}

func TestSecretsStayInTheirSections(t *testing.T) {
	const prod, dev, masked = "prod:\n  host: a\n  password: Tr0ub4dor-3xyz\n", "dev:\n  host: b\n  password: c0rrect-H0rse-9\n", "  password: [REDACTED]\n"
	const shownProd, shownDev = "prod:\n  host: a\n" + masked, "dev:\n  host: b\n" + masked
	w := newWorld(t)
	w.config(writesAllowed)
	w.use(example("secret-guard"))
	b := w.start().open("a.yml", prod+dev)
	for name, c := range map[string]struct {
		call mockmodel.ToolCall
		want string // "" for a refusal
	}{
		"a copy between":    {chatWrite("a.yml", shownProd+"ci:\n"+masked+shownDev), ""},
		"a copy by edit":    {chatEdit("a.yml", "dev:", "ci:\n"+masked+"dev:"), ""},
		"in another line":   {chatEdit("a.yml", "host: b", "url: db://me:[REDACTED]@b"), ""},
		"in a new file":     {chatWrite("b.yml", shownProd), ""},
		"another section":   {chatWrite("a.yml", "ci:\n  host: a\n"+masked+shownDev), ""},
		"a heading put in":  {chatWrite("a.yml", "prod:\n  host: a\nci:\n"+masked+shownDev), ""},
		"a heading by edit": {chatEdit("a.yml", "host: a\n", "host: a\nci:\n"), ""},
		"a heading removed": {chatEdit("a.yml", "dev:\n", ""), ""},
		"renamed by edit":   {chatEdit("a.yml", "dev:", "test:"), prod + strings.Replace(dev, "dev", "test", 1)},
		"swapped":           {chatWrite("a.yml", shownDev+shownProd), dev + prod},
		"commented out":     {chatEdit("a.yml", "  host: a", "#  host: a"), strings.Replace(prod, "  host", "#  host", 1) + dev},
		"a line beside":     {chatWrite("a.yml", strings.Replace(shownProd, "host: a", "host: z", 1)+shownDev), strings.Replace(prod, "host: a", "host: z", 1) + dev},
		"no secret in it":   {chatWrite("a.yml", shownProd+"ci:\n  host: c\n"+shownDev), prod + "ci:\n  host: c\n" + dev},
	} {
		b.SetText(prod + dev)
		told := w.carriesOut(chatRead("a.yml"), c.call)
		if c.want == "" {
			c.want = prod + dev
			has(t, told, "guard")
		}
		if b.Text() != c.want || w.onDisk("b.yml") || w.Buffer(editor.URI(w.path("b.yml"))) != nil {
			t.Errorf("%s: the model was told %q, and the file is\n%s", name, told, b.Text())
		}
	}
}
