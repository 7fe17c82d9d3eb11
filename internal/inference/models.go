package inference

import (
	"cmp"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/sidecar"
)

// Model is a model that can be called.
type Model struct {
	Ref           string
	Provider      string // its provider's name, or "plugin"
	ContextWindow int    // in tokens, as the config or the plugin gives it; see Window
	Fills         bool   // it completes by fill-in-the-middle, not by a chat prompt

	name     string // in a call to provider
	provider providers.Provider
	price    providers.Price
	key      providers.KeyFunc // nil for a sidecar's model
	learned  *learned
}

// Model resolves a ref. An empty one means the default model.
func (s *Service) Model(g *host.Generation, ref string) (*Model, error) {
	cfg, _ := s.config.Current()
	ref = cmp.Or(ref, cfg.DefaultModel)
	if strings.HasPrefix(ref, host.RefPrefix) {
		d, err := g.Model(ref)
		if err != nil {
			return nil, err
		}
		price := providers.Price{CacheHit: d.CacheHitPerMillion, Input: d.InputPerMillion, Output: d.OutputPerMillion, Currency: d.PricingCurrency}
		return &Model{d.Ref, "plugin", d.ContextWindow, false, d.Ref, sidecar.New(g), price, nil, s.learned.of(d.Ref, providers.Spec{})}, nil
	}
	spec, name, err := cfg.Resolve(ref)
	if err != nil {
		return nil, err
	}
	return s.open(spec, s.keys.For(spec), name)
}

func (s *Service) open(spec providers.Spec, key providers.KeyFunc, name string) (*Model, error) {
	key = once(key)
	provider, err := s.registry.Open(spec, key)
	if err != nil {
		return nil, err
	}
	price, _ := spec.PriceOf(name)
	ref := spec.Name + "/" + name
	return &Model{ref, spec.Name, spec.ContextWindow, spec.Fills(), name, provider, price, key, s.learned.of(ref, spec)}, nil
}

// Refs lists the configured models, then those of the running sidecars.
func (s *Service) Refs(g *host.Generation) []string {
	cfg, _ := s.config.Current()
	refs := cfg.Refs()
	for _, plugin := range g.Plugins() {
		for _, model := range plugin.Models {
			refs = append(refs, model.Ref)
		}
	}
	return refs
}
