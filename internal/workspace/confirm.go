package workspace

import (
	"context"
	"time"
)

// Confirm waits for the editor to turn before into want, and returns the
// document from then on, or nil. The user may have typed on since, and an editor
// may give a text its own line endings and a final newline.
func (w *Workspace) Confirm(ctx context.Context, before *Document, want Text, limit time.Duration) *Document {
	loose := !before.SameLines(want) // A change to the final newline alone must be seen exactly.
	reached := func(t Text) bool { return sameText(t, want) || loose && t.SameLines(want) }
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var confirmed *Document
	_ = w.Await(ctx, func() bool {
		doc := w.BufferOf(before.URI)
		if doc == nil { // Some editors write a file that is not open straight to disk.
			if disk, err := ReadDisk(before.URI); err == nil && reached(disk.Text) {
				confirmed = disk
			}
			return confirmed != nil
		}
		text := before.Text
		for _, change := range doc.ChangesSince(before) {
			text = text.With([]Change{change})
			if reached(text) {
				confirmed = doc
			}
		}
		before = doc
		return confirmed != nil
	})
	return confirmed
}
