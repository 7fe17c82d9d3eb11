package editor

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
)

// AllFeatures is what a current rich client lists in [Options.Features].
var AllFeatures = []string{"files", "diagnostics", "symbols"}

// feature returns the editor's own answer to a feature's request, or nil if it offers none.
func (e *Editor) feature(method string) Handler {
	switch name, _ := strings.CutPrefix(method, "reasonix/"); {
	case !slices.Contains(e.opts.Features, name):
		return nil
	case name == "files":
		return e.Files
	}
	return func(json.RawMessage) (any, error) { return Object{"items": []Object{}}, nil }
}

// Files is the editor's own [Handler] for reasonix/files, for a replacement to call.
func (e *Editor) Files(params json.RawMessage) (any, error) {
	var p struct {
		Do   string
		URIs []string
	}
	err := json.Unmarshal(params, &p)
	act := map[string]func(*Buffer) error{"load": func(*Buffer) error { return nil }, "save": (*Buffer).save, "reload": (*Buffer).reload}[p.Do]
	if err != nil || act == nil {
		e.fault("reasonix/files has no usable params: %s", params)
		return nil, &Error{InvalidParams, "do is load, save or reload"}
	}
	e.docMu.Lock()
	defer e.docMu.Unlock()
	failed := []Object{}
	for _, uri := range p.URIs {
		b, err := e.buffers[key(uri)], error(nil)
		if p.Do == "load" {
			b, err = e.load(uri)
		}
		if b != nil {
			err = act(b)
		}
		if err != nil {
			failed = append(failed, Object{"uri": uri, "why": err.Error()})
		}
	}
	return Object{"failed": failed}, nil
}

func (b *Buffer) save() error {
	file, err := diskPath(b.URI)
	if err == nil {
		err = os.WriteFile(file, []byte(b.text), 0o600)
	}
	if err == nil {
		b.saved = b.text
		b.e.Notify("textDocument/didSave", Object{"textDocument": b.ID()})
	}
	return err
}

func (b *Buffer) reload() error {
	if b.text != b.saved {
		return errors.New("it has unsaved text")
	}
	text, err := b.e.readFile(b.URI)
	if err == nil && text != b.text {
		b.text, b.saved = text, text
		b.announce([]Object{{"text": text}})
	}
	return err
}

// Diagnose stands in for the editor's other language servers. check is given
// each open document that reasonix/diagnostics asks about, and returns its items
// without their uri.
func (e *Editor) Diagnose(check func(b *Buffer) []Object) {
	e.Handle("reasonix/diagnostics", func(params json.RawMessage) (any, error) {
		var p struct{ URIs []string }
		err := json.Unmarshal(params, &p)
		items := []Object{}
		for _, b := range e.openBuffers() {
			if len(p.URIs) > 0 && !slices.ContainsFunc(p.URIs, func(u string) bool { return key(u) == key(b.URI) }) {
				continue
			}
			for _, item := range check(b) {
				item["uri"], items = b.URI, append(items, item)
			}
		}
		return Object{"items": items}, err
	})
}

func (e *Editor) openBuffers() (buffers []*Buffer) {
	e.docMu.Lock()
	defer e.docMu.Unlock()
	for _, b := range e.buffers {
		buffers = append(buffers, b)
	}
	slices.SortFunc(buffers, func(a, b *Buffer) int { return strings.Compare(a.URI, b.URI) })
	return buffers
}

// SymbolQuery is the params of reasonix/symbols.
type SymbolQuery struct {
	Kind, URI, Query string
	Position         Position
}

// Symbols makes find answer reasonix/symbols with its items.
func (e *Editor) Symbols(find func(SymbolQuery) []Object) {
	e.Handle("reasonix/symbols", func(params json.RawMessage) (any, error) {
		var query SymbolQuery
		if err := json.Unmarshal(params, &query); err != nil {
			return nil, err
		}
		return Object{"items": append([]Object{}, find(query)...)}, nil
	})
}
