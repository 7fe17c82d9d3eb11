package workspace

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

const (
	maxExcerptBytes = 4 << 20 // of one text for a model

	// marginBytes is how much the guards see on each side of an excerpt: a secret
	// of the largest size, and the name or marker that gives it away.
	marginBytes = redact.MaxSecretBytes + 256
)

// Excerpt is some lines of a file, before and after the guards.
type Excerpt struct {
	*File
	Span     LineSpan
	Original string
	Shown    string // what a model may see

	wide, wideShown string // with the margins, before and after ResourceLoad
}

// All spans every line of the file.
func (f *File) All() LineSpan { return LineSpan{0, f.LineCount()} }

// Load passes whole lines through ResourceLoad. The guards also see a margin on
// each side, so that they know a secret which the span cuts.
func (f *File) Load(ctx context.Context, g *host.Generation, purpose string, span LineSpan) (*Excerpt, error) {
	start, end := f.LineStart(span.First), f.LineStart(span.End)
	if end-start > maxExcerptBytes {
		return nil, f.tooLarge(purpose, span)
	}
	e := &Excerpt{File: f, Span: span, Original: f.Slice(start, end)}
	e.Shown = sendable(e.Original)
	if purpose != extension.PurposeCompletion {
		defer func() { f.Masks.Learn(e.Original, e.Shown) }()
	}
	if !HasGuards(g) {
		f.noteSource(ctx)
		return e, nil
	}
	from, to := f.margins(start, end)
	w := window{sendable(f.Slice(from, start)), e.Shown, sendable(f.Slice(end, to))}
	shown, err := w.pass(func(text string) (string, error) {
		masked, err := f.fireResourceLoad(ctx, g, purpose, text)
		if len(text) > len(e.wide) {
			e.wide, e.wideShown = text, masked
		}
		return masked, err
	})
	if err != nil {
		return nil, err
	}
	f.noteSource(ctx)
	if e.wide != e.wideShown && f.masked != nil {
		f.masked.add(f.URI)
	}
	// Guards at later points see only the excerpt.
	e.Shown = redact.CutKeys(shown, w.before, w.text, w.after)
	return e, nil
}

// HasGuards reports whether any plugin can rewrite a file's text on its way to a model.
func HasGuards(g *host.Generation) bool {
	return host.ResourceLoad.Heard(g) || host.ProviderRequest.Heard(g) || host.InferenceRequest.Heard(g) ||
		host.ContextPrepare.Heard(g) || host.ToolAfter.Heard(g) || host.InputReceive.Heard(g)
}

func (f *File) tooLarge(purpose string, span LineSpan) error {
	if purpose == extension.PurposeCompletion || span.End == span.First+1 {
		return fmt.Errorf("%s has a line of over %d MiB here, which is too long for a model", f.Name, maxExcerptBytes>>20)
	}
	return fmt.Errorf("the text of %s is larger than %d MiB; select less of it", f.Name, maxExcerptBytes>>20)
}

// margins widens the bytes from start up to end to whole lines. It cuts a line
// only where that would more than double a margin.
func (t Text) margins(start, end int) (from, to int) {
	from, to = max(0, start-marginBytes), min(t.Len(), end+marginBytes)
	if lineStart := t.LineStart(t.LineAt(from)); from-lineStart <= marginBytes {
		from = lineStart
	}
	if lineEnd := t.LineStart(t.LineAt(to) + 1); lineEnd-to <= marginBytes {
		to = lineEnd
	}
	return from, to
}

// sendable returns text as valid UTF-8, without the keys that the server knows.
func sendable(text string) string {
	if !utf8.ValidString(text) { // far quicker than a repair that finds nothing
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	return redact.Known(text)
}

// fireResourceLoad returns what ResourceLoad makes of some text of the file.
func (f *File) fireResourceLoad(ctx context.Context, g *host.Generation, purpose, text string) (string, error) {
	for _, u := range []uri.URI{f.target, f.URI} { // A guard may know the file by either name.
		if u == "" {
			continue
		}
		payload := extension.ResourceLoadPayload{URI: string(u), LanguageID: f.LanguageID, Purpose: purpose, Text: text}
		if _, err := host.ResourceLoad.Fire(ctx, g, &payload); err != nil {
			return "", cmp.Or[error](ctx.Err(), &Withheld{f.Name, err})
		}
		text = payload.Text
	}
	return text, nil
}
