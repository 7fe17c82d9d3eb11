package services

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const maxEdits = 1000 // in one call

// offsetOf converts a plugin's position. Unlike an editor's, one that is not in the text is an error.
func offsetOf(text workspace.Text, p extension.Position) (int, error) {
	switch {
	case p.Line == text.LineCount() && p.Character == 0:
		return text.Len(), nil
	case p.Line < 0 || p.Line >= text.LineCount():
		return 0, fmt.Errorf("line %d is outside the document, which has %d lines, counted from 0", p.Line, text.LineCount())
	}
	offset := text.Offset(workspace.Position{Line: uint32(p.Line), Character: uint32(min(max(p.Character, 0), math.MaxInt32))}, workspace.UTF16)
	if int(text.Position(offset, workspace.UTF16).Character) != p.Character {
		return 0, fmt.Errorf("character %d is outside line %d of the document, or inside a character", p.Character, p.Line)
	}
	return offset, nil
}

func offsetsOf(text workspace.Text, r extension.Range) (start, end int, err error) {
	start, startErr := offsetOf(text, r.Start)
	end, endErr := offsetOf(text, r.End)
	switch {
	case startErr != nil || endErr != nil:
		return 0, 0, fmt.Errorf("the range is wrong: %w", cmp.Or(startErr, endErr))
	case end < start:
		return 0, 0, fmt.Errorf("the range that starts on line %d ends before it starts", r.Start.Line)
	}
	return start, end, nil
}

func rangeOf(text workspace.Text, start, end int, encoding workspace.Encoding) extension.Range {
	position := func(offset int) extension.Position {
		p := text.Position(offset, encoding)
		return extension.Position{Line: int(p.Line), Character: int(p.Character)}
	}
	return extension.Range{Start: position(start), End: position(end)}
}

// changesOf converts edits to changes in the order of the text, with its line
// endings. Insertions at one place keep their order, as in LSP.
func changesOf(text workspace.Text, edits []extension.TextEdit) ([]workspace.Change, error) {
	type place struct{ index, start, end int }
	places := make([]place, len(edits))
	for i, edit := range edits {
		start, end, err := offsetsOf(text, edit.Range)
		if err != nil {
			return nil, fmt.Errorf("edits[%d]: %w", i, err)
		}
		places[i] = place{i, start, end}
	}
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	var changes []workspace.Change
	for i, at := range places {
		if i > 0 && at.start < places[i-1].end {
			return nil, fmt.Errorf("edits[%d] and edits[%d] overlap", places[i-1].index, at.index)
		}
		c := workspace.Change{Start: at.start, Old: text.Slice(at.start, at.end), New: workspace.WithEndings(edits[at.index].NewText, text.LineEnding())}
		if c.Old != c.New {
			changes = append(changes, c)
		}
	}
	return changes, nil
}

// linesOf returns the lines that some changes, which are in order, lie in.
func linesOf(text workspace.Text, changes []workspace.Change) workspace.LineSpan {
	last := changes[len(changes)-1]
	return workspace.LineSpan{First: text.LineAt(changes[0].Start), End: text.Span(last.Start, last.Start+len(last.Old)).End}
}
