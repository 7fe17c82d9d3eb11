package wire

import (
	"time"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// Model names a model.
type Model struct {
	Ref string `json:"ref"`
}

// ModelArgs chooses the default model.
type ModelArgs struct {
	Ref string `json:"ref,omitzero"` // without it, the user is asked to pick
}

// Provider is a model server in the config.
type Provider struct {
	Name    string `json:"name"`
	Address string `json:"address"` // where its requests go
}

// SetKeyArgs gives a provider a key, which is held in memory only.
type SetKeyArgs struct {
	Provider string `json:"provider"`
	Key      string `json:"key"`
	Address  string `json:"address,omitzero"` // the key is used only while this is the provider's
}

// LastRequestResult is the last request to a model, as it was sent.
type LastRequestResult struct {
	Time    time.Time `json:"time"`
	Purpose string    `json:"purpose"`
	Model   string    `json:"model"`
	Request any       `json:"request"` // a Request of the extension protocol
	URI     uri.URI   `json:"uri"`     // of the file that shows it
}

// Totals is what some model calls used.
type Totals struct {
	Requests         int                `json:"requests"`
	PromptTokens     int                `json:"promptTokens"`
	CompletionTokens int                `json:"completionTokens"`
	TotalTokens      int                `json:"totalTokens"`
	CacheHitTokens   int                `json:"cacheHitTokens"`
	CacheMissTokens  int                `json:"cacheMissTokens"`
	ReasoningTokens  int                `json:"reasoningTokens"`
	Estimated        int                `json:"estimated,omitzero"` // requests whose tokens were worked out from their bytes
	Cost             map[string]float64 `json:"cost,omitempty"`     // by currency, for models that have a price
	Summary          string             `json:"summary"`            // the tokens, cache hits and cost in one short line
}

// TotalsOf converts totals for the wire.
func TotalsOf(t ui.Totals) Totals {
	return Totals{Requests: t.Requests, PromptTokens: t.PromptTokens, CompletionTokens: t.CompletionTokens, TotalTokens: t.TotalTokens,
		CacheHitTokens: t.CacheHitTokens, CacheMissTokens: t.CacheMissTokens, ReasoningTokens: t.ReasoningTokens,
		Estimated: t.Estimated, Cost: t.Cost, Summary: t.Summary()}
}

// Usage is what this process has used.
type Usage struct {
	Totals
	ByPurpose  map[string]Totals `json:"byPurpose"`
	Today      Totals            `json:"today"`               // of all windows
	TodayError string            `json:"todayError,omitzero"` // why today may be too low
	Budget     Budget            `json:"budget,omitzero"`
}

// Budget is the limits on one day's use.
type Budget struct {
	Daily       float64 `json:"daily,omitzero"`
	Currency    string  `json:"currency,omitzero"`
	DailyTokens int     `json:"dailyTokens,omitzero"`
}

func usageOf(u ui.Usage) Usage {
	usage := Usage{TotalsOf(u.Totals), map[string]Totals{}, TotalsOf(u.Today), u.TodayError, Budget(u.Budget)}
	for purpose, totals := range u.ByPurpose {
		usage.ByPurpose[purpose] = TotalsOf(totals)
	}
	return usage
}
