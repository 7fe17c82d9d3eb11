package services

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

var errFixGone = errors.New("that fix is no longer offered: its text has changed, or its plugin has withdrawn it")

// QuickFix is a fix that the user can pick.
type QuickFix struct {
	ID, Title  string
	Diagnostic ui.Diagnostic
}

// FixesAt lists the fixes of the diagnostics on the lines of a range.
func (all *Diagnostics) FixesAt(doc *workspace.Document, at workspace.Range) (fixes []QuickFix) {
	all.mu.Lock()
	defer all.mu.Unlock()
	file := all.files[doc.URI]
	if file == nil {
		return nil
	}
	file.catchUp(all.services.Workspace.Document(doc.URI))
	for _, name := range slices.Sorted(maps.Keys(file.byPlugin)) {
		m := file.byPlugin[name]
		for _, f := range m.findings {
			lines := m.doc.Span(f.start, f.end)
			if f.fix != nil && lines.First <= int(at.LastLine()) && int(at.Start.Line) < lines.End {
				fixes = append(fixes, QuickFix{f.fix.id, f.fix.title, m.view(f)})
			}
		}
	}
	return fixes
}

// take returns the finding that has a fix, alone, and keeps a second press from repeating the fix.
func (all *Diagnostics) take(id string) *marks {
	all.mu.Lock()
	defer all.mu.Unlock()
	for u, file := range all.files {
		file.catchUp(all.services.Workspace.Document(u))
		for _, m := range file.byPlugin {
			if i := m.indexOfFix(id); i >= 0 && !slices.Contains(all.fixing, id) {
				all.fixing = append(all.fixing, id)
				return &marks{owner: m.owner, doc: m.doc, findings: []finding{m.findings[i]}}
			}
		}
	}
	return nil
}

// release ends what take began. If the fix was made, its diagnostic goes.
func (all *Diagnostics) release(id string, made bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.fixing = slices.DeleteFunc(all.fixing, func(other string) bool { return other == id })
	for _, file := range all.files {
		for _, m := range file.byPlugin {
			if i := m.indexOfFix(id); i >= 0 && made {
				m.findings = slices.Delete(m.findings, i, i+1)
				all.outdate(file)
			}
		}
	}
}

func (m *marks) indexOfFix(id string) int {
	return slices.IndexFunc(m.findings, func(f finding) bool { return f.fix != nil && f.fix.id == id })
}

// Fix applies a quick fix, or puts it up for review and returns the proposal's id.
func (all *Diagnostics) Fix(ctx context.Context, id string) (proposalID string, err error) {
	m := all.take(id)
	if m == nil {
		return "", errFixGone
	}
	defer func() { all.release(id, err == nil && proposalID == "") }()
	p := m.owner
	file, err := p.admit(ctx, string(m.doc.URI))
	if err != nil {
		return "", err
	}
	m.follow(file.Document)
	if len(m.findings) == 0 || m.findings[0].fix == nil {
		return "", errFixGone
	}
	found := m.findings[0]
	atOnce, warnings := false, []string(nil)
	_ = p.WhenReady(ctx, func(g *host.Generation) error {
		guarded := p.guarded(ctx, g, file, linesOf(file.Text, found.fix.changes))
		if guarded {
			warnings = append(warnings, "A guard hides some of these lines from the model.")
		}
		atOnce = !guarded && found.holdsItsFix(file.Text) && len(addedMasks(file, found.fix.changes)) == 0 &&
			!p.Protected(g, file.Root, workspace.PathOf(file.URI))
		return nil
	})
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if !atOnce { // also when the guards could not be asked
		return p.offer(found.fix.title, file, found.fix.changes, warnings...)
	}
	_, err = p.Reviews.Apply(ctx, review.Change(p.titled(found.fix.title), file, found.fix.changes))
	return "", err
}

// holdsItsFix reports whether the fix changes only the finding's own lines.
func (f finding) holdsItsFix(text workspace.Text) bool {
	own, changed := text.Span(f.start, f.end), linesOf(text, f.fix.changes)
	return own.First <= changed.First && changed.End <= own.End
}

// guarded reports whether a guard withholds or rewrites some lines: as they are
// loaded now, or as they were in a request of the plugin's.
func (p *process) guarded(ctx context.Context, g *host.Generation, file *workspace.File, lines workspace.LineSpan) bool {
	excerpt, err := file.Load(ctx, g, extension.PurposeEdit, lines)
	return err != nil || excerpt.Shown != excerpt.Original || p.rewritten.holdsAny(excerpt.Original)
}
