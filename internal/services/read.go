package services

import (
	"context"
	"fmt"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/git"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const maxDocumentBytes = 4 << 20

// Read gives a document as the user sees it.
func (p *process) Read(ctx context.Context, params extension.DocumentReadParams) (extension.Document, error) {
	file, err := p.admit(ctx, params.URI)
	if err != nil {
		return extension.Document{}, err
	}
	if file.Len() > maxDocumentBytes {
		return extension.Document{}, fmt.Errorf("%s is larger than the %d MiB that a plugin may read", file.Name, maxDocumentBytes>>20)
	}
	if err := file.CheckSync(file.Name); err != nil {
		return extension.Document{}, err
	}
	doc := extension.Document{Text: file.String(), Version: p.versions.give(file.Document), LanguageID: file.LanguageID}
	if params.Changes {
		for _, hunk := range workspace.DiffLines(endedLines(p.baseline(ctx, file)), endedLines(doc.Text)) {
			doc.Changes = append(doc.Changes, rangeOf(file.Text, file.LineStart(hunk.ReplStart), file.LineStart(hunk.ReplEnd), workspace.UTF16))
		}
	}
	return doc, nil
}

// endedLines splits a text as editors show it: a byte order mark and a last line ending make no difference.
func endedLines(text string) []string {
	if text = bom.Trim(text); text != "" && !workspace.EndsLine(text) {
		text += "\n"
	}
	return workspace.SplitLines(text)
}

// baseline is the text that a file's changes are measured from: that of the last
// commit, or where git has none to give, that of the file as it was opened.
func (p *process) baseline(ctx context.Context, file *workspace.File) string {
	if path := workspace.PathOf(file.URI); path != "" && !p.Untrusted {
		if text, err := git.Committed(ctx, workspace.RealPath(path), maxDocumentBytes); err == nil {
			return text
		}
	}
	if opened, ok := p.Workspace.AsOpened(file.URI); ok {
		return opened.String()
	}
	return file.String()
}
