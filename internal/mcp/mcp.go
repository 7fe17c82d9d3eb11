// Package mcp runs MCP servers, as a source of tools and of prompts.
//
// It is part of reasonix-ls and not for outside use.
package mcp

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/consent"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// Values of [ui.MCPServer.State].
const (
	StateIdle       = "idle"
	StateStarting   = "starting"
	StateRunning    = "running"
	StateFailed     = "failed"
	StateDisabled   = "disabled"
	StateUnapproved = "unapproved"
)

// Service keeps a server for each entry and workspace folder that a chat turn has
// needed. Its exported fields are set before its first use.
type Service struct {
	Version   string
	Log       *zap.Logger
	Paths     config.Paths
	Config    *config.Store
	Consents  *consent.Service
	Untrusted bool // nothing starts
	// Changed says that the status may be different, and Warn shows a message.
	Changed func()
	Warn    func(text string)

	mu      sync.Mutex
	servers []*server         // in use or ready for use; a retired one stays until its last turn ends
	told    map[string]string // by folder, the latest message about its faulty entries
	closed  bool
	links   sync.WaitGroup
	open    sync.Map // each link that is not yet gone, to its server's name
}

// Begin returns the servers of a chat turn in root. It asks for the consents that
// are missing, starts what is not running, and waits for each up to its start-up limit.
func (s *Service) Begin(ctx context.Context, root string, plugins Plugins) *Set {
	entries := s.entries(root, plugins)
	if questions := s.questions(entries); len(questions) > 0 {
		s.Consents.AtTurn(ctx, questions...)
		entries = s.entries(root, plugins)
	}
	s.reportFaulty(root, entries)
	return s.ready(ctx, root, entries)
}

// reportFaulty shows, in one message and not again, the entries that can't be used.
// Those of config.toml are reported when it is read, and those of a copied plugin at its install.
func (s *Service) reportFaulty(root string, entries []entry) {
	var text string
	faulty := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
		return e.held != StateFailed || !e.asks() && (e.plugin == nil || !e.plugin.InPlace)
	})
	if len(faulty) > 0 {
		e := faulty[0]
		text = fmt.Sprintf("the MCP server %s from %s is not started: %s", display.Line(e.Name, display.MaxTitle), e.place(), e.why)
		if e.Name == projectFile {
			text = fmt.Sprintf("%s can't be used: %s", e.place(), e.why)
		}
	}
	if len(faulty) > 1 {
		text += fmt.Sprintf("; the status lists %d more", len(faulty)-1)
	}
	s.mu.Lock()
	if s.told == nil {
		s.told = map[string]string{}
	}
	fresh := text != "" && text != s.told[root]
	s.told[root] = text
	s.mu.Unlock()
	if fresh {
		s.Warn(display.Line(text, display.MaxMessage))
	}
}

func (s *Service) ready(ctx context.Context, root string, entries []entry) *Set {
	set := &Set{service: s, servers: s.take(root, entries)}
	var waits sync.WaitGroup
	for _, server := range set.servers {
		waits.Go(func() { server.prepare(ctx) })
	}
	waits.Wait()
	for _, server := range set.servers {
		set.catalogs = append(set.catalogs, server.current())
	}
	return set
}

// take returns the servers of the entries that may run, for one more turn.
func (s *Service) take(root string, entries []entry) (taken []*server) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.retire(outdated(root, entries))
	for _, e := range entries {
		if e.held != "" || s.closed {
			continue
		}
		server := s.find(e)
		if server == nil {
			server = newServer(s, e)
			s.servers = append(s.servers, server)
		}
		server.turns++
		taken = append(taken, server)
	}
	return taken
}

func (s *Service) find(e entry) *server {
	for _, server := range s.servers {
		if !server.retired && server.sameAs(e) {
			return server
		}
	}
	return nil
}

// outdated tells the servers of root that its entries no longer let run as they are.
func outdated(root string, entries []entry) func(*server) bool {
	return func(server *server) bool {
		return server.root == root && !slices.ContainsFunc(entries, func(e entry) bool { return e.held == "" && server.sameAs(e) })
	}
}

// retire takes servers out of use, and stops each retired one that no turn holds. The caller holds mu.
func (s *Service) retire(chosen func(*server) bool) {
	s.servers = slices.DeleteFunc(s.servers, func(server *server) bool {
		server.retired = server.retired || chosen(server)
		unused := server.retired && (server.turns == 0 || s.closed)
		if unused {
			server.stop()
		}
		return unused
	})
}

// Any reports whether a server is kept.
func (s *Service) Any() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.servers) > 0
}

// Prune stops the servers whose entry has gone or changed, or whose folder is none of roots.
func (s *Service) Prune(roots []string, plugins Plugins) {
	s.mu.Lock()
	defer s.mu.Unlock()
	roots = orNoFolder(roots)
	s.retire(func(server *server) bool { return !slices.Contains(roots, server.root) })
	for _, root := range roots {
		s.retire(outdated(root, s.entries(root, plugins)))
	}
}

func orNoFolder(roots []string) []string {
	if len(roots) == 0 {
		return []string{""}
	}
	return roots
}

// Restart stops every server, so that the next chat turn starts it afresh.
func (s *Service) Restart() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.retire(func(*server) bool { return true })
}

// Close stops every server, and waits for their processes.
func (s *Service) Close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.Restart()
	s.links.Wait()
}

// Status lists the servers of the folders. One that several folders share is listed once.
func (s *Service) Status(roots []string, plugins Plugins) (list []ui.MCPServer) {
	for _, root := range orNoFolder(roots) {
		for _, e := range s.entries(root, plugins) {
			view := s.view(e)
			i := slices.IndexFunc(list, func(v ui.MCPServer) bool {
				return v.Name == view.Name && v.Origin == view.Origin && e.origin != originProject
			})
			switch {
			case i < 0:
				list = append(list, view)
			case list[i].State == StateIdle || view.State == StateFailed:
				list[i] = view
			}
		}
	}
	return list
}

func (s *Service) view(e entry) ui.MCPServer {
	view := ui.MCPServer{Name: e.Name, Origin: e.originName(), State: StateIdle, Warnings: slices.Concat(e.Ignored, e.warnings)}
	if e.held != "" {
		view.State, view.Error = e.held, e.why
		return view
	}
	s.mu.Lock()
	server := s.find(e)
	s.mu.Unlock()
	if server != nil {
		server.describe(&view)
	}
	return view
}
