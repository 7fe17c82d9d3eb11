package wire

import (
	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// ChangeKind is what happens to a file.
type ChangeKind string

// The values of [ChangeKind].
const (
	ChangeChanged ChangeKind = "changed"
	ChangeCreated ChangeKind = "created"
	ChangeMoved   ChangeKind = "moved"
	ChangeDeleted ChangeKind = "deleted"
)

// FileChange sums up the change to one file.
type FileChange struct {
	URI      uri.URI    `json:"uri"`  // of a moved file, the new one
	Name     string     `json:"name"` // the path in its workspace folder
	Change   ChangeKind `json:"change"`
	From     uri.URI    `json:"from,omitzero"` // where a moved file was
	FromName string     `json:"fromName,omitzero"`
	Added    int        `json:"added"` // lines
	Removed  int        `json:"removed"`
	Diff     string     `json:"diff,omitzero"` // unified; in a pending proposal, and in the answer to changes
	// Before and After are the whole texts, in the answer to changes with texts.
	Before string `json:"before,omitzero"`
	After  string `json:"after,omitzero"`
}

func fileChangeOf(f ui.FileChange) FileChange {
	return FileChange{URI: f.URI, Name: f.Name, Change: ChangeKind(f.Change), From: f.From, FromName: f.FromName, Added: f.Added, Removed: f.Removed, Diff: f.Diff}
}

// fileChangesOf is nil for no files, so that the member is left out.
func fileChangesOf(files []ui.FileChange) []FileChange {
	if len(files) == 0 {
		return nil
	}
	return listOf(files, fileChangeOf)
}

// ChangesArgs names a turn, by default the latest that changed a file.
type ChangesArgs struct {
	ConversationID string `json:"conversationId,omitzero"`
	TurnID         string `json:"turnId,omitzero"`
	Texts          bool   `json:"texts,omitzero"` // changes also answers each file's text before and after
}

// ChangesResult is the net effect of a turn.
type ChangesResult struct {
	Files  []FileChange `json:"files"`
	TurnID string       `json:"turnId,omitzero"` // absent when no turn has changed a file
}

// ChangesResultOf converts a turn's changes for the wire.
func ChangesResultOf(turnID string, files []ui.FileChange) ChangesResult {
	return ChangesResult{listOf(files, fileChangeOf), turnID}
}

// UndoResult is what came of taking a turn's changes back.
type UndoResult struct {
	Restored []uri.URI  `json:"restored"`
	Kept     []KeptFile `json:"kept"`
	TurnID   string     `json:"turnId"`
	Message  string     `json:"message"` // the outcome in words, which the server also shows
}

// KeptFile is a file that an undo left as it was.
type KeptFile struct {
	URI uri.URI `json:"uri"`
	Why string  `json:"why"`
}

// UndoResultOf converts the outcome of an undo for the wire.
func UndoResultOf(u ui.Undone) UndoResult {
	return UndoResult{listOf(u.Restored, func(f ui.FileChange) uri.URI { return f.URI }),
		listOf(u.Kept, func(k ui.KeptFile) KeptFile { return KeptFile{k.URI, k.Why} }), u.TurnID, u.Message}
}
