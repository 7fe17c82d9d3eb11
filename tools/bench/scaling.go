package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/uri"
)

const (
	scalingRounds = 7
	scalingLimit  = 15 // ten, and room for caches and noise; quadratic work gives 100
)

// workload does something with n units of input, and times the server's part.
type workload struct {
	label string
	n     int
	args  []string
	run   func(r *scalingRun, n int) (time.Duration, error)
}

// scalingRun is a server whose model gives the queued answers in order.
type scalingRun struct {
	*session
	answers chan []byte
	files   int
}

func scaling() (figures []figure, err error) {
	for _, w := range []workload{
		{"open, 400 KB", 10_000, nil, (*scalingRun).opening},
		{"one line, 400 KB", 400_000, nil, (*scalingRun).longLine},
		{"1,000 changes", 1000, nil, (*scalingRun).burst},
		{"200 open documents", 200, nil, (*scalingRun).manyDocuments},
		{"guarded file, 100 KB", 2500, []string{"--plugin", "examples/secret-guard"}, (*scalingRun).attachment},
		{"edit of 500 lines", 500, nil, (*scalingRun).largeEdit},
		{"chat file, 100 KB", 2500, nil, (*scalingRun).chatFile},
		{"5,000 tiny chunks", 5000, nil, (*scalingRun).tinyChunks},
		{"grep, 100 files", 100, nil, (*scalingRun).grep},
		{"400 .gitignore files", 400, nil, (*scalingRun).ignoreFiles},
	} {
		f, err := w.measure()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", w.label, err)
		}
		figures = append(figures, f)
	}
	return figures, nil
}

// measure alternates between the two sizes, and compares their medians.
// newQueuedModel returns a model that gives the queued answers in order, and then "ok".
func newQueuedModel() (*model, chan []byte) {
	answers := make(chan []byte, 2)
	m := newModel(func([]byte) []byte {
		if len(answers) == 0 {
			return deltas("ok")
		}
		return <-answers
	})
	return m, answers
}

func (w workload) measure() (figure, error) {
	m, answers := newQueuedModel()
	defer m.Close()
	return withSession(m, w.args, func(s *session) (figure, error) {
		r := &scalingRun{session: s, answers: answers}
		var small, large []time.Duration
		for range scalingRounds {
			base, smallErr := w.run(r, w.n)
			tenfold, largeErr := w.run(r, 10*w.n)
			if err := errors.Join(smallErr, largeErr); err != nil {
				return figure{}, err
			}
			small, large = append(small, base), append(large, tenfold)
		}
		slices.Sort(small)
		slices.Sort(large)
		return ratio(w.label, large[scalingRounds/2], small[scalingRounds/2], scalingLimit), nil
	})
}

// deltas is a chat answer in the given pieces.
func deltas(pieces ...string) (stream []byte) {
	for _, piece := range pieces {
		text, _ := json.Marshal(piece) // a string always encodes
		stream = fmt.Appendf(stream, "data: {\"choices\":[{\"delta\":{\"content\":%s}}]}\n\n", text)
	}
	return append(stream, "data: {\"choices\":[{\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n"...)
}

// numberedLines are n distinct lines of 40 bytes.
func numberedLines(n int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = fmt.Sprintf("var value%07d = compute(alpha, beta)\n", i)
	}
	return lines
}

func (r *scalingRun) newName() string {
	r.files++
	return fmt.Sprintf("f%d.go", r.files)
}

func (r *scalingRun) run(command string, arg obj, result any) (time.Duration, error) {
	return r.call("workspace/executeCommand", obj{"command": "reasonix-ls." + command, "arguments": []obj{arg}}, result)
}

// drain times the server's handling of all that is queued.
func (r *scalingRun) drain() (time.Duration, error) {
	start := time.Now()
	err := r.settle()
	return time.Since(start), err
}

