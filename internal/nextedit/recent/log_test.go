package recent

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// buffer is a text whose changes a File is told of.
type buffer struct {
	File
	text workspace.Text
	time uint64
}

func (b *buffer) change(changes ...workspace.Change) {
	before := b.text
	for _, c := range changes {
		b.text = b.text.With([]workspace.Change{c})
	}
	b.time++
	b.Changed(before, b.text, changes, b.time)
}

func (b *buffer) sides() (sides []string) {
	for _, e := range b.Edits(b.text) {
		sides = append(sides, e.Old+">"+e.New)
	}
	return sides
}

func TestTakingTheEditsBackGivesTheFirstText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	piece := func(most int) (text string) {
		for range random.IntN(most) {
			text += []string{"a", "b", "\n", "\r\n", " "}[random.IntN(5)]
		}
		return text
	}
	for range 3000 {
		first := piece(20)
		b := buffer{text: workspace.NewText(first)}
		for range 4 {
			var changes []workspace.Change
			for text := b.text.String(); len(changes) == 0 || len(changes) < 3 && random.IntN(3) == 0; {
				start := random.IntN(len(text) + 1)
				end := min(len(text), start+random.IntN(3)*random.IntN(4))
				c := workspace.Change{Start: start, Old: text[start:end], New: piece(5)}
				text, changes = text[:start]+c.New+text[end:], append(changes, c)
			}
			b.change(changes...)
		}
		text := b.text.String()
		for _, e := range slices.Backward(b.Edits(b.text)) {
			if !strings.HasPrefix(text[e.Start:], e.New) {
				t.Fatalf("from %q: %+v is not in %q", first, e, text)
			}
			text = text[:e.Start] + e.Old + text[e.Start+len(e.New):]
		}
		if text != first {
			t.Fatalf("got %q, want %q", text, first)
		}
	}
}

func TestKeystrokesAreJoined(t *testing.T) {
	type c = workspace.Change
	at := func(start int, old, next string) c { return c{Start: start, Old: old, New: next} }
	for name, test := range map[string]struct {
		messages [][]c
		want     []string
	}{
		"on one line":    {[][]c{{at(0, "a", "")}, {at(0, "", "x")}, {at(1, "", "y")}}, []string{"a\n>xy\n"}},
		"into new lines": {[][]c{{at(1, "", "\n")}, {at(2, "", "x")}}, []string{"a\n>a\nx\n"}},
		"deleted lines":  {[][]c{{at(0, "a\n", "")}, {at(0, "b\n", "")}}, []string{"a\nb\nc\n>c\n"}},
		"not two lines":  {[][]c{{at(0, "a", "x")}, {at(2, "b", "y")}}, []string{"a\n>x\n", "b\n>y\n"}},
		"two cursors":    {[][]c{{at(4, "", "x"), at(0, "", "x")}, {at(6, "", "y"), at(1, "", "y")}}, []string{"a\n>xya\n", "c\n>xyc\n"}},
		"the whole text": {[][]c{{at(0, "a\nb\nc\n", "x\nb\ny\n")}}, []string{"a\n>x\n", "c\n>y\n"}},
		"to nothing":     {[][]c{{at(0, "", "x")}, {at(0, "x", "")}}, nil},
		"too large":      {[][]c{{at(0, "a", "x")}, {at(4, "", strings.Repeat("y", maxEditBytes))}}, nil},
	} {
		b := buffer{text: workspace.NewText("a\nb\nc\n")}
		for _, changes := range test.messages {
			b.change(changes...)
		}
		if got := b.sides(); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestTheOldestEditGivesWay(t *testing.T) {
	b := buffer{text: workspace.NewText(strings.Repeat("a\n", 2*maxEdits))}
	for i := range 2 * maxEdits {
		b.change(workspace.Change{Start: 2 * i, Old: "a", New: "b"})
	}
	if edits := b.Edits(b.text); len(edits) != maxEdits || edits[0].Now != 2*maxEdits {
		t.Errorf("got %d edits, the first at %d", len(edits), edits[0].Now)
	}
}
