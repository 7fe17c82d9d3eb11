package inference

import (
	"maps"
	"sync"
	"time"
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
	// Estimated counts the requests whose tokens were worked out from their bytes.
	Estimated int `json:"estimated,omitzero"`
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
	t.Estimated += u.Estimated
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

func (m *meter) add(purpose string, used Totals) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.byPurpose == nil {
		m.byPurpose = map[string]Totals{}
	}
	m.byPurpose[purpose] = m.byPurpose[purpose].Plus(used)
}

// Usage is what this process has used, in all and for each kind of request, and
// what all the user's windows have used today.
type Usage struct {
	Totals
	ByPurpose map[string]Totals `json:"byPurpose"`
	Today     Totals            `json:"today"`
	// TodayError says why Today may be too low.
	TodayError string `json:"todayError,omitzero"`
	Budget     Budget `json:"budget,omitzero"`
}

// Usage returns the counts so far.
func (s *Service) Usage() Usage {
	cfg, _ := s.config.Current()
	today, err := s.ledger.total(time.Now(), false)
	usage := Usage{Today: today, Budget: budgetOf(cfg.Budget)}
	if err != nil {
		usage.TodayError = err.Error()
	}
	s.meter.mu.Lock()
	defer s.meter.mu.Unlock()
	usage.ByPurpose = maps.Clone(s.meter.byPurpose)
	for _, totals := range usage.ByPurpose {
		usage.Totals = usage.Plus(totals)
	}
	return usage
}
