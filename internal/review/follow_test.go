package review

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/internal/review/journal"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

func documentOf(text string) *workspace.Document {
	return &workspace.Document{Text: workspace.NewText(text)}
}

func TestFollowAcrossAnotherText(t *testing.T) {
	for name, c := range map[string]struct{ base, proposed, now, want string }{ // no want is a conflict
		"moved down":       {"a\nb\nc\n", "a\nB\nc\n", "x\na\nb\nc\ny\n", "x\na\nB\nc\ny\n"},
		"next line":        {"a\nb\nc\n", "a\nB\nc\n", "x\na\nb\nC\n", "x\na\nB\nC\n"},
		"changed":          {"a\nb\nc\n", "a\nB\nc\n", "a\nbb\nc\n", ""},
		"other section":    {"[a]\nx=1\n", "[a]\nx=2\n", "[b]\nx=1\n", ""},
		"longer name":      {"a:\n  x: 1\n", "a:\n  x: 2\n", "ba:\n  x: 1\n", ""},
		"one more repeat":  {"a\nx\nx\nb\n", "a\nx\nX\nb\n", "a\nx\nx\nx\nb\n", ""},
		"already inserted": {"a\nb\n", "a\nnew\nb\n", "a\nnew\nb\n", ""},
		"at the end":       {"a\nb\n", "a\nb\nc\n", "x\na\nb\n", "x\na\nb\nc\n"},
		"emptied":          {"a\nb\n", "a\nB\n", "", ""},
	} {
		now, got := documentOf(c.now), ""
		if changes, conflict := follow(workspace.LineChanges(0, c.base, c.proposed), documentOf(c.base), now); conflict == 0 {
			got = now.With(changes).String()
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func randomLines(r *rand.Rand, most int) (text string) {
	lines := []string{"a\n", "a\n", "  b\n", "\n", "}\n", "c\r\n", "é\n", "d", "e\n", "f\n"}
	for range r.IntN(most + 1) {
		text += lines[r.IntN(len(lines))]
	}
	return text
}

func TestFollowedChangesFitTheText(t *testing.T) {
	for seed := range uint64(20000) {
		r := rand.New(rand.NewPCG(seed, 1))
		head, tail := randomLines(r, 4), randomLines(r, 4)
		base, proposed := head+randomLines(r, 2)+tail, head+randomLines(r, 2)+tail
		changes := workspace.LineChanges(0, base, proposed)
		if got := workspace.NewText(base).With(changes); workspace.LF(got.String()) != workspace.LF(proposed) || workspace.LF(got.With(workspace.LineChanges(0, got.String(), base)).String()) != workspace.LF(base) {
			t.Fatalf("seed %d: %v does not lead from %q to %q and back", seed, changes, base, proposed)
		}
		now, end := randomLines(r, 3)+base[:len(base)-len(tail)*r.IntN(2)]+randomLines(r, 3), 0
		followed, _ := follow(changes, documentOf(base), documentOf(now))
		for i, c := range followed {
			if c.Start < end || !strings.HasPrefix(now[c.Start:], c.Old) || c.New != changes[i].New {
				t.Fatalf("seed %d: %v does not fit %q", seed, followed, now)
			}
			end = c.Start + len(c.Old)
		}
	}
}

// The blocks have no indentation here, so only their first lines tell them apart.
func TestFollowKeepsAHunkInItsBlock(t *testing.T) {
	landed := 0
	for seed := range uint64(5000) {
		r := rand.New(rand.NewPCG(seed, 2))
		body := strings.Repeat("same\n", r.IntN(5)) + "target\n" + []string{"", "\n", "end\n"}[r.IntN(3)]
		textOf := func(blocks []int, changed int) (text string) {
			for _, n := range blocks {
				text += fmt.Sprintf("block %d;\n", n) + strings.Replace(body, "target", map[bool]string{true: "edited", false: "target"}[n == changed], 1)
			}
			return text
		}
		before, after := r.Perm(5)[:2+r.IntN(3)], r.Perm(5)[:1+r.IntN(4)]
		chosen, base, now := before[r.IntN(len(before))], textOf(before, -1), documentOf(textOf(after, -1))
		changes, conflict := follow(workspace.LineChanges(0, base, textOf(before, chosen)), documentOf(base), now)
		if conflict > 0 {
			continue
		}
		landed++
		if got := now.With(changes).String(); !slices.Contains(after, chosen) || got != textOf(after, chosen) {
			t.Fatalf("seed %d: the edit of block %d in\n%sgave\n%s", seed, chosen, base, got)
		}
	}
	if landed < 500 {
		t.Errorf("only %d edits landed", landed)
	}
}

func TestUndoInvertsAChangeOnlyInItsOwnFunction(t *testing.T) {
	text := func(name, call string) string { return "func " + name + "() {\n\tlock()\n\t" + call + "()\n}\n" }
	step := &journal.Step{Change: ui.Changed, State: journal.Made}
	step.SetTexts(text("Save", "run")+text("Delete", "run"), text("Save", "run")+text("Delete", "erase"))
	for now, want := range map[string]string{ // no want is a refusal
		text("Save", "run") + text("Remove", "erase"): text("Save", "run") + text("Remove", "run"),
		text("Delete", "erase") + text("Save", "run"): text("Delete", "run") + text("Save", "run"),
		text("Save", "erase"):                         "",
	} {
		if got, _ := revertStep(step, now); got != want {
			t.Errorf("undo in\n%sgave\n%s", now, got)
		}
	}
}
