package test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

func TestEditFollowsTyping(t *testing.T) {
	const old, answer = "1\ntwo\n3\n4\n5\n6\n7\neight\n9\n", "1\nTWO\n3\n4\n5\n6\n7\nEIGHT\n9\n"
	each(t, map[string]struct {
		typing func(*world, *editor.Buffer)
		want   string // "" for a refusal
	}{
		"lines on top": {func(_ *world, b *editor.Buffer) { b.Edit(editor.At(0, 0), "a\nb\nc\n") }, "a\nb\nc\n" + answer},
		"between":      {func(_ *world, b *editor.Buffer) { b.Replace("4\n5\n", "mine\n") }, strings.Replace(answer, "4\n5\n", "mine\n", 1)},
		"a copy above": {func(_ *world, b *editor.Buffer) { b.Edit(editor.At(0, 0), old) }, old + answer},
		"whole text":   {func(_ *world, b *editor.Buffer) { b.SetText("top\n" + old + "end\n") }, "top\n" + answer + "end\n"},
		"saved":        {func(_ *world, b *editor.Buffer) { b.Append("end\n"); b.Save() }, answer + "end\n"},
		"undone":       {func(_ *world, b *editor.Buffer) { b.Replace("two", "twxo"); b.Replace("x", "") }, answer},
		"reopened":     {func(w *world, b *editor.Buffer) { b.Close(); w.Open(b.URI, "top\n"+old) }, "top\n" + answer},
		"typed over":   {func(_ *world, b *editor.Buffer) { b.Replace("eight", "mine") }, ""},
		"typed inside": {func(_ *world, b *editor.Buffer) { b.Edit(editor.At(1, 1), "x") }, ""},
		"deleted":      {func(_ *world, b *editor.Buffer) { b.Replace("two\n", "") }, ""},
		"lost change":  {func(_ *world, b *editor.Buffer) { b.RawChange(`{"range":7,"text":"x"}`) }, ""},
	}, func(t *testing.T, w *world, c struct {
		typing func(*world, *editor.Buffer)
		want   string
	},
	) {
		b := w.start().open("a.txt", old)
		id := w.proposeEdit(b, old, answer)
		c.typing(w, b)
		if c.want == "" {
			w.Run("accept", id).Refused("a.txt")
			w.neverEdited()
			return
		}
		w.Run("accept", id).OK()
		equal(t, w.Buffer(b.URI).Text(), c.want)
	})
}

func TestEditWithoutReviewSparesWhatWasTypedMeanwhile(t *testing.T) {
	w := newWorld(t)
	w.config("[edit]\nreview = false")
	b := w.start().open("a.go", editSource)
	release := w.stalls("x :=", " 1")
	pending := w.beginEdit(b.URI, b.Find("x := 0"))
	w.lastRequest()
	b.Replace("0", "7")
	w.Status() // the server has seen the typing
	release()
	pending.Wait().Refused("a.go")
	w.neverEdited()
}

func TestEditDoesNotInsertIntoCodeThatIsGone(t *testing.T) {
	w := newWorld(t)
	b := w.start().open("a.go", editSource+"var y int\n")
	id := w.proposeEdit(b, editSource, strings.Replace(editSource, "\tuse", "\tx++\n\tuse", 1))
	b.Replace(editSource, "")
	w.Run("accept", id).Refused("a.go")
}

func TestEditsWithOneInstructionHaveTheirOwnActions(t *testing.T) {
	w := newWorld(t)
	b := w.start().open("a.go", editSource)
	w.proposeEdit(b, "0", "1")
	w.proposeEdit(b, "use", "drop")
	equal(t, strings.Count(strings.Join(editor.Titles(b.Actions(editor.At(0, 0))), "\n"), "Accept"), 2)
}

func TestEditsInOneFileCanBeAcceptedInAnyOrder(t *testing.T) {
	w := newWorld(t)
	b := w.start().open("a.go", editSource)
	top, rival, below := w.proposeEdit(b, "0", "1\n\ty := 2"), w.proposeEdit(b, "0", "3"), w.proposeEdit(b, "use", "drop")
	w.Run("accept", top).OK()
	w.Run("accept", below).OK()
	w.Run("accept", rival).Refused()
	equal(t, b.Text(), "func f() {\n\tx := 1\n\ty := 2\n\tdrop(x)\n}\n")
}