// openAll times the opening of count documents, and closes them.
func (r *scalingRun) openAll(count int, text string) (time.Duration, error) {
	uris := make([]uri.URI, count)
	for i := range uris {
		uris[i] = uri.File(filepath.Join(r.root(), r.newName()))
		r.notify("textDocument/didOpen", obj{"textDocument": obj{"uri": uris[i], "languageId": "go", "text": text}})
	}
	took, err := r.drain()
	for _, u := range uris {
		r.notify("textDocument/didClose", obj{"textDocument": obj{"uri": u}})
	}
	return took, errors.Join(err, r.settle())
}

func (r *scalingRun) opening(lines int) (time.Duration, error) {
	return r.openAll(1, strings.Join(numberedLines(lines), ""))
}

func (r *scalingRun) manyDocuments(n int) (time.Duration, error) {
	return r.openAll(n, strings.Join(numberedLines(25), ""))
}

func (r *scalingRun) longLine(bytes int) (time.Duration, error) {
	b, err := r.open(r.newName(), strings.Repeat("a", bytes))
	if err != nil {
		return 0, err
	}
	end := position{0, bytes}
	b.replace(end, end, "b")
	return r.call("textDocument/codeAction", obj{"textDocument": obj{"uri": b.uri},
		"range": obj{"start": position{}, "end": end}, "context": obj{"diagnostics": []obj{}}}, nil)
}

// burst types n lines, each in a notification of its own.
func (r *scalingRun) burst(n int) (time.Duration, error) {
	b, err := r.open(r.newName(), "")
	if err != nil {
		return 0, err
	}
	for i, line := range numberedLines(n) {
		b.replace(position{i, 0}, position{i, 0}, line)
	}
	return r.drain()
}

func (r *scalingRun) attachment(lines int) (time.Duration, error) {
	text := numberedLines(lines)
	for i := 0; i < lines; i += 50 {
		text[i] = fmt.Sprintf("// ghp_%036d\n", i)
	}
	b, err := r.open(r.newName(), strings.Join(text, ""))
	if err != nil {
		return 0, err
	}
	took, err := r.run("ask", obj{"prompt": "Explain", "uri": b.uri, "wait": true}, nil)
	if _, body := r.model.seen(); err == nil && strings.Contains(string(body), text[0][:30]) {
		err = errors.New("secret-guard did not mask a token")
	}
	return took, err
}

// largeEdit changes every third line, and times the proposal and its accept.
// The editor reports the result as one change.
func (r *scalingRun) largeEdit(n int) (time.Duration, error) {
	lines := numberedLines(n)
	b, err := r.open(r.newName(), strings.Join(lines, ""))
	if err != nil {
		return 0, err
	}
	for i := 0; i < n; i += 3 {
		lines[i] = strings.Replace(lines[i], "alpha", "gamma", 1)
	}
	after, end := strings.Join(lines, ""), position{n, 0}
	r.answers <- deltas(after)
	var proposal struct{ ProposalID string }
	proposing, err := r.run("edit", obj{"instruction": "Rename", "uri": b.uri, "range": obj{"start": position{}, "end": end}, "wait": true}, &proposal)
	if err != nil {
		return 0, err
	}
	r.lastID++
	r.queue(obj{"id": r.lastID, "method": "workspace/executeCommand",
		"params": obj{"command": "reasonix-ls.accept", "arguments": []obj{{"proposalId": proposal.ProposalID}}}})
	accepting, err := r.serve(func(m incoming) bool {
		if m.Method == "workspace/applyEdit" {
			b.replace(position{}, end, after)
		}
		return m.Method == ""
	})
	return proposing + accepting, err
}

