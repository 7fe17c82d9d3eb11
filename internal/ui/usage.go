package ui

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Totals is what some model calls used.
type Totals struct {
	Requests                                    int
	PromptTokens, CompletionTokens, TotalTokens int
	CacheHitTokens, CacheMissTokens             int
	ReasoningTokens                             int
	Estimated                                   int                // requests whose tokens were worked out from their bytes
	Cost                                        map[string]float64 // by currency
}

// Usage is what this process has used, and what all the user's windows have used today.
type Usage struct {
	Totals
	ByPurpose  map[string]Totals
	Today      Totals
	TodayError string // why Today may be too low
	Budget     Budget
}

// Budget is the limits on one day's use. Zero stands for no limit.
type Budget struct {
	Daily       float64
	Currency    string
	DailyTokens int
}

// Summary describes the tokens, cache hits and cost in one short line.
func (t Totals) Summary() string {
	about := ""
	if t.Estimated > 0 {
		about = "~"
	}
	parts := []string{about + shortCount(t.PromptTokens) + " in", about + shortCount(t.CompletionTokens) + " out"}
	if t.CacheHitTokens > 0 && t.PromptTokens > 0 {
		parts = append(parts, fmt.Sprintf("%.0f%% cached", 100*float64(t.CacheHitTokens)/float64(t.PromptTokens)))
	}
	for _, currency := range slices.Sorted(maps.Keys(t.Cost)) {
		if amount := shortAmount(t.Cost[currency]); currency == "USD" {
			parts = append(parts, "$"+amount)
		} else {
			parts = append(parts, amount+" "+currency)
		}
	}
	return strings.Join(parts, " · ")
}

// shortCount writes 1234 as 1.2K.
func shortCount(n int) string {
	value, unit := float64(n), ""
	for _, larger := range []string{"K", "M", "B"} {
		if value >= 999.95 {
			value, unit = value/1000, larger
		}
	}
	return strconv.FormatFloat(math.Round(value*10)/10, 'f', -1, 64) + unit
}

// shortAmount keeps two decimals, or two significant digits of a smaller amount.
func shortAmount(money float64) string {
	decimals := 2
	if money > 0 && money < 0.1 {
		decimals = 1 - int(math.Floor(math.Log10(money)))
	}
	return strconv.FormatFloat(money, 'f', decimals, 64)
}
