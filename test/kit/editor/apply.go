package editor

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// TextEdit is an LSP text edit.
type TextEdit struct {
	Range   Range  `json:"range"`
	NewText string `json:"newText"`
}

// documentChange is a TextDocumentEdit, or a file operation when it has a Kind.
type documentChange struct {
	TextDocument struct {
		URI     string
		Version *int
	}
	Edits []TextEdit

	Kind, URI      string
	OldURI, NewURI string
	Options        struct{ IgnoreIfExists bool }
}

// ApplyEdit is the editor's own [Handler] for workspace/applyEdit, for a
// replacement to call. As in real editors, it changes buffers and never saves,
// refuses a stale version, and leaves a created file empty on disk.
func (e *Editor) ApplyEdit(params json.RawMessage) (any, error) {
	var p struct {
		Edit struct {
			DocumentChanges []documentChange
			Changes         map[string][]TextEdit
		}
	}
	err := json.Unmarshal(params, &p)
	for uri, edits := range p.Edit.Changes {
		change := documentChange{Edits: edits}
		change.TextDocument.URI = uri
		p.Edit.DocumentChanges = append(p.Edit.DocumentChanges, change)
	}
	if err != nil || p.Edit.DocumentChanges == nil {
		e.fault("applyEdit has no usable changes: %s", params)
		return nil, &Error{InvalidParams, "no changes"}
	}
	e.docMu.Lock()
	defer e.docMu.Unlock()
	for _, change := range p.Edit.DocumentChanges {
		if err := e.applyChange(change); err != nil {
			return Object{"applied": false, "failureReason": err.Error()}, nil
		}
	}
	return Object{"applied": true}, nil
}

func (e *Editor) applyChange(c documentChange) error {
	if c.Kind == "create" {
		return create(c.URI, c.Options.IgnoreIfExists)
	}
	if c.Kind == "rename" || c.Kind == "delete" {
		return e.remove(cmp.Or(c.OldURI, c.URI), c.NewURI)
	}
	if c.Kind != "" {
		return fmt.Errorf("%s is not supported", c.Kind)
	}
	b, err := e.load(c.TextDocument.URI)
	if err != nil {
		return err
	}
	if v := c.TextDocument.Version; v != nil && *v != b.version {
		return fmt.Errorf("the edit is for version %d and the buffer is at %d", *v, b.version)
	}
	// Every range refers to the text before the edit, so the last goes first.
	slices.SortStableFunc(c.Edits, func(a, b TextEdit) int { return a.Range.Start.compare(b.Range.Start) })
	slices.Reverse(c.Edits)
	for i, edit := range c.Edits {
		if edit.Range.Start.compare(edit.Range.End) > 0 || i > 0 && edit.Range.End.compare(c.Edits[i-1].Range.Start) > 0 {
			return errors.New("a range is backwards or overlaps another")
		}
	}
	b.change(c.Edits...)
	return nil
}

// remove deletes a file, or moves it if to is set. As some editors do, it
// overwrites the destination, and drops the unsaved text of a deleted file.
func (e *Editor) remove(uri, to string) error {
	file, err := diskPath(uri)
	if err != nil {
		return err
	}
	if to == "" {
		err = os.Remove(file)
	} else {
		destination, _ := diskPath(to)
		err = errors.Join(os.MkdirAll(filepath.Dir(destination), 0o700), os.Rename(file, destination))
	}
	b := e.buffers[key(uri)]
	if err != nil || b == nil || to == "" && e.opts.Profile == Helix { // Helix keeps the buffer.
		return err
	}
	delete(e.buffers, key(uri))
	e.Notify("textDocument/didClose", Object{"textDocument": b.ID()})
	if to != "" {
		e.open(to, b.text).saved = b.saved
	}
	return nil
}

func (p Position) compare(q Position) int {
	return cmp.Or(cmp.Compare(p.Line, q.Line), cmp.Compare(p.Character, q.Character))
}

func create(uri string, ignoreIfExists bool) error {
	file, err := diskPath(uri)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(file, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if ignoreIfExists && errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return f.Close()
}