// chatFile times an answer until it is sent to the chat's open buffer, which
// includes the pause between two edits of that buffer.
func (r *scalingRun) chatFile(n int) (time.Duration, error) {
	lines := numberedLines(n)
	r.answers <- deltas(lines...)
	r.lastID++
	r.queue(obj{"id": r.lastID, "method": "workspace/executeCommand",
		"params": obj{"command": "reasonix-ls.ask", "arguments": []obj{{"prompt": "Write"}}}})
	var shown string
	var text []byte
	last := strings.TrimSpace(lines[n-1])
	took, err := r.serve(func(m incoming) bool {
		if m.Method == "window/showDocument" {
			shown = m.Params.URI
			text, _ = os.ReadFile(uri.URI(shown).FsPath()) // an unreadable file opens empty
			r.notify("textDocument/didOpen", obj{"textDocument": obj{"uri": shown, "languageId": "markdown", "text": string(text)}})
		}
		for _, change := range m.Params.Edit.DocumentChanges {
			for _, edit := range change.Edits {
				r.notify("textDocument/didChange", obj{"textDocument": obj{"uri": change.TextDocument.URI, "version": change.TextDocument.Version + 1},
					"contentChanges": []obj{{"range": edit.Range, "text": edit.NewText}}})
				text = append(text, edit.NewText...)
			}
		}
		return strings.Contains(string(text), last)
	})
	r.notify("textDocument/didClose", obj{"textDocument": obj{"uri": shown}})
	return took, errors.Join(err, r.settle())
}

func (r *scalingRun) tinyChunks(n int) (time.Duration, error) {
	r.answers <- deltas(slices.Repeat([]string{"a"}, n)...)
	var answer struct{ Text string }
	took, err := r.run("ask", obj{"prompt": "Write", "wait": true}, &answer)
	if err == nil && len(answer.Text) != n {
		err = fmt.Errorf("%d of %d chunks arrived", len(answer.Text), n)
	}
	return took, err
}

// grep searches n files of 4 KB, of which only the last matches.
func (r *scalingRun) grep(n int) (time.Duration, error) {
	dir := filepath.Join(r.root(), fmt.Sprint(n))
	if os.Mkdir(dir, 0o700) == nil {
		text := strings.Join(numberedLines(100), "")
		for i := range n {
			if i == n-1 {
				text += "needle found\n"
			}
			if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%05d.go", i)), []byte(text), 0o600); err != nil {
				return 0, err
			}
		}
	}
	return r.findNeedle(dir)
}

// ignoreFiles searches n packages, each with a .gitignore that hides a match.
func (r *scalingRun) ignoreFiles(n int) (time.Duration, error) {
	dir := filepath.Join(r.root(), fmt.Sprint(n))
	if os.Mkdir(dir, 0o700) == nil {
		write := func(text string, name ...string) error {
			return os.WriteFile(filepath.Join(dir, filepath.Join(name...)), []byte(text), 0o600)
		}
		for i := range n {
			name := fmt.Sprint("package", i)
			if err := errors.Join(os.Mkdir(filepath.Join(dir, name), 0o700), write("dist/\n*.log\n", name, ".gitignore"),
				write("needle ignored\n", name, "build.log"), write("package p\n", name, "p.go")); err != nil {
				return 0, err
			}
		}
		if err := write("needle found\n", "z.txt"); err != nil {
			return 0, err
		}
	}
	return r.findNeedle(dir)
}

func (r *scalingRun) findNeedle(dir string) (time.Duration, error) {
	took, found, err := r.grepFor(obj{"pattern": "needle", "path": dir})
	if err == nil && (!strings.HasSuffix(found, "needle found") || strings.Contains(found, "\n")) {
		err = fmt.Errorf("the model was told %.200q, and not of the one match", found)
	}
	return took, err
}

// incoming is what the workloads read of the server's messages.
type incoming struct {
	ID     any
	Method string
	Error  *refusal
	Params struct {
		URI  string
		Edit struct {
			DocumentChanges []struct {
				TextDocument struct {
					URI     string
					Version int
				}
				Edits []struct {
					Range   json.RawMessage
					NewText string
				}
			}
		}
	}
}

// serve agrees to every request of the server until done, and times that.
func (r *scalingRun) serve(done func(incoming) bool) (time.Duration, error) {
	for start := time.Now(); ; {
		var m incoming
		body, err := r.exchange()
		if err == nil {
			err = json.Unmarshal(body, &m)
		}
		switch {
		case err != nil:
			return 0, err
		case m.Error != nil:
			return 0, m.Error
		case m.Method != "" && m.ID != nil:
			r.queue(obj{"id": m.ID, "result": obj{"applied": true, "success": true}})
		}
		if done(m) {
			return time.Since(start), nil
		}
	}
}
