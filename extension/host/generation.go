package host

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
)

// optionalWait is how long after its launch an optional sidecar holds requests.
const optionalWait = 5 * time.Second

// Generation is the set of plugins that one load found.
type Generation struct {
	host     *Host
	number   uint64
	sidecars []*sidecar  // in chain order
	shown    atomic.Bool // its surfaces are the ones on screen
	routes   atomic.Pointer[routes]
	stopped  sync.Once
	letGo    func() // of its plugins' files

	mu     sync.Mutex          // serialises changes to any sidecar's state
	owners map[string]*sidecar // by slot

	prompt struct {
		lock  chan struct{} // a channel, so that waiting for it can be cancelled
		built bool
		text  string
	}
}

// routes is an immutable view of who listens where. A sidecar that is down
// keeps its place, so that a required one can't be passed by.
type routes struct {
	chains       map[string][]interceptor // by point
	owners       map[string]interceptor   // by slot
	fileWatchers []*sidecar               // the chain of ResourcesChanged, whose links remember files
	changed      chan struct{}            // closed when a newer view exists
}

// newGeneration returns a generation that has one user, the host.
func (h *Host) newGeneration(plugins []*plugin.Plugin) *Generation {
	g := &Generation{host: h, owners: map[string]*sidecar{}, letGo: func() {}}
	if h.opts.Hold != nil {
		g.letGo = h.opts.Hold(plugins)
	}
	g.prompt.lock = make(chan struct{}, 1)
	for _, p := range plugins {
		g.sidecars = append(g.sidecars, newSidecar(g, p))
	}
	slices.SortStableFunc(g.sidecars, func(a, b *sidecar) int {
		return cmp.Or(cmp.Compare(a.priority(), b.priority()), cmp.Compare(a.name, b.name))
	})
	g.linkHooks()
	g.route()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.generations++
	g.number = h.generations
	h.live[g] = 1
	return g
}

// Number identifies g, for a cache that must not keep an old generation in memory.
func (g *Generation) Number() uint64 { return g.number }

func (g *Generation) start() {
	for _, s := range g.sidecars {
		s.start()
	}
}

func (g *Generation) stop(reason string) {
	g.stopped.Do(func() {
		var all sync.WaitGroup
		for _, s := range g.sidecars {
			all.Go(func() { s.stop(reason) })
		}
		all.Wait()
		g.letGo()
	})
}

// route publishes a new view. The caller holds g.mu, or is the only user of g.
func (g *Generation) route() {
	next := &routes{chains: map[string][]interceptor{}, owners: map[string]interceptor{}, changed: make(chan struct{})}
	for _, s := range g.sidecars {
		if s.hooks != nil {
			s.hooks.join(next.chains)
		}
		for _, point := range s.snapshot().offer.points {
			next.chains[point] = append(next.chains[point], s)
			if point == extension.PointResourcesChanged {
				next.fileWatchers = append(next.fileWatchers, s)
			}
		}
	}
	for slot, s := range g.owners {
		next.owners[slot] = s
	}
	if old := g.routes.Swap(next); old != nil {
		close(old.changed)
	}
}

// claim makes s the owner of slots, or of none if another has one of them.
func (g *Generation) claim(s *sidecar, slots []string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, slot := range slots {
		if owner := g.owners[slot]; owner != nil && owner != s {
			return fmt.Errorf("%s and %s both claim the slot %s; disable one of them", owner.name, s.name, slot)
		}
	}
	for _, slot := range slots {
		g.owners[slot] = s
	}
	return nil
}

func (g *Generation) find(name string) *sidecar {
	for _, s := range g.sidecars {
		if s.name == name {
			return s
		}
	}
	return nil
}

// Ready waits for sidecars that are starting, and fails if a required one is
// down. No text may go to a model until it has returned nil.
func (g *Generation) Ready(ctx context.Context) error {
	for {
		if err := g.await(ctx, waitForRequired); err != nil {
			return err
		}
		if g.requiredNotRunning() == nil {
			return nil
		}
		if err := g.requiredDown(); err != nil {
			return err
		}
	}
}

// waitPolicy says which starting sidecars are waited for beyond [optionalWait].
type waitPolicy int

const (
	waitBriefly     waitPolicy = iota // none
	waitForRequired                   // required ones, unless one is down: then nothing is waited for
	waitForAll
)

func (g *Generation) await(ctx context.Context, policy waitPolicy) error {
	for _, s := range g.sidecars {
		for {
			changed, now := g.routes.Load().changed, s.snapshot()
			if !now.launching || policy == waitForRequired && g.requiredDown() != nil {
				break
			}
			var limit <-chan time.Time
			if policy == waitBriefly || policy == waitForRequired && !s.required() {
				left := optionalWait - time.Since(now.launched)
				if left <= 0 {
					break
				}
				limit = time.After(left)
			}
			select {
			case <-changed:
			case <-limit:
			case <-ctx.Done():
				return ctx.Err()
			case <-g.host.ctx.Done():
				return errClosed
			}
		}
	}
	return nil
}

// Settle waits for starting sidecars, each until [optionalWait] after its launch.
func (g *Generation) Settle(ctx context.Context) error { return g.await(ctx, waitBriefly) }

// SystemPrompt returns the prompt as system_prompt.build left it. The point
// fires once for each generation.
func (g *Generation) SystemPrompt(ctx context.Context) (string, error) {
	select {
	case g.prompt.lock <- struct{}{}:
		defer func() { <-g.prompt.lock }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if !g.prompt.built {
		payload := extension.SystemPromptPayload{Prompt: g.host.opts.SystemPrompt, WorkspaceRoot: g.host.opts.WorkspaceRoot}
		if _, err := systemPromptBuild.Fire(ctx, g, &payload); err != nil {
			return "", err
		}
		g.prompt.built, g.prompt.text = true, payload.Prompt
	}
	return g.prompt.text, nil
}

// Plugins lists the generation's plugins in chain order.
func (g *Generation) Plugins() []PluginStatus {
	list := make([]PluginStatus, len(g.sidecars))
	for i, s := range g.sidecars {
		list[i] = s.status()
	}
	return list
}
