package workspace

import (
	"fmt"
	"path"
	"strings"
	"sync/atomic"

	"go.lsp.dev/uri"
)

// Document is a text at one moment. It never changes.
type Document struct {
	Text
	URI        uri.URI
	LanguageID string
	Version    int32
	// Open is false for a document that was read from disk.
	Open bool
	// OutOfSync is set when a change from the editor was lost, so that the text may
	// differ from the editor's. It lasts until the whole text is sent again.
	OutOfSync bool

	latest *revision // the change that made this text
}

// Change is one edit that the user made: New took the place of Old at Start.
type Change struct {
	Start    int
	Old, New string
}

// revision links each change to the next. Only older snapshots lead to it, so
// the history is freed as soon as nobody follows the document from before.
type revision struct {
	Change
	next atomic.Pointer[revision]
}

// ChangesSince lists the edits that turned old into d. Where they were not
// seen, as across a reopening, it is one replacement of the whole text.
func (d *Document) ChangesSince(old *Document) []Change {
	var changes []Change
	for r := old.latest; r != nil; {
		if r == d.latest {
			return changes
		}
		r = r.next.Load()
		if r != nil {
			changes = append(changes, r.Change)
		}
	}
	return []Change{{Old: old.String(), New: d.String()}}
}

// Continues reports whether every edit between old and d was seen.
func (d *Document) Continues(old *Document) bool {
	r := old.latest
	for r != nil && r != d.latest {
		r = r.next.Load()
	}
	return r != nil
}

// Typed returns text before and after changes, as if the user had typed them.
// They are in order, and all have its offsets.
func Typed(text Text, changes []Change) (before, after *Document) {
	before = &Document{Text: text, latest: &revision{}}
	after = &Document{Text: text.With(changes), latest: before.latest}
	for i := len(changes) - 1; i >= 0; i-- {
		next := &revision{Change: changes[i]}
		after.latest.next.Store(next)
		after.latest = next
	}
	return before, after
}

// PartSince returns the bytes of old from start up to end as a document, what the
// edits since made of that, and where it lies in d. The documents are nil if an
// edit was not seen, or crossed an end of the part.
func (d *Document) PartSince(old *Document, start, end int) (before, after *Document, at int) {
	if !d.Continues(old) {
		return nil, nil, 0
	}
	before = &Document{Text: NewText(old.Slice(start, end)), latest: &revision{}}
	after = &Document{Text: before.Text, latest: before.latest}
	for _, c := range d.ChangesSince(old) {
		switch from, to := c.Start-start, c.Start-start+len(c.Old); {
		case from >= 0 && to <= after.Len():
			next := &revision{Change: Change{from, c.Old, c.New}}
			after.latest.next.Store(next)
			after.Text, after.latest = after.Replace(from, to, c.New), next
		case to <= 0:
			start += len(c.New) - len(c.Old)
		case from < after.Len():
			return nil, nil, 0
		}
	}
	return before, after, start
}

// Detached returns d without its link to later changes, to be kept for long.
func (d *Document) Detached() *Document {
	detached := *d
	detached.latest = nil
	return &detached
}

// CheckSync refuses to edit a document that is out of sync.
func (d *Document) CheckSync(name string) error {
	if d.OutOfSync {
		return fmt.Errorf("a change to %s did not reach the server, so it can't be edited safely; close and reopen it", name)
	}
	return nil
}

// LastChange is the offset of the latest edit, or 0.
func (d *Document) LastChange() int {
	if d.latest == nil {
		return 0
	}
	return d.latest.Start
}

// Edit is one entry of a didChange. A nil Range replaces the whole text.
type Edit struct {
	Range *Range
	Text  string
}

func (d *Document) apply(version int32, edits []Edit, e Encoding) *Document {
	next := *d
	next.Version = version
	for _, edit := range edits {
		start, end := 0, next.Len()
		if edit.Range != nil {
			start, end = next.Offsets(*edit.Range, e)
		} else {
			next.OutOfSync = false
		}
		// A slice would keep its whole block alive, and a block holds a line of any length.
		r := &revision{Change: Change{start, strings.Clone(next.Slice(start, end)), edit.Text}}
		next.latest.next.Store(r)
		next.Text, next.latest = next.Replace(start, end, edit.Text), r
	}
	return &next
}

// LanguageOf guesses the LSP language id of a file that no editor has opened.
func LanguageOf(name string) string {
	switch extension := strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")); extension {
	case "", "txt":
		return "plaintext"
	case "py":
		return "python"
	case "js", "mjs", "cjs":
		return "javascript"
	case "ts":
		return "typescript"
	case "jsx":
		return "javascriptreact"
	case "tsx":
		return "typescriptreact"
	case "rs":
		return "rust"
	case "rb":
		return "ruby"
	case "md":
		return "markdown"
	case "sh", "bash":
		return "shellscript"
	case "yml":
		return "yaml"
	case "h":
		return "c"
	case "cc", "cxx", "hpp":
		return "cpp"
	case "cs":
		return "csharp"
	default:
		return extension
	}
}
