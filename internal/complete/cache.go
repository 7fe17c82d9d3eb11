package complete

import (
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
)

const (
	maxEntries  = 32
	anchorBytes = 1 << 10 // on each side, that must be as they were
)

// cache keeps recent suggestions, so that typing through one costs no call.
type cache struct {
	mu sync.Mutex
	// The entries hold only under these plugins and settings.
	gen     uint64
	cfg     *config.Config
	entries []entry
}

type entry struct {
	uri           uri.URI
	offset        int
	before, after string
	text          string
}

func (c *cache) add(r Request, g *host.Generation, cfg *config.Config, text string) {
	e := entry{r.Doc.URI, r.Offset, strings.Clone(r.Doc.Slice(max(0, r.Offset-anchorBytes), r.Offset)), strings.Clone(textAfter(r)), text}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.gen != g.Number() || c.cfg != cfg {
		c.gen, c.cfg, c.entries = g.Number(), cfg, nil
	}
	if len(c.entries) == maxEntries {
		c.entries = slices.Delete(c.entries, 0, 1)
	}
	c.entries = append(c.entries, e)
}

func textAfter(r Request) string {
	return r.Doc.Slice(r.Offset, min(r.Doc.Len(), r.Offset+anchorBytes))
}

// find returns what is left of a suggestion that the user has typed the start of.
func (c *cache) find(r Request, g *host.Generation, cfg *config.Config) (string, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.gen != g.Number() || c.cfg != cfg {
		return "", false
	}
	for _, e := range slices.Backward(c.entries) {
		typed := r.Offset - e.offset
		// That there was nothing to suggest is remembered only until the user asks.
		open := typed >= 0 && typed < len(e.text) || typed == 0 && !r.Invoked
		if open && e.uri == r.Doc.URI && r.Doc.Slice(e.offset, r.Offset) == e.text[:typed] &&
			r.Doc.Slice(e.offset-len(e.before), e.offset) == e.before && textAfter(r) == e.after {
			return e.text[typed:], true
		}
	}
	return "", false
}
