package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"go.lsp.dev/uri"
)

// openLimit is the time for the didOpen of a file that the editor has agreed to open.
const openLimit = time.Second

// AdmitToChange is [Workspace.Admit] for a file that an edit is about to be
// worked out for. If the editor can load it, the text is the editor's own.
func (w *Workspace) AdmitToChange(ctx context.Context, u uri.URI, origin Origin) (*File, error) {
	if err := w.Check(ctx, u, origin); err != nil { // The editor is not made to open what is withheld.
		return nil, err
	}
	_, name := w.RootOf(u)
	if _, err := w.LoadBuffer(ctx, u); err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%s can't be edited: %w", name, err))
	}
	file, err := w.Admit(ctx, u, origin)
	if err != nil {
		return nil, err
	}
	if err := file.CheckEncoding(); err != nil {
		return nil, fmt.Errorf("%s can't be edited: %w", name, err)
	}
	return file, nil
}

// LoadBuffer has the editor open a file out of sight, if it can. It returns the
// file's buffer under any of its names, or nil. One that stays behind is an error.
func (w *Workspace) LoadBuffer(ctx context.Context, u uri.URI) (*Document, error) {
	doc := w.BufferOf(u)
	if info, err := os.Stat(PathOf(u)); err != nil || !info.Mode().IsRegular() {
		return doc, nil //nolint:nilerr // There is no file to load.
	}
	if doc != nil {
		u = doc.URI
	}
	if w.Features.Files != nil {
		// Even an open one is loaded, since only the editor knows whether it can save it unharmed.
		if err := w.Features.Files.Load(ctx, u)[u]; err != nil {
			return nil, err
		}
		doc = w.AwaitBuffer(ctx, u)
	}
	if doc == nil || w.Compare(doc.URI) != Behind {
		return doc, ctx.Err()
	}
	stillBehind := w.CatchUp(ctx, doc.URI)
	if len(stillBehind) > 0 {
		return nil, ErrBehind
	}
	return w.BufferOf(u), ctx.Err()
}

// AwaitBuffer returns the buffer of a file that the editor was asked to open, or nil if it does not.
func (w *Workspace) AwaitBuffer(ctx context.Context, u uri.URI) (doc *Document) {
	ctx, cancel := context.WithTimeout(ctx, openLimit)
	defer cancel()
	_ = w.Await(ctx, func() bool {
		doc = w.BufferOf(u)
		return doc != nil
	})
	return doc
}

// BufferOf returns a file's buffer under any of its names, or nil.
func (w *Workspace) BufferOf(u uri.URI) *Document {
	doc, _ := w.aliases(u, locate(PathOf(u)))
	return doc
}

// CheckEncoding refuses to edit a text if the editor may then save other bytes
// than the file has, outside the edit.
func (d *Document) CheckEncoding() error {
	if !d.Open && !d.ValidUTF8() {
		return errors.New("its encoding is not UTF-8, so it must first be open in the editor, in its own encoding")
	}
	if d.Open && d.Contains("\uFFFD") {
		if disk, err := ReadDisk(d.URI); err == nil && !disk.ValidUTF8() {
			return errors.New("its encoding is not UTF-8, and the editor has misread it, so saving would damage it; reopen it in its own encoding")
		}
	}
	return nil
}
