package journal

import (
	"io/fs"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// State is what became of a step.
type State string

// The values of [State].
const (
	Sent State = ""     // it may or may not have been made
	Made State = "made" // it was seen to be made
	Void State = "void" // it was never made, or was taken back
)

// Step is one change to one file.
type Step struct {
	Number   int           `json:"number"`
	Change   ui.ChangeKind `json:"change"`
	URI      uri.URI       `json:"uri"`
	Name     string        `json:"name"`
	From     uri.URI       `json:"from,omitzero"`
	FromName string        `json:"fromName,omitzero"`
	// Before is a changed file's text as the editor had it, or a deleted file's bytes.
	Before []byte `json:"before,omitempty"`
	// The text afterwards has Text in place of Size bytes of Before, from Start.
	Start int    `json:"start,omitzero"`
	Size  int    `json:"size,omitzero"`
	Text  []byte `json:"text,omitempty"`

	Mode      fs.FileMode `json:"mode,omitzero"`      // of a deleted file
	NewFolder string      `json:"newFolder,omitzero"` // the topmost one that was made for the file
	TooLarge  bool        `json:"tooLarge,omitzero"`  // the texts were not kept

	State State `json:"-"`
}

// SetTexts records a file's text before and after the step.
func (s *Step) SetTexts(before, after string) {
	c := workspace.Change{Old: before, New: after}.Trim(len(before), len(before))
	s.Before, s.Start, s.Size, s.Text = []byte(before), c.Start, len(c.Old), []byte(c.New)
}

// Texts returns a file's text before and after the step.
func (s *Step) Texts() (before, after string) {
	before = string(s.Before)
	return before, before[:s.Start] + string(s.Text) + before[s.Start+s.Size:]
}

func (s *Step) bytes() int { return len(s.Before) + len(s.Text) }

func (s *Step) valid() bool {
	return s.Start >= 0 && s.Size >= 0 && s.Size <= len(s.Before)-s.Start && s.URI != ""
}
