package editor

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"go.lsp.dev/uri"
)

// Buffer is an open document.
type Buffer struct {
	URI string // as it was opened

	e       *Editor
	text    string
	saved   string // the text as it was opened or last saved
	version int
}

// URI is the file URI of an absolute path.
func URI(path string) string { return string(uri.File(path)) }

// key gives all the spellings of a URI one form.
func key(u string) string {
	if parsed, err := uri.Parse(u); err == nil {
		return string(parsed)
	}
	return u
}

func diskPath(u string) (string, error) {
	parsed, err := uri.Parse(u)
	if err != nil || !parsed.IsFile() {
		return "", fmt.Errorf("%s is not a file", u)
	}
	return filepath.FromSlash(parsed.FsPath()), nil
}

// Open opens a document with that text, whatever is on disk.
func (e *Editor) Open(uri, text string) *Buffer {
	e.docMu.Lock()
	defer e.docMu.Unlock()
	return e.open(uri, text)
}

// OpenFile returns the buffer of the file at an absolute path, opening it from
// disk if need be.
func (e *Editor) OpenFile(path string) *Buffer {
	e.t.Helper()
	e.docMu.Lock()
	b, err := e.load(URI(path))
	e.docMu.Unlock()
	e.check(err)
	return b
}

// Buffer returns an open document, or nil.
func (e *Editor) Buffer(uri string) *Buffer {
	e.docMu.Lock()
	defer e.docMu.Unlock()
	return e.buffers[key(uri)]
}

func (e *Editor) open(uri, text string) *Buffer {
	b := &Buffer{URI: uri, e: e, text: text, saved: text, version: 1}
	e.buffers[key(uri)] = b
	languages := map[string]string{".go": "go", ".md": "markdown", ".py": "python", ".js": "javascript"}
	e.Notify("textDocument/didOpen", Object{"textDocument": Object{
		"uri": uri, "languageId": cmp.Or(languages[path.Ext(uri)], "plaintext"), "version": b.version, "text": text,
	}})
	return b
}

func (e *Editor) load(uri string) (*Buffer, error) {
	if b := e.buffers[key(uri)]; b != nil {
		return b, nil
	}
	text, err := e.readFile(uri)
	if err != nil {
		return nil, err
	}
	return e.open(uri, text), nil
}

func (e *Editor) readFile(uri string) (string, error) {
	file, err := diskPath(uri)
	if err != nil {
		return "", err
	}
	data, err := os.ReadFile(file)
	if e.opts.Decode != nil {
		return e.opts.Decode(string(data)), err
	}
	return string(data), err
}

// Text is what the buffer holds now.
func (b *Buffer) Text() string {
	b.e.docMu.Lock()
	defer b.e.docMu.Unlock()
	return b.text
}

// Version is the version that the server was last told.
func (b *Buffer) Version() int {
	b.e.docMu.Lock()
	defer b.e.docMu.Unlock()
	return b.version
}

// ID is the buffer's TextDocumentIdentifier.
func (b *Buffer) ID() Object { return Object{"uri": b.URI} }

// Find returns the range of the first occurrence of text.
func (b *Buffer) Find(text string) Range {
	b.e.t.Helper()
	before, _, found := strings.Cut(b.Text(), text)
	if !found {
		b.e.fail("%s holds no %q:\n%s", b.URI, text, before)
	}
	encoding := b.e.Encoding()
	return Range{end(before, encoding), end(before+text, encoding)}
}

// Replace types text over the first occurrence of old.
func (b *Buffer) Replace(old, text string) {
	b.e.t.Helper()
	b.Edit(b.Find(old), text)
}

// Append types text at the end.
func (b *Buffer) Append(text string) {
	b.e.docMu.Lock()
	defer b.e.docMu.Unlock()
	at := end(b.text, b.e.encoding)
	b.change(TextEdit{Range{at, at}, text})
}

// Edit types text over r. The server is sent r as it is, even out of bounds.
func (b *Buffer) Edit(r Range, text string) {
	b.e.docMu.Lock()
	defer b.e.docMu.Unlock()
	b.change(TextEdit{r, text})
}

// SetText replaces the whole text, in a change with no range.
func (b *Buffer) SetText(text string) {
	b.e.docMu.Lock()
	defer b.e.docMu.Unlock()
	b.text = text
	b.announce([]Object{{"text": text}})
}

// RawChange sends one content change, byte for byte, under the next version.
// The buffer's own text stays as it was.
func (b *Buffer) RawChange(change string) {
	b.e.docMu.Lock()
	defer b.e.docMu.Unlock()
	b.version++
	b.e.Frame(fmt.Sprintf(`{"jsonrpc":"2.0","method":"textDocument/didChange","params":`+
		`{"textDocument":{"uri":%s,"version":%d},"contentChanges":[%s]}}`, encode(b.URI), b.version, change))
}

// change applies edits one after another, and announces them as one version.
func (b *Buffer) change(edits ...TextEdit) {
	changes := make([]Object, len(edits))
	for i, edit := range edits {
		from, to := offset(b.text, edit.Range.Start, b.e.encoding), offset(b.text, edit.Range.End, b.e.encoding)
		b.text = b.text[:from] + edit.NewText + b.text[to:]
		changes[i] = Object{"range": edit.Range, "text": edit.NewText}
	}
	b.announce(changes)
}

func (b *Buffer) announce(changes []Object) {
	b.version++
	b.e.Notify("textDocument/didChange", Object{
		"textDocument": Object{"uri": b.URI, "version": b.version}, "contentChanges": changes,
	})
}

// Save writes the buffer to disk.
func (b *Buffer) Save() {
	b.e.t.Helper()
	b.e.docMu.Lock()
	err := b.save()
	b.e.docMu.Unlock()
	b.e.check(err)
}

// Close closes the buffer without saving it.
func (b *Buffer) Close() {
	b.e.docMu.Lock()
	defer b.e.docMu.Unlock()
	delete(b.e.buffers, key(b.URI))
	b.e.Notify("textDocument/didClose", Object{"textDocument": b.ID()})
}
