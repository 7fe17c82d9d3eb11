package nextedit

import (
	"context"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const maxRegionBytes = 2 << 10

// nameRegion names the message that holds the lines to rewrite, and nothing else.
const nameRegion = "region"

// scene is what a model is shown, as the guards left it, with LF endings.
type scene struct {
	region  *workspace.Excerpt // the lines that it may rewrite
	line    int                // the cursor's, counted from the region's first
	around  string             // the region with more lines on each side
	earlier string             // the region before the latest edit
	edits   []shownEdit        // the oldest first

	// hidden knows what guards hid in earlier texts. A secret that is half deleted,
	// or has lost its name, is one that they no longer know.
	hidden workspace.Quoters
	masks  workspace.Masks
}

func (a *Attempt) load(ctx context.Context, g *host.Generation, f format) (*scene, error) {
	file, err := a.engine.Workspace.AdmitAs(ctx, a.Doc.URI, a.Doc, workspace.ByUser)
	if err != nil {
		return nil, err
	}
	line := file.LineAt(a.Offset)
	span := widen(file.Text, workspace.LineSpan{First: line, End: line + 1}, f.above, f.below, maxRegionBytes)
	if len(file.Lines(span.First, span.End)) > maxRegionBytes {
		return nil, nothing("the cursor's line is too long for a model to rewrite")
	}
	s := &scene{line: line - span.First}
	if s.region, err = s.load(ctx, g, file, span); err != nil {
		return nil, err
	}
	if f.aroundBytes > 0 {
		around, err := s.load(ctx, g, file, widen(file.Text, span, f.aroundBytes, f.aroundBytes, f.aroundBytes))
		if err != nil {
			return nil, err
		}
		s.around = around.Shown
	}
	if err := a.loadEdits(ctx, g, s, f); err != nil {
		return nil, err
	}
	texts := []*string{&s.region.Shown, &s.around, &s.earlier}
	for i := range s.edits {
		texts = append(texts, &s.edits[i].before, &s.edits[i].after)
	}
	for _, text := range texts {
		*text = workspace.LF(s.hidden.Quote(*text))
	}
	s.masks.Add(redact.Hidden)
	if f.reserves(s.region.Name + s.region.Shown + s.earlier) {
		return nil, nothing("the text at the cursor holds a marker of the model's format")
	}
	s.edits = slices.DeleteFunc(s.edits, func(e shownEdit) bool { return e.before == e.after || f.reserves(e.name+e.before+e.after) })
	return s, nil
}

// widen adds up to so many lines above and below span, while it stays within a size.
func widen(text workspace.Text, span workspace.LineSpan, above, below, bytes int) workspace.LineSpan {
	fits := func(first, end int) bool { return text.LineStart(end)-text.LineStart(first) <= bytes }
	top, bottom := max(0, span.First-above), min(text.LineCount(), span.End+below)
	for before := (workspace.LineSpan{}); before != span; {
		before = span
		if span.End < bottom && fits(span.First, span.End+1) {
			span.End++
		}
		if span.First > top && fits(span.First-1, span.End) {
			span.First--
		}
	}
	return span
}

func (s *scene) load(ctx context.Context, g *host.Generation, file *workspace.File, span workspace.LineSpan) (*workspace.Excerpt, error) {
	excerpt, err := file.Load(ctx, g, extension.PurposeCompletion, span)
	if err == nil {
		s.masks.Learn(excerpt.Original, excerpt.Shown)
	}
	return excerpt, err
}

// approve takes in what the guards of a request made of its messages, and joins
// those into one prompt. What they hid in one message is hidden in all.
func (s *scene) approve(asked []extension.Message, final *extension.Request) error {
	var ours []extension.Message
	for _, m := range final.Messages {
		if m.Name == extension.NameContext || m.Name == nameRegion {
			ours = append(ours, m)
		}
	}
	asked = slices.DeleteFunc(asked, func(m extension.Message) bool { return m.Role == extension.RoleSystem })
	if !slices.EqualFunc(asked, ours, func(a, b extension.Message) bool { return a.Name == b.Name }) {
		return nothing("a plugin added or removed a part of the request, so its answer could not be placed")
	}
	var hidden workspace.Quoters
	for i, m := range ours {
		hidden = append(hidden, workspace.NewQuoter(asked[i].Content, m.Content))
		s.masks.Learn(asked[i].Content, m.Content)
	}
	var prompt strings.Builder
	for _, m := range ours {
		text := hidden.Quote(m.Content)
		if m.Name == nameRegion {
			s.region.Shown = text
			text = endLine(text)
		}
		prompt.WriteString(text)
	}
	others := slices.DeleteFunc(slices.Clone(final.Messages), func(m extension.Message) bool { return m.Name == extension.NameContext || m.Name == nameRegion })
	final.Messages, final.Tools = append(others, extension.Message{Role: extension.RoleUser, Content: prompt.String()}), nil
	return nil
}

// endLine gives the last line of text an ending, if it has none.
func endLine(text string) string {
	if text == "" || workspace.EndsLine(text) {
		return text
	}
	return text + "\n"
}
