package workspace

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/filestamp"
)

// DiskState is how a buffer stands to its file.
type DiskState int

// The values of [DiskState].
const (
	Saved   DiskState = iota // also of a file that is not open
	Unsaved                  // the buffer has text that the file lacks
	Behind                   // the file has changed under a buffer that had no unsaved text
)

// ErrBehind is why a file whose buffer is [Behind] is not changed.
var ErrBehind = errors.New("it has changed on disk, and the editor still shows the old text; the user must reload it there")

// diskRecord is what is known of a buffer's file. Its moments are values of [buffer.touched].
type diskRecord struct {
	savedAt   uint64          // the last opening or save
	savedText Text            // the buffer's text then
	matchedAt uint64          // when the buffer was last seen to equal the file
	matched   Text            // its text then
	stamp     filestamp.Stamp // of the file then
	behind    bool
	newer     Text  // the file's text, while the buffer is behind
	ours      *Text // unsaved text that holds nothing of the user's
}

// withBuffer calls use under the lock, if the file is open.
func (w *Workspace) withBuffer(u uri.URI, use func(*buffer)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if b := w.open[u]; b != nil {
		use(b)
	}
}

func (w *Workspace) copyOf(u uri.URI) (copied buffer) {
	w.withBuffer(u, func(b *buffer) { copied = *b })
	return copied
}

// Compare reads a buffer's file, and tells how the two stand. A buffer can be
// found behind only if an earlier comparison found it saved.
func (w *Workspace) Compare(u uri.URI) DiskState {
	b := w.copyOf(u)
	if b.doc == nil {
		return Saved
	}
	if PathOf(u) == "" {
		return Unsaved
	}
	stamp := filestamp.Of(PathOf(u))
	disk, same := b.matchesDisk(stamp)
	state := Unsaved
	switch {
	case same && w.Features.Files != nil && b.lacksNewEndings(disk, stamp):
		return Behind // It is not recorded, so that nothing comes of it once the user types.
	case same:
		state = Saved
	case b.disk.behind || b.disk.matchedAt == b.touched:
		state = Behind
	}
	w.withBuffer(u, func(now *buffer) {
		if now.touched != b.touched {
			return
		}
		now.disk.behind, now.disk.newer = state == Behind, Text{}
		switch state {
		case Saved:
			now.disk.matchedAt, now.disk.matched, now.disk.stamp = b.touched, b.doc.Text, stamp
		case Behind:
			now.disk.newer = disk
		}
	})
	return state
}

func (b *buffer) matchesDisk(stamp filestamp.Stamp) (text Text, same bool) {
	disk, err := ReadDisk(b.doc.URI)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Text{}, !b.disk.behind && b.doc.SameLines(Text{})
	case err == nil && b.doc.SameAsFile(disk.Text):
		return disk.Text, true
	case err == nil && disk.ValidUTF8():
		return disk.Text, false
	}
	// Only the editor can decode this file.
	return Text{}, b.disk.savedAt == b.touched && (!b.disk.stamp.Taken() || b.disk.stamp.Same(stamp))
}

// lacksNewEndings reports, of a buffer with the lines of its file, whether the file was
// written under it with other line endings or another final one. A save would undo that.
func (b *buffer) lacksNewEndings(disk Text, stamp filestamp.Stamp) bool {
	written := b.disk.matchedAt == b.touched && b.disk.stamp.Taken() && !b.disk.stamp.Same(stamp)
	return written && disk.Len() > 0 && bom.Trim(b.doc.String()) != disk.String()
}

// SameAsFile is [Text.SameLines] for a buffer and its file. A buffer may keep the
// byte order mark, and Neovim's has a symbol for a carriage return by itself.
func (t Text) SameAsFile(file Text) bool {
	if t.SameLines(file) {
		return true
	}
	const symbol = "\u240D"
	if !t.HasBOM() && !t.Contains(symbol) {
		return false
	}
	plain := func(t Text) Text {
		return NewText(strings.ReplaceAll(bom.Trim(t.String()), symbol, "\r"))
	}
	return plain(t).SameLines(plain(file))
}

