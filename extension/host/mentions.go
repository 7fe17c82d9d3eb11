package host

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

// The time that a sidecar has to answer.
const (
	suggestLimit = 5 * time.Second
	resolveLimit = 30 * time.Second
)

var schemePattern = lazy.Regexp(`^[a-z][a-z0-9-]{0,31}$`)

// Scheme is the part of a mention "@scheme:id" that says which plugin resolves it.
type Scheme struct{ Name, Plugin string }

func (r *run) usableSchemes(declared []string) (schemes []string) {
	for _, scheme := range union(declared, nil) {
		if schemePattern().MatchString(scheme) && len(schemes) < maxDeclared {
			schemes = append(schemes, scheme)
		} else {
			r.warnOnce("scheme", "declares the mention %q, which is ignored: it may have %d, each a letter and up to 31 more of a-z, 0-9 and -",
				display.Clip(scheme, 80), maxDeclared)
		}
	}
	return schemes
}

// Schemes lists the declared mentions. Of two plugins with the same one, the first in the chain has it.
func (g *Generation) Schemes() (schemes []Scheme) {
	for _, s := range g.sidecars {
		for _, name := range s.snapshot().offer.schemes {
			if !slices.ContainsFunc(schemes, func(other Scheme) bool { return other.Name == name }) {
				schemes = append(schemes, Scheme{name, s.name})
			}
		}
	}
	return schemes
}

// Scheme finds a declared mention by its name.
func (g *Generation) Scheme(name string) (Scheme, bool) {
	for _, s := range g.sidecars {
		if slices.Contains(s.snapshot().offer.schemes, name) {
			return Scheme{name, s.name}, true
		}
	}
	return Scheme{}, false
}

// SuggestMentions asks a scheme's plugin for the ids that fit query.
func (g *Generation) SuggestMentions(ctx context.Context, scheme Scheme, query string) ([]extension.MentionItem, error) {
	r, err := g.running(scheme.Plugin)
	if err != nil {
		return nil, err
	}
	var result extension.MentionSuggestResult
	err = r.call(ctx, suggestLimit, extension.MethodMentionSuggest, extension.MentionSuggestParams{Scheme: scheme.Name, Query: query}, &result)
	if err != nil && ctx.Err() == nil {
		r.warnOnce("suggest", "failed to complete @%s: %v", scheme.Name, err)
	}
	return result.Items, err
}

// ResolveMention asks a scheme's plugin for the text of an id. That text has passed no guard.
func (g *Generation) ResolveMention(ctx context.Context, scheme Scheme, id string) (result extension.MentionResolveResult, err error) {
	r, err := g.running(scheme.Plugin)
	if err != nil {
		return result, err
	}
	if err := r.call(ctx, resolveLimit, extension.MethodMentionResolve, extension.MentionResolveParams{Scheme: scheme.Name, ID: id}, &result); err != nil {
		return result, fmt.Errorf("plugin %s failed: %w", r.name, err)
	}
	return result, nil
}
