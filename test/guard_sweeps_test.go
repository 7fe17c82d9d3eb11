package test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// planted is a secret of several lines, and the rows of it that no model may get.
type planted struct {
	text string
	rows []string
}

// plant makes a secret of random rows between two markers.
func plant(open, shut string, rows, width int) planted {
	random, p := rand.NewChaCha8([32]byte{13}), planted{}
	for range rows {
		data := make([]byte, width)
		_, _ = random.Read(data)
		p.rows = append(p.rows, base64.StdEncoding.EncodeToString(data)[:width])
	}
	p.text = open + "\n" + strings.Join(p.rows, "\n") + "\n" + shut + "\n"
	return p
}

func privateKey(rows, width int) planted {
	return plant(`KEY = """-----BEGIN RSA `+"PRIVATE KEY-----", "-----END RSA "+`PRIVATE KEY-----"""`, rows, width)
}

// neverSent expects that no request held the start or the end of any row.
func (w *world) neverSent(p planted) {
	w.t.Helper()
	for _, request := range w.model.Requests() {
		body := string(request.Body)
		for i, row := range p.rows {
			if strings.Contains(body, row[:10]) || strings.Contains(body, row[len(row)-10:]) {
				w.t.Fatalf("row %d of the secret was sent in:\n%.600s", i, body[max(0, strings.Index(body, row[:10])-300):])
			}
		}
	}
}

// hidesBetween is a guard that knows a secret only with both markers, and puts one word in its place.
func hidesBetween(open, shut string) puppet.Handler {
	secret := regexp.MustCompile(open + `(?:[^"\\]|\\.)*?` + shut)
	return func(c *puppet.Call) any {
		return puppet.Replace(json.RawMessage(secret.ReplaceAll(c.Payload, []byte("MASK"))))(c)
	}
}

// filler is size bytes of lines that differ. size is a multiple of 32.
func filler(stem string, size int) string {
	var text strings.Builder
	for i := range size / 32 {
		fmt.Fprintf(&text, "%-31s\n", fmt.Sprintf("%s_%d = step(%d)", stem, i, i))
	}
	return text.String()
}

func lineRange(first, end int) editor.Range {
	return editor.Range{Start: editor.Position{Line: first}, End: editor.Position{Line: end}}
}

// A sweep moves a kind of window so that each of its edges falls on every line of
// a secret. It returns a text that shows the window to have reached the model.
type sweep func(w *world, secret planted) (proof string)

// amid puts a secret between long runs of code, and returns its lines with one more on each side.
func amid(secret planted) (text string, first, end int) {
	const size = 12 << 10
	return filler("above", size) + secret.text + filler("below", size), size/32 - 1, size/32 + strings.Count(secret.text, "\n") + 1
}