// typist types characters that occur nowhere else, so each can be looked for.
type typist struct {
	*rand.Rand
	b    *editor.Buffer
	next rune
}

const firstTyped = 0x4E00

func onlyTyped(text string) string {
	return strings.Map(func(r rune) rune {
		if r < firstTyped || r > 0x9FFF {
			return -1
		}
		return r
	}, text)
}

// strike makes one change that lies within the characters from lo up to hi.
func (k *typist) strike(lo, hi int, ending string) {
	text := []rune(k.b.Text())
	from := lo + k.IntN(hi-lo+1)
	to := min(hi, from+k.IntN(2)*k.IntN(6))
	for _, at := range []*int{&from, &to} {
		if *at > 0 && text[*at-1] == '\r' {
			*at--
		}
	}
	typed := []string{string(k.next), string(k.next), string(k.next) + ending, ending + string(k.next), ending, ""}[k.IntN(6)]
	k.next++
	if k.IntN(8) == 0 {
		k.b.SetText(string(text[:from]) + typed + string(text[to:]))
		return
	}
	k.b.Edit(editor.Range{Start: k.b.Find(string(text[:from])).End, End: k.b.Find(string(text[:to])).End}, typed)
}

// around types above the line "top" or below the line "end".
func (k *typist) around(ending string) {
	text := k.b.Text()
	count := func(s string) int { return len([]rune(s)) }
	if k.IntN(2) == 0 {
		above, _, _ := strings.Cut(text, "top")
		k.strike(0, count(above), ending)
		return
	}
	_, below, _ := strings.Cut(text, "end")
	k.strike(count(text)-count(below), count(text), ending)
}

func (k *typist) lines(n int, words ...string) (text string) {
	for range n {
		text += words[k.IntN(len(words))] + " " + words[k.IntN(len(words))] + "\n"
	}
	return text
}

func TestEditNeverLosesWhatTheUserTyped(t *testing.T) {
	each(t, map[string]string{"8": editor.UTF8, "16": editor.UTF16, "32": editor.UTF32}, func(t *testing.T, w *world, encoding string) {
		w.opts.Encodings, w.opts.Profile = []string{encoding}, editor.Rich
		w.start()
		accepted, refused := 0, 0
		for seed := range uint64(150) {
			k := &typist{Rand: rand.New(rand.NewPCG(seed, uint64(encoding[4]))), next: firstTyped}
			ending, elsewhere := []string{"\n", "\r\n"}[k.IntN(2)], seed%3 == 0
			native := strings.NewReplacer("\n", ending).Replace
			old, answer := k.lines(1+k.IntN(6), "a", "b", "😀"), k.lines(k.IntN(3), "a", "b")+"new é\n"+k.lines(k.IntN(3), "a", "😀")
			head := k.lines(3, "a", "b") + "top\n"
			k.b = w.Open(fmt.Sprintf("untitled:%d", seed), native(head+old+"end\n"+k.lines(3, "a", "b")))
			id := proposalIn(t, w.editWith(k.b, editor.Span(4, 0, 4+strings.Count(old, "\n"), 0), answer))
			for range 1 + k.IntN(6) {
				if elsewhere {
					k.around(ending)
				} else {
					k.strike(0, len([]rune(k.b.Text())), ending)
				}
			}
			before := k.b.Text()
			reply := w.Run("accept", id)
			after := k.b.Text()
			switch {
			case elsewhere && after != strings.Replace(before, native("top\n"+old), native("top\n"+answer), 1):
				t.Fatalf("seed %d: typing elsewhere gave %s\n%q\n%q", seed, reply, before, after)
			case onlyTyped(after) != onlyTyped(before), reply.Err != nil && after != before:
				t.Fatalf("seed %d: typing was lost: %s\n%q\n%q", seed, reply, before, after)
			case reply.Err != nil:
				refused++
				w.Run("reject", id)
			case !elsewhere:
				accepted++
			}
			k.b.Close()
		}
		if accepted == 0 || refused == 0 {
			t.Errorf("%d accepted and %d refused: the seeds must give both", accepted, refused)
		}
	})
}
