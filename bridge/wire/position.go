package wire

import (
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Position is LSP's, in the agreed position encoding.
type Position struct {
	Line      uint32 `json:"line"`
	Character uint32 `json:"character"`
}

// Range is LSP's, in the agreed position encoding.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// RangeOf converts a range for the wire.
func RangeOf(r workspace.Range) *Range { return &Range{Position(r.Start), Position(r.End)} }

// Value converts a range that came on the wire, and may be absent.
func (r *Range) Value() *workspace.Range {
	if r == nil {
		return nil
	}
	return &workspace.Range{Start: workspace.Position(r.Start), End: workspace.Position(r.End)}
}
