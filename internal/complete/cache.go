package complete

import (
	"slices"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
)

const maxEntries = 32

// cache keeps recent suggestions, so that typing through one costs no call.
type cache struct {
	mu sync.Mutex
	// The entries hold only under these plugins and settings.
	gen     uint64
	cfg     *config.Config
	entries []entry
}

type entry struct {
	anchor
	text string
}

func (c *cache) add(e entry, g *host.Generation, cfg *config.Config) {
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

// find returns what is left of a suggestion that the user has typed the start of.
func (c *cache) find(r Request, g *host.Generation, cfg *config.Config) (string, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.gen != g.Number() || c.cfg != cfg {
		return "", false
	}
	for _, e := range slices.Backward(c.entries) {
		t, ok := e.typingAt(r)
		if !ok {
			continue
		}
		// That there was nothing to suggest is remembered only until the user asks.
		rest, ok := t.rest(e.text)
		if rest != "" || !r.Invoked && (ok || t.typed == "") {
			return rest, true
		}
	}
	return "", false
}