var sweeps = map[string]sweep{
	"read": func(w *world, secret planted) string {
		text, first, end := amid(secret)
		w.write("a.py", text)
		for line := first; line < end; line++ {
			w.model.Script(mockmodel.Reply{ToolCalls: []mockmodel.ToolCall{
				chatCall("read_file", obj{"path": "a.py", "offset": line, "limit": end + 1 - line}),
				chatCall("read_file", obj{"path": "a.py", "offset": first, "limit": line + 1 - first}),
				chatCall("read_file", obj{"path": "a.py", "offset": line, "limit": 1}),
			}})
			w.ask("read")
		}
		return "below_0 "
	},
	"grep": func(w *world, secret planted) string {
		text, _, _ := amid(secret)
		w.write("a.py", text)
		for _, row := range secret.rows {
			w.carriesOut(chatCall("grep", obj{"pattern": "below_0 |" + regexp.QuoteMeta(row[20:26]), "path": "a.py"}))
		}
		return "below_0 ="
	},
	"attached selection": func(w *world, secret planted) string {
		text, first, end := amid(secret)
		b := w.open("a.py", text)
		for line := first; line < end; line++ {
			w.ask("look", about(b, lineRange(first, line+1)))
			w.ask("look", about(b, lineRange(line, end)))
		}
		return "below_0 "
	},
	"edited selection": func(w *world, secret planted) string {
		const context = 80 // lines on each side
		text, first, end := amid(secret)
		b := w.open("a.py", text)
		for line := first; line < end; line++ {
			for _, selected := range []int{line - context, line, line + context} {
				w.beginEdit(b.URI, lineRange(selected, selected+1)).Wait()
			}
		}
		return "below_0 "
	},
	"completion": func(w *world, secret planted) string {
		text, first, end := amid(secret)
		u := w.typeIn("a.py", text)
		for line := first; line < end; line++ { // The cursor, and the suffix's end.
			at := len(strings.Join(strings.SplitAfter(text, "\n")[:line], ""))
			for _, u.cursor = range []int{at, at + 3, at + 3 - 2<<10} {
				u.invoked().Wait()
			}
		}
		for shift := 0; shift < len(secret.text); shift += len(secret.rows[0]) { // The prefix's start, which is at 10 KiB.
			before := filler("above", 10<<10-shift/32*32) + secret.text
			u = w.typeIn(fmt.Sprintf("b%d.py", shift), before+filler("below", (17<<10-len(before)+1<<10)/32*32-32)+"x = ‸")
			u.invoked().Wait()
			u.Close()
		}
		return "below_0 "
	},
	"neighbour": func(w *world, secret planted) string {
		// The piece from 10 to 12 KiB has the words of the cursor's line, outside the secret.
		const wanted = "lantern = compass(harbour)     \n"
		for shift := 0; shift < min(len(secret.text), 2<<10-64); shift += len(secret.rows[0]) {
			starts := filler("above", (10<<10-len(secret.text)+shift)/32*32) + secret.text + "\n" + strings.Repeat(" ", 32) + wanted
			ends := filler("above", 12<<10-shift/32*32-64) + wanted + secret.text
			for i, text := range []string{starts, ends} {
				neighbour := w.open(fmt.Sprintf("n%d-%d.py", shift, i), text+filler("below", 10<<10))
				u := w.typeIn(fmt.Sprintf("c%d-%d.py", shift, i), "harbour, compass, lantern = ‸")
				u.invoked().Wait()
				neighbour.Close()
				u.Close()
			}
		}
		return "compass(harbour)"
	},
}

func TestNoWindowSendsAnyPartOfASecret(t *testing.T) {
	type guarded struct {
		secret planted
		setUp  func(*world)
	}
	guards := map[string]guarded{
		"secret-guard": {privateKey(16, 64), func(w *world) { w.use(example("secret-guard")) }},
		"8 KiB, by markers of the guard's own": {plant("OPENS", "SHUTS", 16, 510), func(w *world) {
			w.plugin("guard").On(extension.PointResourceLoad, hidesBetween("OPENS", "SHUTS"))
		}},
		"a guard of requests": {privateKey(6, 64), func(w *world) {
			w.plugin("guard").On(extension.PointProviderRequest, hidesBetween("-----BEGIN RSA PRIVATE", "END RSA PRIVATE"))
		}},
	}
	t.Parallel()
	for guard, c := range guards {
		for window, run := range sweeps {
			t.Run(guard+"/"+window, func(t *testing.T) {
				w := newWorld(t)
				c.setUp(w)
				proof := run(w.fimConfig().start(), c.secret)
				w.neverSent(c.secret)
				var all strings.Builder
				for _, request := range w.model.Requests() {
					all.Write(request.Body)
				}
				has(t, all.String(), proof)
			})
		}
	}
}

func TestAReadKeepsItsLinesAroundAMaskedKey(t *testing.T) {
	w := newWorld(t)
	w.use(example("secret-guard"))
	key := privateKey(50, 64)
	w.write("a.py", key.text+"after = 1\n")
	told := w.start().carriesOut(chatCall("read_file", obj{"path": "a.py", "offset": 1, "limit": 50}))
	w.neverSent(key)
	has(t, told, "2→[REDACTED]\n", "51→[REDACTED]\n", "continue with offset 51")
	lacks(t, told, "BEGIN", "after")
}

func TestACompletionPassesOnlyAPartOfALargeFile(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Watch(extension.PointResourceLoad)
	u := w.fimConfig().start().typeIn("a.py", filler("above", 256<<10)+"x = ‸\n"+filler("below", 256<<10))
	u.invoked().Wait()
	if size := len(p.Wait(extension.PointResourceLoad).Get("text")); size > 28<<10 {
		t.Errorf("the guard was sent %d bytes", size)
	}
}

func TestACompletionOnAHugeLineSaysThatTheLineIsTooLong(t *testing.T) {
	w := newWorld(t)
	u := w.fimConfig().start().typeIn("a.js", "a\n"+strings.Repeat("x", 4<<20)+" = ‸\nb\n")
	u.invoked().Wait()
	w.WaitPopup("a.js", "a line of over 4 MiB")
	w.modelCalls(0)
}
