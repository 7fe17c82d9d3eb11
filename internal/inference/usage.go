package inference

import (
	"cmp"
	"maps"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// Totals is what some calls used. It is a value: Plus shares nothing.
type Totals struct {
	Requests         int `json:"requests"`
	PromptTokens     int `json:"promptTokens"`
	CompletionTokens int `json:"completionTokens"`
	TotalTokens      int `json:"totalTokens"`
	CacheHitTokens   int `json:"cacheHitTokens"`
	CacheMissTokens  int `json:"cacheMissTokens"`
	ReasoningTokens  int `json:"reasoningTokens"`
	// Cost is by currency, and covers the models that have a price.
	Cost map[string]float64 `json:"cost,omitempty"`
}

// Plus returns the sum of t and u.
func (t Totals) Plus(u Totals) Totals {
	t.Requests += u.Requests
	t.PromptTokens += u.PromptTokens
	t.CompletionTokens += u.CompletionTokens
	t.TotalTokens += u.TotalTokens
	t.CacheHitTokens += u.CacheHitTokens
	t.CacheMissTokens += u.CacheMissTokens
	t.ReasoningTokens += u.ReasoningTokens
	if len(u.Cost) > 0 {
		cost := maps.Clone(u.Cost)
		for currency, amount := range t.Cost {
			cost[currency] += amount
		}
		t.Cost = cost
	}
	return t
}

// meter counts the calls of this process.
type meter struct {
	mu        sync.Mutex
	byPurpose map[string]Totals
}

func (m *meter) count(purpose string, model *Model, usage *extension.Usage) Totals {
	used := Totals{Requests: 1}
	if u := usage; u != nil {
		used = Totals{1, u.PromptTokens, u.CompletionTokens, cmp.Or(u.TotalTokens, u.PromptTokens+u.CompletionTokens),
			u.CacheHitTokens, u.CacheMissTokens, u.ReasoningTokens, nil}
	}
	p, missed := model.price, max(0, used.PromptTokens-used.CacheHitTokens)
	if cost := float64(used.CacheHitTokens)*p.CacheHit + float64(missed)*p.Input + float64(used.CompletionTokens)*p.Output; cost > 0 {
		used.Cost = map[string]float64{cmp.Or(p.Currency, "USD"): cost / 1e6}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.byPurpose == nil {
		m.byPurpose = map[string]Totals{}
	}
	m.byPurpose[purpose] = m.byPurpose[purpose].Plus(used)
	return used
}

// Usage is what this process has used, in all and for each kind of request.
type Usage struct {
	Totals
	ByPurpose map[string]Totals `json:"byPurpose"`
}

// Usage returns the counts so far.
func (s *Service) Usage() Usage {
	s.meter.mu.Lock()
	defer s.meter.mu.Unlock()
	usage := Usage{ByPurpose: maps.Clone(s.meter.byPurpose)}
	for _, totals := range usage.ByPurpose {
		usage.Totals = usage.Plus(totals)
	}
	return usage
}
