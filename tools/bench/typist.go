package main

import (
	"bytes"
	"fmt"
	"strings"
	"time"
)

// function is repeated to make a file of any size. It has the words that make a
// guard examine a line more closely, as real code does.
const function = `// lookup%[1]d returns the entries of a tenant that have not expired.
func (s *Store) lookup%[1]d(ctx context.Context, tenant string) ([]Entry, error) {
	rows, err := s.db.Query(ctx, "select key, value from entries where tenant = $1", tenant)
	if err != nil {
		return nil, fmt.Errorf("lookup %[1]d of %%q: %%w", tenant, err)
	}
	defer rows.Close()
	var entries []Entry
	for rows.Next() {
		entries = append(entries, s.scan(rows))
	}
	return s.unexpired(entries, s.token), rows.Err()
}

`

const (
	lineStart  = "\ttotal := count"
	suggestion = "(entries, limit)"
)

// instantModel always answers with suggestion.
func instantModel() *model {
	stream := events("stop", suggestion)
	return newModel(func([]byte) []byte { return stream })
}

// typist works on one line in the middle of a large file.
type typist struct {
	*buffer
	cursor position
	name   string // what the line ends in
}

// newTypist opens a file of functions that is just big enough.
func newTypist(s *session, enough func(lines, size int) bool) (*typist, error) {
	var functions []string
	height := strings.Count(function, "\n")
	for size := 0; !enough(len(functions)*height, size); size += len(functions[len(functions)-1]) {
		functions = append(functions, fmt.Sprintf(function, len(functions)))
	}
	half := len(functions) / 2
	before := "package store\n\n" + strings.Join(functions[:half], "") + "func report() {\n"
	b, err := s.open("store.go", before+lineStart+"\n}\n\n"+strings.Join(functions[half:], ""))
	return &typist{buffer: b, cursor: position{strings.Count(before, "\n"), len(lineStart)}}, err
}

// press queues an edit that gives the line an ending it never had, so that no
// earlier answer can serve the next completion.
func (t *typist) press() {
	t.name = fmt.Sprintf("%05d", t.version)
	t.replace(position{t.cursor.Line, len(lineStart)}, t.cursor, t.name)
	t.cursor.Character = len(lineStart) + len(t.name)
}

// fresh times what is queued and a completion. It fails unless the model was
// called once, with the line as it now is, and its answer came back.
func (t *typist) fresh() (time.Duration, error) {
	before, _ := t.model.seen()
	text, took, err := t.complete(t.cursor)
	after, body := t.model.seen()
	switch {
	case err != nil:
		return 0, err
	case after != before+1:
		return 0, fmt.Errorf("a completion made %d model calls", after-before)
	case !bytes.Contains(body, []byte(strings.TrimSpace(lineStart)+t.name)):
		return 0, fmt.Errorf("the model did not get the line that ends in %s", t.name)
	case !strings.HasSuffix(text, suggestion):
		return 0, fmt.Errorf("the completion was %q, not %q", text, suggestion)
	}
	// What the server does after its reply must not slow the next sample.
	return took, t.settle()
}
