// Package host runs sidecars: it starts and supervises their processes, passes
// payloads down their chain, relays their model streams and collects their UI.
//
// A [Host] has one current [Generation], the set of plugins as one load found
// them. A generation has a sidecar for each plugin, and a sidecar has a run for
// each time its process was started.
//
// It is part of reasonix-ls and not for outside use.
package host

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/hook"
)

// Options configures a [Host].
type Options struct {
	Log           *zap.Logger
	Frontend      Frontend
	WorkspaceRoot string
	// SystemPrompt is the prompt that system_prompt.build starts from.
	SystemPrompt string
	// Required, if set, lists the plugins that the settings require. It must not wait.
	Required func() []string
	// Services, if set, returns the service for one process, which lives until alive ends.
	Services func(alive context.Context, p *plugin.Plugin) Service
	// Hooks runs the plugins' command hooks. Without it none runs.
	Hooks *hook.Machine
	// Agreed reports whether the user has agreed, since its install, to a plugin's hooks and MCP servers.
	Agreed func(*plugin.Plugin) bool
	// Hold, if set, keeps the files of a generation's plugins in place until it has stopped.
	Hold func([]*plugin.Plugin) (release func())
}

// Host owns every sidecar of one server.
type Host struct {
	opts   Options
	ctx    context.Context // ends when the host closes
	cancel context.CancelFunc
	tasks  sync.WaitGroup
	ui     *hub
	files  *files

	reloading sync.Mutex // one reload at a time

	mu          sync.Mutex
	current     *Generation
	live        map[*Generation]int // not yet stopped, with the count of their users
	generations uint64
}

// Start launches the plugins' sidecars and returns without waiting for them.
func Start(opts Options, plugins []*plugin.Plugin) *Host {
	h := &Host{opts: opts, live: map[*Generation]int{}}
	h.ctx, h.cancel = context.WithCancel(context.Background())
	h.ui, h.files = newHub(h), newFiles(h)
	g := h.newGeneration(plugins)
	h.current = g
	g.shown.Store(true)
	g.start()
	h.tasks.Go(func() {
		if g.Ready(h.ctx) == nil {
			_, _ = g.SystemPrompt(h.ctx) // A failure is reported to the turn that needs it.
		}
	})
	return h
}

// Acquire returns the current generation, which keeps running, through any
// reload, until [Generation.Release] is called.
func (h *Host) Acquire() *Generation {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.live[h.current]++
	return h.current
}

// Release ends one use of g. A replaced generation stops with its last use.
func (g *Generation) Release() {
	h := g.host
	h.mu.Lock()
	defer h.mu.Unlock()
	h.live[g]--
	if h.live[g] == 0 && h.ctx.Err() == nil {
		h.tasks.Go(func() {
			g.stop("reload")
			h.mu.Lock()
			defer h.mu.Unlock()
			delete(h.live, g)
		})
	}
}

// Current returns the current generation, for a look at its state.
func (h *Host) Current() *Generation {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.current
}

// Reload starts a new generation and makes it current once its sidecars are up.
// If that would lose a sidecar that is running now, nothing changes.
func (h *Host) Reload(ctx context.Context, plugins []*plugin.Plugin) error {
	h.reloading.Lock()
	defer h.reloading.Unlock()
	old, next := h.Current(), h.newGeneration(plugins)
	next.start()
	if err := next.canReplace(ctx, old); err != nil {
		next.Release()
		return fmt.Errorf("nothing was reloaded: %w", err)
	}
	h.mu.Lock()
	h.current = next
	h.mu.Unlock()
	h.ui.switchTo(old, next)
	h.files.replay()
	old.Release()
	return nil
}

func (g *Generation) canReplace(ctx context.Context, old *Generation) error {
	if err := g.await(ctx, waitForAll); err != nil {
		return err
	}
	for _, s := range g.sidecars {
		before, now := old.find(s.name), s.snapshot()
		if now.err != nil && before != nil && before.snapshot().run != nil {
			return fmt.Errorf("plugin %s keeps its old process, since the new one failed: %w", s.name, now.err)
		}
	}
	if g.requiredDown() != nil {
		return nil // It takes over all the same, and refuses model requests.
	}
	_, err := g.SystemPrompt(ctx)
	return err
}

// Close stops every sidecar and waits until their processes are gone.
func (h *Host) Close() {
	h.mu.Lock()
	h.cancel()
	for g := range h.live {
		h.tasks.Go(func() { g.stop("exit") })
	}
	h.mu.Unlock()
	if h.opts.Hooks != nil {
		h.opts.Hooks.Close()
	}
	h.tasks.Wait()
}

var errClosed = errors.New("the server is shutting down")

// background runs work on a goroutine that Close waits for. It reports false,
// and does nothing, once the host is closing.
func (h *Host) background(work func()) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.ctx.Err() != nil {
		return false
	}
	h.tasks.Go(work)
	return true
}
