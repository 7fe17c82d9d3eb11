package test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

// presses types one key as an editor does that closes brackets and quotes, and steps over those closers.
func (u *coder) presses(key rune) {
	pair := map[rune]string{'(': ")", '[': "]", '{': "}", '"': `"`}[key]
	if strings.ContainsRune(`)]}"`, key) && strings.HasPrefix(u.Text()[u.cursor:], string(key)) {
		u.cursor++
		return
	}
	u.types(string(key) + pair)
	u.cursor -= len(pair)
}

func TestCompletionIsTypedThroughClosedBrackets(t *testing.T) {
	w := newWorld(t).fimConfig(`trigger = "auto"`, "debounce_ms = 60000").start()
	u := w.typeIn("a.go", caretInBody)
	w.says(`f(g("a)\""), b[1]) + 2`)
	u.sees(u.invoked())
	for _, step := range [][2]string{
		{"f(", `g("a)\""), b[1]`}, {"g(", `"a)\""`}, {`"`, `a)\"`},
	} {
		for _, key := range step[0] {
			u.presses(key)
		}
		equal(t, u.sees(u.automatic()).NewText, step[1])
	}
	u.types(`a)\"`)
	u.seesNothing(u.automatic())
	u.presses('"')
	u.presses(')')
	equal(t, u.sees(u.automatic()).NewText, ", b[1]")
	u.types(", b[1]")
	u.presses(')')
	equal(t, u.accepts(u.automatic()), filled(caretInBody, `f(g("a)\""), b[1]) + 2`))
	w.modelCalls(1)
}

func TestCompletionIsTypedThroughAnOpenedBlock(t *testing.T) {
	const marked = "func f() {\n\t‸\n}\n"
	w := newWorld(t).fimConfig(`trigger = "auto"`, "debounce_ms = 60000").start()
	u := w.typeIn("a.go", marked)
	w.says("if a {\n\t\tb()\n\t}")
	u.sees(u.invoked())
	u.types("if a {\n\t\t")
	u.Edit(u.here(), "\n\t}")
	equal(t, u.accepts(u.automatic()), filled(marked, "if a {\n\t\tb()\n\t}"))
	w.modelCalls(1)
}

func TestCompletionJoinsTheCallThatTypingAgreesWith(t *testing.T) {
	w := newWorld(t).fimAuto().start()
	u := w.typeIn("a.go", caretInBody)
	release := w.holdsFIM("sum", "(1, 2)")
	request := u.automatic()
	w.lastRequest()
	for _, key := range "sum(1" {
		u.presses(key)
		request.Cancel()
		request = u.automatic()
	}
	w.Status() // The server has read all of that.
	release()
	equal(t, u.accepts(request), filled(caretInBody, "sum(1, 2)"))
	w.modelCalls(1)
}

func TestCompletionAsksAgainWhenTheJoinedCallSaysOtherwise(t *testing.T) {
	each(t, map[string]string{"its answer differs": "z", "the typing is far ahead": strings.Repeat("z", 17)}, func(t *testing.T, w *world, typed string) {
		u := w.fimAuto().start().typeIn("a.go", caretInBody)
		release := w.holdsFIM("sum(1, 2)")
		u.automatic()
		w.lastRequest()
		w.says(".fresh()")
		u.types(typed)
		request := u.automatic()
		if len(typed) == 1 {
			w.Status()
			release()
		}
		equal(t, u.accepts(request), filled(caretInBody, typed+".fresh()"))
		w.modelCalls(2)
	})
}

// BenchmarkTyping types lines at 120 ms a key, with a pause before each and with
// brackets closed by the editor, against a model that begins the true text after 300 ms.
func BenchmarkTyping(b *testing.B) {
	lines := []string{
		`rows, err := db.QueryContext(ctx, "select id from users", limit)`,
		`names = append(names, strings.TrimSpace(fields[0]))`,
		`log.Printf("read %d of %d", len(seen), total(files))`,
		`total += weights[i] * float64(counts[key(i)])`,
		`return fmt.Errorf("open %s: %w", filepath.Base(path), err)`,
	}
	each := func(name, debounce string, pause time.Duration) {
		b.Run(name, func(b *testing.B) {
			w := newWorld(b).fimConfig(`trigger = "auto"`, "debounce_ms = "+debounce).start()
			var keys, shown int
			for n, line := range lines {
				w.model.Handle(func(r mockmodel.Request) mockmodel.Reply { return slowTruth(b, r, line) })
				shown += typeLine(w.typeIn(string(rune('a'+n))+".go", "func f() {\n\t‸\n}\n"), line, pause)
				keys += len(line)
			}
			b.ReportMetric(100*float64(shown)/float64(keys), "%shown")
			b.ReportMetric(float64(len(w.model.Requests())), "calls")
		})
	}
	each("default", "150", 250*time.Millisecond)
	each("after a long pause", "150", time.Second)
	each("no debounce", "0", 120*time.Millisecond)
}

func slowTruth(b *testing.B, r mockmodel.Request, line string) mockmodel.Reply {
	var body struct{ Prompt string }
	must(b, json.Unmarshal(r.Body, &body))
	begin := make(chan struct{})
	time.AfterFunc(300*time.Millisecond, func() { close(begin) })
	return mockmodel.Reply{Text: []string{strings.TrimPrefix(line, body.Prompt[strings.LastIndexByte(body.Prompt, '\t')+1:])}, Hold: begin}
}

// typeLine counts the keys at which a suggestion shows that is how the line goes on.
func typeLine(u *coder, line string, pause time.Duration) (shown int) {
	request := u.automatic()
	time.Sleep(pause)
	for i, key := range line {
		request.Cancel()
		if r := request.Wait(); r.Err == nil {
			if ghosts := u.ghosts(r); len(ghosts) == 1 && strings.HasPrefix(line[i:], ghosts[0].NewText) {
				shown++
			}
		}
		u.presses(key)
		request = u.automatic()
		time.Sleep(120 * time.Millisecond)
	}
	request.Cancel()
	request.Wait()
	return shown
}
