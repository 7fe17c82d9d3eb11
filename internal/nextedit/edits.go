package nextedit

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/nextedit/recent"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	maxShownBytes = 2 << 10 // on each side of an edit; a larger one is left out
	nearbyBytes   = 4 << 10 // above and below an edit
)

// shownEdit is a recent edit as the guards left it.
type shownEdit struct {
	name, before, after string
	time                uint64
}

// loadEdits adds the latest edits of the scene's workspace folder to it. A file
// whose present or earlier text is withheld adds none.
func (a *Attempt) loadEdits(ctx context.Context, g *host.Generation, s *scene, f format) error {
	type candidate struct {
		snapshot
		file *workspace.File
	}
	files := []candidate{{a.here, s.region.File}}
	for _, other := range a.others {
		file, err := a.engine.Workspace.AdmitAs(ctx, other.doc.URI, other.doc, workspace.ByServer)
		if err == nil && file.Root == s.region.Root {
			files = append(files, candidate{other, file})
		}
	}
	var all []*recent.Edit
	for _, c := range files {
		for i, e := range c.edits {
			if max(len(e.Old), len(e.New)) <= maxShownBytes {
				all = append(all, &c.edits[i])
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *recent.Edit) int { return cmp.Compare(a.Time, b.Time) })
	s.earlier = s.region.Shown
	for i, c := range files {
		past := pastOf{scene: s, g: g, file: c.file, shown: all[max(0, len(all)-f.edits):], atCursor: i == 0}
		edits, err := past.load(sources.Ignore(ctx), c.snapshot, f)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			continue
		}
		if i > 0 && len(edits) > 0 {
			a.engine.Workspace.NoteSource(sources.Via(ctx, extension.ViaNeighbour), c.file.URI)
		}
		s.edits = append(s.edits, edits...)
	}
	slices.SortStableFunc(s.edits, func(a, b shownEdit) int { return cmp.Compare(a.time, b.time) })
	return nil
}

// pastOf passes the earlier texts of one file through the guards.
type pastOf struct {
	*scene
	g        *host.Generation
	file     *workspace.File
	shown    []*recent.Edit // of all files
	atCursor bool           // the file is that of the region
}

// load takes back the file's edits one by one, so that the guards see each among
// the lines that stood around it. It returns those to show, the oldest first.
func (p pastOf) load(ctx context.Context, from snapshot, f format) (edits []shownEdit, err error) {
	text, earlier := p.file.Text, p.earlier
	for i, e := range slices.Backward(from.edits) {
		before := text.Replace(e.Start, e.Start+len(e.New), e.Old)
		p.hidden = append(p.hidden, keysTouched(before, e.Change))
		if slices.Contains(p.shown, &from.edits[i]) {
			shown := shownEdit{name: p.file.Name, time: e.Time}
			if shown.before, err = p.lines(ctx, before, e.Start, len(e.Old)); err != nil {
				return nil, err
			}
			if shown.after, err = p.lines(ctx, text, e.Start, len(e.New)); err != nil {
				return nil, err
			}
			edits = slices.Insert(edits, 0, shown)
			start, size := p.file.LineStart(p.region.Span.First), len(p.region.Original)
			if f.earlier && p.atCursor && i == len(from.edits)-1 && start <= e.Start && e.Start+len(e.New) <= start+size {
				earlier, err = p.lines(ctx, before, start, size+len(e.Old)-len(e.New))
			}
		} else if host.ResourceLoad.Heard(p.g) && (p.atCursor || len(edits) > 0) {
			err = p.learn(ctx, before, e, from.judged)
		}
		if err != nil {
			return nil, err
		}
		text = before
	}
	p.earlier = earlier
	return edits, nil
}

// excerpt loads the whole lines in some bytes of an earlier text.
func (p pastOf) excerpt(ctx context.Context, text workspace.Text, start, size int) (*workspace.Excerpt, error) {
	file, doc := *p.file, *p.file.Document
	file.Document, doc.Text = &doc, text
	return p.scene.load(ctx, p.g, &file, text.Span(start, start+size))
}

// lines is [pastOf.excerpt] for text to show. In a line that the file no longer has,
// whatever looks like a credential is masked, with or without a guard.
func (p pastOf) lines(ctx context.Context, text workspace.Text, start, size int) (string, error) {
	excerpt, err := p.excerpt(ctx, text, start, size)
	if err != nil || size == 0 {
		return "", err
	}
	p.hidden = append(p.hidden, excerpt.Nearby())
	lines := workspace.SplitLines(redact.Keys(excerpt.Shown))
	for i, line := range lines {
		if masked := withoutSecrets(line, p.file.Text); masked != line {
			lines[i] = masked
			p.masks.Learn(line, masked)
		}
	}
	shown := strings.Join(lines, "")
	if shown != excerpt.Shown { // Pieces of it may be left in other texts. One that also stood nearby is no secret.
		nearby := text.Slice(max(0, start-nearbyBytes), start) + text.Slice(start+size, min(text.Len(), start+size+nearbyBytes))
		p.hidden = append(p.hidden, workspace.NewQuoter(endLine(excerpt.Shown)+nearby, endLine(shown)+nearby))
	}
	return shown, nil
}

// judged caches what the guards hid in the texts before a file's older edits.
type judged struct {
	mu     sync.Mutex
	gen    uint64
	hidden map[recent.Edit]*workspace.Quoter
}

const maxJudged = 128 // then the cache starts afresh

// learn notes what the guards hide in the text before an edit that is not shown.
func (p pastOf) learn(ctx context.Context, before workspace.Text, e recent.Edit, cache *judged) error {
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if cache.hidden == nil || cache.gen != p.g.Number() || len(cache.hidden) == maxJudged {
		cache.gen, cache.hidden = p.g.Number(), map[recent.Edit]*workspace.Quoter{}
	}
	e.Now = 0 // It moves with later edits.
	if cache.hidden[e] == nil {
		excerpt, err := p.excerpt(ctx, before, e.Start, len(e.Old))
		if err != nil {
			return err
		}
		cache.hidden[e] = excerpt.Nearby()
	}
	p.hidden = append(p.hidden, cache.hidden[e])
	return nil
}
