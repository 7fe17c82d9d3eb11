package bridge

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/bridge/lsp"
	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// documents keeps the workspace in step with the editor's documents and folders.
type documents struct{ session }

// exactText is a JSON string that keeps its invalid bytes. Replacing them, as
// decoders do, would shift the UTF-8 columns of the rest of their line.
type exactText string

func (t *exactText) UnmarshalJSON(data []byte) error {
	if len(data) < 2 || data[0] != '"' {
		return errors.New("text is not a string")
	}
	out := make([]byte, 0, len(data))
	unquote := func(quoted []byte) { out, _ = jsontext.AppendUnquote(out, quoted) } // A lone surrogate becomes U+FFFD.
	if utf8.Valid(data) {
		unquote(data)
	} else {
		run := []byte{'"'}
		for rest := data[1:]; len(rest) > 0; {
			r, size := utf8.DecodeRune(rest)
			if r == utf8.RuneError && size == 1 {
				unquote(append(run, '"'))
				out, run = append(out, rest[0]), run[:1]
			} else {
				run = append(run, rest[:size]...)
			}
			rest = rest[size:]
		}
		unquote(run)
	}
	*t = exactText(out)
	return nil
}

type documentID struct {
	URI uri.URI `json:"uri"`
}

type documentParams struct {
	TextDocument documentID `json:"textDocument"`
}

type didOpenParams struct {
	TextDocument struct {
		URI        uri.URI   `json:"uri"`
		LanguageID string    `json:"languageId"`
		Version    int32     `json:"version"`
		Text       exactText `json:"text"`
	} `json:"textDocument"`
}

func (d documents) didOpen(p didOpenParams) {
	if doc := p.TextDocument; doc.URI != "" {
		text := string(doc.Text)
		d.app.NextEdits.Forget(doc.URI)
		d.presenter.Opened(doc.URI, text, func() { d.app.Workspace.Open(doc.URI, doc.LanguageID, doc.Version, text) })
	}
}

// didChange must not take a change with a bad range for a replacement of the whole document.
func (d documents) didChange(raw []byte) error {
	var p struct {
		TextDocument struct {
			URI     uri.URI `json:"uri"`
			Version int32   `json:"version"`
		} `json:"textDocument"`
		ContentChanges []struct {
			Range *struct {
				Start *workspace.Position `json:"start"`
				End   *workspace.Position `json:"end"`
			} `json:"range"`
			Text *exactText `json:"text"`
		} `json:"contentChanges"`
	}
	err := jsonx.Unmarshal(raw, &p)
	edits := make([]workspace.Edit, len(p.ContentChanges))
	for i, change := range p.ContentChanges {
		r := change.Range
		if change.Text == nil || r != nil && (r.Start == nil || r.End == nil) {
			err = errors.Join(err, errors.New("a change lacks its text or an end of its range"))
			break
		}
		edits[i].Text = string(*change.Text)
		if r != nil {
			edits[i].Range = &workspace.Range{Start: *r.Start, End: *r.End}
		}
	}
	if err != nil {
		_ = applied(raw, func(p documentParams) { d.app.Workspace.LoseChange(p.TextDocument.URI) })
		return err
	}
	before := d.app.Workspace.Document(p.TextDocument.URI)
	if err := d.app.Workspace.Change(p.TextDocument.URI, p.TextDocument.Version, edits); err != nil {
		return err
	}
	d.app.NextEdits.Changed(before, d.app.Workspace.Document(p.TextDocument.URI))
	return nil
}

func (d documents) didSave(p documentParams) {
	if u := p.TextDocument.URI; u != "" {
		d.app.Workspace.Report(u, extension.ChangeSaved)
	}
}

func (d documents) didClose(p documentParams) {
	d.app.Workspace.Close(p.TextDocument.URI)
	d.app.NextEdits.Forget(p.TextDocument.URI)
	d.presenter.Closed(p.TextDocument.URI)
}

type watchedFilesParams struct {
	Changes []struct {
		URI  uri.URI `json:"uri"`
		Type int     `json:"type"`
	} `json:"changes"`
}

func (d documents) didChangeWatchedFiles(p watchedFilesParams) {
	for _, event := range p.Changes {
		change := extension.ChangeChanged
		switch event.Type {
		case lsp.FileCreated:
			change = extension.ChangeCreated
		case lsp.FileDeleted:
			change = extension.ChangeDeleted
		}
		if !strings.Contains(string(event.URI), "/.git/") {
			d.app.Workspace.Report(event.URI, change)
		}
	}
}

type foldersParams struct {
	Event struct {
		Added   jsonx.Table[[]folder] `json:"added"`
		Removed jsonx.Table[[]folder] `json:"removed"`
	} `json:"event"`
}

func (d documents) didChangeFolders(p foldersParams) {
	for _, f := range p.Event.Removed.V {
		d.app.Workspace.RemoveRoot(workspace.PathOf(f.URI))
	}
	for _, f := range p.Event.Added.V {
		d.app.Workspace.AddRoot(workspace.PathOf(f.URI))
	}
}