// IsBehind reports whether the file has changed under its buffer. It reads the
// file only if that may be so.
func (w *Workspace) IsBehind(u uri.URI) bool {
	b := w.copyOf(u)
	suspect := b.doc != nil && (b.disk.behind || b.disk.matchedAt == b.touched && !b.disk.stamp.Same(filestamp.Of(PathOf(u))))
	return suspect && w.Compare(u) == Behind
}

// FindBehind compares each of the user's open files with the disk. Called before
// a command and again after it, it finds those that the command left behind.
func (w *Workspace) FindBehind() (behind []uri.URI) {
	for _, doc := range w.Recent() {
		if !w.IsPrivate(doc.URI) && w.Compare(doc.URI) == Behind {
			behind = append(behind, doc.URI)
		}
	}
	slices.Sort(behind)
	return behind
}

// CatchUp has the editor reload buffers, if it can, and returns those that are still behind.
func (w *Workspace) CatchUp(ctx context.Context, files ...uri.URI) (behind []uri.URI) {
	if w.Features.Files == nil || len(files) == 0 {
		return files
	}
	failed := w.Features.Files.Reload(ctx, files...)
	for _, u := range files {
		if failed[u] == nil {
			w.withBuffer(u, func(b *buffer) {
				b.disk.savedAt, b.disk.savedText, b.disk.stamp = b.touched, b.doc.Text, filestamp.Stamp{}
			})
		}
		if w.Compare(u) == Behind {
			behind = append(behind, u)
		}
	}
	return behind
}

// MarkGone records that the server moved or deleted a file, in case the editor keeps its buffer.
func (w *Workspace) MarkGone(u uri.URI) {
	w.withBuffer(u, func(b *buffer) { b.edited, b.disk = false, diskRecord{behind: true, matched: b.doc.Text} })
}

// MarkOurs records that a buffer, while it has this text, holds nothing unsaved of the user's.
func (w *Workspace) MarkOurs(u uri.URI, text Text) {
	w.withBuffer(u, func(b *buffer) { b.disk.ours = &text })
}

// HoldsUnsaved reports whether closing a buffer would lose text. One that is
// behind has some once the user has typed in it.
func (w *Workspace) HoldsUnsaved(u uri.URI) bool {
	state, b := w.Compare(u), w.copyOf(u)
	return state == Unsaved || state == Behind && b.doc != nil && !b.doc.SameLines(b.disk.matched)
}

// HoldsUserText reports whether a buffer has unsaved text that did not come from a chat's tools.
func (w *Workspace) HoldsUserText(u uri.URI) bool {
	if !w.HoldsUnsaved(u) {
		return false
	}
	b := w.copyOf(u)
	return b.doc != nil && (b.disk.ours == nil || !b.doc.SameLines(*b.disk.ours))
}

// Save has an editor with the files feature save buffers. It returns the text
// that each one saved, which the editor may have formatted, and why any failed.
func (w *Workspace) Save(ctx context.Context, files ...uri.URI) (saved map[uri.URI]Text, failed map[uri.URI]error) {
	saved, failed = map[uri.URI]Text{}, map[uri.URI]error{}
	refused := w.Features.Files.Save(ctx, files...)
	ctx, cancel := context.WithTimeout(ctx, openLimit) // for a didSave that follows the reply
	defer cancel()
	for _, u := range files {
		isSaved := func() bool {
			b := w.copyOf(u)
			switch {
			case b.doc == nil:
			case w.Compare(u) == Saved && b.edited:
				saved[u] = b.doc.Text
			case b.edited:
				return false
			default:
				saved[u] = b.disk.savedText
			}
			return true
		}
		if refused[u] != nil {
			failed[u] = refused[u]
		} else if w.Await(ctx, isSaved) != nil {
			failed[u] = errors.New("the editor did not report the save")
		}
	}
	return saved, failed
}
