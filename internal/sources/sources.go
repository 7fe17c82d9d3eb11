// Package sources gathers the files whose text is on its way to a model.
//
// A context carries a [Set]. Whatever gives out text under that context adds to
// the set, and each model call under it names all that the set holds.
//
// It is part of reasonix-ls and not for outside use.
package sources

import (
	"context"
	"slices"
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// Source is a file whose text was taken in. CallID names the tool call that gave it, if one did.
type Source struct {
	URI    uri.URI `json:"uri,omitzero"` // empty if Via is [extension.ViaUnknown]
	Via    string  `json:"via"`
	CallID string  `json:"callId,omitzero"`
}

// Set is the sources of one piece of work, such as a turn with its sub-agents.
// It is safe for concurrent use.
type Set struct {
	earlier []Source

	mu    sync.Mutex
	has   map[Source]bool
	added []Source
}

// scope is what a context carries.
type scope struct {
	set         *Set
	via, callID string
}

type scopeKey struct{}

func scopeOf(ctx context.Context) scope {
	s, _ := ctx.Value(scopeKey{}).(scope)
	return s
}

// Gather returns a context with a new set, in which files count as [extension.ViaDocument].
// earlier is what the work holds already, and must not change.
func Gather(ctx context.Context, earlier ...Source) (context.Context, *Set) {
	set := &Set{earlier: earlier}
	return context.WithValue(ctx, scopeKey{}, scope{set: set, via: extension.ViaDocument}), set
}

// Via returns a context in which files are added to the same set as having come that way.
func Via(ctx context.Context, via string) context.Context {
	return context.WithValue(ctx, scopeKey{}, scope{set: scopeOf(ctx).set, via: via})
}

// ViaTool is [Via] for the work of one tool call.
func ViaTool(ctx context.Context, callID string) context.Context {
	return context.WithValue(ctx, scopeKey{}, scope{scopeOf(ctx).set, extension.ViaTool, callID})
}

// Ignore returns a context for loading text that no model will get.
func Ignore(ctx context.Context) context.Context { return context.WithValue(ctx, scopeKey{}, scope{}) }

// Note adds exactly that URI. The loader in package workspace also adds a link's target.
func Note(ctx context.Context, u uri.URI) {
	if s := scopeOf(ctx); s.set != nil && u != "" {
		s.set.add(Source{u, s.via, s.callID})
	}
}

// NoteUnknown records text that may come from any file, such as what another program printed.
func NoteUnknown(ctx context.Context) {
	if s := scopeOf(ctx); s.set != nil {
		s.set.add(Source{Via: extension.ViaUnknown})
	}
}

func (s *Set) add(source Source) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.has == nil {
		s.has = map[Source]bool{}
	}
	if !s.has[source] {
		s.has[source], s.added = true, append(s.added, source)
	}
}

// Added lists what was added since [Gather], in order. It is never nil.
func (s *Set) Added() []Source {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]Source{}, s.added...)
}

// All lists the earlier sources, then the added ones.
func (s *Set) All() []Source { return slices.Concat(s.earlier, s.Added()) }

// Of lists a context's sources as plugins get them, each once. Where nobody
// gathered them, they are unknown.
func Of(ctx context.Context) []extension.Source {
	set := scopeOf(ctx).set
	if set == nil {
		return []extension.Source{{Via: extension.ViaUnknown}}
	}
	list, listed := []extension.Source{}, map[extension.Source]bool{}
	for _, source := range set.All() {
		if one := (extension.Source{URI: string(source.URI), Via: source.Via}); !listed[one] {
			listed[one], list = true, append(list, one)
		}
	}
	return list
}
