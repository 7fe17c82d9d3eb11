package services

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Limits on one plugin's diagnostics.
const (
	maxDiagnostics = 200 // in one file
	maxMarkedFiles = 200
	maxFixBytes    = 64 << 10 // of the new text of one fix
)

// finding is a diagnostic, with the offsets of one text.
type finding struct {
	start, end        int
	severity, message string
	fix               *fix
}

type fix struct {
	id, title string
	changes   []workspace.Change
}

// Publish replaces a plugin's diagnostics for one file.
func (p *process) Publish(ctx context.Context, order uint64, params extension.DiagnosticsPublishParams) (extension.Accepted, error) {
	var refused extension.Accepted
	if len(params.Items) > maxDiagnostics {
		return refused, invalid("%d diagnostics are too many: the limit is %d for one file", len(params.Items), maxDiagnostics)
	}
	u, err := parseURI(params.URI)
	if err != nil {
		return refused, err
	}
	if len(params.Items) == 0 { // The file may be gone, or withheld by now.
		if err := p.Workspace.Check(ctx, u, p.originOf(u)); err != nil && !p.Diagnostics.has(p, u) {
			return refused, err
		}
		doc := cmp.Or(p.Workspace.BufferOf(u), &workspace.Document{URI: u})
		return extension.Accepted{Accepted: true}, p.Diagnostics.replace(u, &marks{owner: p, order: order, doc: doc})
	}
	file, err := p.Workspace.Admit(ctx, u, p.originOf(u))
	if err != nil {
		return refused, err
	}
	read, err := p.versions.find(file, params.Version)
	if err != nil {
		return refused, err
	}
	fresh, edits := &marks{owner: p, order: order, doc: read}, 0
	for i, item := range params.Items {
		if item.Fix != nil {
			edits += len(item.Fix.Edits)
		}
		if edits > maxEdits {
			return refused, invalid("a call may have at most %d edits", maxEdits)
		}
		found, err := findingOf(read.Text, item)
		if err != nil {
			return refused, invalid("items[%d]: %v", i, err)
		}
		fresh.findings = append(fresh.findings, found)
	}
	if !p.HasEditor {
		return refused, nil
	}
	fresh.follow(file.Document)
	return extension.Accepted{Accepted: true}, p.Diagnostics.replace(u, fresh)
}

func findingOf(text workspace.Text, d extension.Diagnostic) (f finding, err error) {
	f.severity = cmp.Or(d.Severity, extension.SeverityInfo)
	f.message = display.Clip(strings.TrimSpace(display.Plain(redact.Text(d.Message))), display.MaxMessage)
	switch {
	case f.severity != extension.SeverityError && f.severity != extension.SeverityWarn && f.severity != extension.SeverityInfo:
		return f, fmt.Errorf("the severity %.40q is not error, warn or info", d.Severity)
	case f.message == "":
		return f, errors.New("it needs a message")
	}
	f.start, f.end, err = offsetsOf(text, d.Range)
	if err != nil || d.Fix == nil {
		return f, err
	}
	f.fix, err = fixOf(text, *d.Fix)
	return f, err
}

// fixOf returns nil for a fix that changes nothing.
func fixOf(text workspace.Text, given extension.Fix) (*fix, error) {
	title, size := cleanTitle(given.Title), 0
	for _, edit := range given.Edits {
		size += len(edit.NewText)
	}
	switch {
	case title == "":
		return nil, errors.New("its fix needs a title")
	case size > maxFixBytes:
		return nil, fmt.Errorf("its fix has more than %d KiB of new text", maxFixBytes>>10)
	}
	changes, err := changesOf(text, given.Edits)
	if len(changes) == 0 {
		return nil, err
	}
	return &fix{title: title, changes: changes}, nil
}
