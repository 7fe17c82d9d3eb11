package edit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// rewritten returns a file after the model wrote next for what it was shown, or "" if that is refused.
func rewritten(original, shown, next string) string {
	file := &workspace.File{Document: &workspace.Document{Text: workspace.NewText(original)}, Masks: new(workspace.Masks)}
	file.Masks.Learn(original, shown)
	excerpt := &workspace.Excerpt{File: file, Span: file.All(), Original: original, Shown: shown}
	changes, err := changesFor(excerpt, nil, excerpt.Segments(), next)
	if err != nil || checkMasks(excerpt, changes) != nil {
		return ""
	}
	return file.With(changes).String()
}

func TestRestore(t *testing.T) {
	for name, c := range map[string]struct{ original, shown, next, want string }{
		"a key's lines":      {"k = <\none\ntwo\n>\n", "k = <\nMASK\nMASK\n>\n", "key = <\nMASK\nMASK\n>\n", "key = <\none\ntwo\n>\n"},
		"a key, shortened":   {"k = <\none\ntwo\n>\n", "k = <\nMASK\nMASK\n>\n", "k = <\nMASK\n>\n", ""},
		"a key as blanks":    {"a\none\ntwo\nb\n", "a\nMASK\n\nb\n", "A\nMASK\n\nB\n", "A\none\ntwo\nB\n"},
		"new parameters":     {"f(a):\n k=one\n", "f(a):\n k=MASK\n", "f(b):\n k=MASK\n", "f(b):\n k=one\n"},
		"a section put in":   {"[a]\nk=one\n", "[a]\nk=MASK\n", "[a]\n[b]\nk=MASK\n", ""},
		"a removed line":     {"a\none\nb\n", "a\nb\n", "x\na\nB\n", "x\na\none\nB\n"},
		"its section gone":   {"a:\n one\nb:\n", "a:\nb:\n", "b:\n", ""},
		"a guard's notice":   {"a\n", "# notice\na\n", "# notice\nA\n", "A\n"},
		"notice left out":    {"a\n", "# notice\na\n", "A\n", "A\n"},
		"the mask by itself": {"k=one\n", "k=MASK\n", "k=MASK\nprint(MASK)\n", ""},
	} {
		if got := rewritten(c.original, c.shown, c.next); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestEachSecretStaysWithItsOwner(t *testing.T) {
	layouts := []string{"u%d:\n  x: 1\n  pass: %s\n", "[u%d]\npass=%s\n\n", "user=u%d\npass=%s\n", "{\n  \"user\": %d,\n  \"pass\": \"%s\"\n},\n"}
	accepted := 0
	for seed := range uint64(3000) {
		r := rand.New(rand.NewPCG(seed, 3))
		layout := pick(r, layouts...)
		textOf := func(users []int, masked bool) (text string) {
			for _, user := range users {
				text += fmt.Sprintf(layout, user, map[bool]string{true: "MASK", false: strings.Repeat("s", user+1)}[masked])
			}
			return text
		}
		before, after := r.Perm(4)[:2+r.IntN(2)], r.Perm(4)[:1+r.IntN(4)]
		got := rewritten(textOf(before, false), textOf(before, true), textOf(after, true))
		if got == "" {
			continue
		}
		accepted++
		if got != textOf(after, false) || !slices.Equal(slices.Sorted(slices.Values(before)), slices.Sorted(slices.Values(after))) {
			t.Fatalf("seed %d: from %v to %v gave\n%s", seed, before, after, got)
		}
	}
	if accepted < 50 {
		t.Errorf("only %d were accepted", accepted)
	}
}
