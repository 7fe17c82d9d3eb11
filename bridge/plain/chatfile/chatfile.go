// Package chatfile is the format of the Markdown file in which a user chats
// when the editor has no chat of its own.
//
// A file is a transcript, the heading [Marker], and the user's draft. The marker
// is escaped wherever it occurs in the transcript, so the first one divides the
// two, whatever the user has typed or pasted.
//
// It is part of reasonix-ls and not for outside use.
package chatfile

import (
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Marker is the heading under which the user types.
const Marker = "## Next prompt"

// Intro starts every transcript.
const Intro = "# Chat\n\nType under the last heading, then run the code action Send. `/` completes commands and `@` files."

const divider = "\n\n" + Marker + "\n\n"

// File is the text of a chat file as the user has left it.
type File struct {
	text      string
	end       int // of the transcript
	DraftFrom int // the offset of the draft; -1 if the marker was deleted
}

// Parse finds the parts of a file.
func Parse(text string) File {
	at := 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == Marker {
			return File{text, len(workspace.TrimEnding(workspace.TrimEnding(text[:at]))), at + len(line)}
		}
		at += len(line)
	}
	return File{text, len(text), -1}
}

// Compose returns the text of a whole file.
func Compose(transcript, draft string) string { return transcript + divider + draft }

// Transcript is the text above the marker, with LF endings.
func (f File) Transcript() string { return workspace.LF(f.text[:f.end]) }

// Draft is the text below the marker, with LF endings and no blank lines around it.
func (f File) Draft() string {
	if f.DraftFrom < 0 {
		return ""
	}
	draft := strings.TrimRight(workspace.LF(f.text[f.DraftFrom:]), " \t\n")
	blank := len(draft) - len(strings.TrimLeft(draft, " \t\n"))
	return draft[strings.LastIndexByte(draft[:blank], '\n')+1:]
}

// Update returns the changes that take the file from the transcript written to
// the transcript wanted, and remove the draft that was sent. They touch nothing
// that the user has typed since, and bring back a deleted marker.
func (f File) Update(written, wanted, sent string) (changes []workspace.Change) {
	ending := workspace.NewText(f.text).LineEnding()
	native := func(s string) string { return workspace.WithEndings(s, ending) }
	tail := workspace.Change{Old: written, New: wanted}.Trim(len(written), 0)
	if !strings.HasSuffix(f.text[:f.end], native(tail.Old)) { // The user has edited that part.
		tail = workspace.Change{New: tail.Trim(0, len(tail.Old)).New}
	}
	if f.DraftFrom < 0 {
		tail.New += divider
	} else if f.end == 0 && tail.New != "" {
		tail.New += "\n\n"
	}
	if old := native(tail.Old); tail.Old != tail.New {
		changes = append(changes, workspace.Change{Start: f.end - len(old), Old: old, New: native(tail.New)})
	}
	if sent != "" && f.DraftFrom >= 0 {
		if at := strings.Index(f.text[f.DraftFrom:], native(sent)); at >= 0 {
			changes = append(changes, workspace.Change{Start: f.DraftFrom + at, Old: native(sent)})
		}
	}
	return changes
}
