package complete

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"unicode"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	recentFiles  = 8        // that are looked at
	scannedBytes = 64 << 10 // of each, around its last change
	pieceBytes   = 2 << 10
	maxPieces    = 3
	queryBytes   = 2 << 10 // before the cursor, whose words a piece should share
	repickBytes  = 256     // of movement, after which the pieces are chosen again
)

// neighbours remembers which pieces of other files were chosen. They change
// seldom, since they come first in the prompt.
type neighbours struct {
	mu     sync.Mutex
	key    []docKey // the document and the place in it, then each candidate
	pieces []piece
}

type docKey struct {
	uri           uri.URI
	version, size int
}

type piece struct {
	uri   uri.URI
	span  workspace.LineSpan
	score int
}

// contextFor loads the most relevant pieces of recently used files of the same
// workspace folder. A piece that is withheld is left out.
func (e *Engine) contextFor(ctx context.Context, g *host.Generation, w *window) (messages []extension.Message) {
	for _, p := range e.choose(ctx, w) {
		doc := e.Workspace.Document(p.uri)
		if doc == nil {
			continue
		}
		file, err := e.Workspace.AdmitAs(ctx, p.uri, doc, workspace.ByServer)
		if err != nil {
			continue
		}
		if excerpt, err := file.Load(ctx, g, extension.PurposeCompletion, p.span); err == nil && strings.TrimSpace(excerpt.Shown) != "" {
			messages = append(messages, contextMessage(file.Name, workspace.LF(redact.Head(excerpt.Shown, 2*pieceBytes))))
		}
	}
	return messages
}

func (e *Engine) choose(ctx context.Context, w *window) []piece {
	key := []docKey{{w.file.URI, w.step, len(w.prefix) / repickBytes}}
	var candidates []*workspace.Document
	for _, doc := range e.Workspace.Recent() {
		if len(candidates) == recentFiles {
			break
		}
		if root, _ := e.Workspace.RootOf(doc.URI); doc.URI != w.file.URI && root != "" && !doc.OutOfSync && (root == w.file.Root || w.file.Root == "") {
			candidates, key = append(candidates, doc), append(key, docKey{doc.URI, int(doc.Version), doc.Len()})
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	n := &e.neighbours
	n.mu.Lock()
	pieces, same := n.pieces, slices.Equal(n.key, key)
	n.mu.Unlock()
	if same {
		return pieces
	}
	pieces = nil
	query := wordsOf(clipStart(w.prefix, queryBytes) + " " + clipEnd(w.suffix, queryBytes/4))
	for _, doc := range candidates {
		if p, ok := bestPiece(doc, query); ok && e.Workspace.Check(ctx, doc.URI, workspace.ByServer) == nil {
			pieces = append(pieces, p)
		}
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(b.score, a.score) })
	pieces = pieces[:min(len(pieces), maxPieces)]
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Compare(a.uri, b.uri) })
	if ctx.Err() == nil {
		n.mu.Lock()
		n.key, n.pieces = key, pieces
		n.mu.Unlock()
	}
	return pieces
}

// bestPiece returns the run of whole lines that shares most words with the query.
func bestPiece(doc *workspace.Document, query map[string]bool) (best piece, found bool) {
	start := max(0, doc.LastChange()-scannedBytes/2) / pieceBytes * pieceBytes
	for at, end := start, min(doc.Len(), start+scannedBytes); at < end; at += pieceBytes {
		span := workspace.LineSpan{First: doc.LineAt(at), End: doc.LineAt(min(doc.Len(), at+pieceBytes))}
		if at+pieceBytes >= doc.Len() {
			span.End++
		}
		if size := doc.LineStart(span.End) - doc.LineStart(span.First); size == 0 || size > 2*pieceBytes {
			continue // Minified text teaches a model nothing.
		}
		shared := map[string]bool{}
		for word := range strings.FieldsFuncSeq(doc.Lines(span.First, span.End), notInWord) {
			if query[word] {
				shared[word] = true
			}
		}
		if !found || len(shared) > best.score {
			best, found = piece{doc.URI, span, len(shared)}, true
		}
	}
	return best, found
}

func notInWord(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func wordsOf(text string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(text, notInWord) {
		if len(word) > 2 {
			words[word] = true
		}
	}
	return words
}
