package inference

import (
	"cmp"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// BytesPerToken is a rule of thumb for English and code.
const BytesPerToken = 4

// cacheWriteFactor is what Anthropic and OpenAI charge for a cache write, in prices of input.
const cacheWriteFactor = 1.25

// measure returns the tokens of one call. What the model's server did not get
// to report is estimated, so that it still counts towards the budget.
func measure(request extension.Request, answer *assembly, whole bool) Totals {
	u := cmp.Or(answer.rest.Usage, &extension.Usage{})
	used := Totals{
		Requests: 1, PromptTokens: max(0, u.PromptTokens), CompletionTokens: max(0, u.CompletionTokens),
		CacheHitTokens: max(0, u.CacheHitTokens), CacheMissTokens: max(0, u.CacheMissTokens), ReasoningTokens: max(0, u.ReasoningTokens),
	}
	if used.PromptTokens+used.CompletionTokens == 0 {
		used.PromptTokens, used.CompletionTokens, used.Estimated = tokensIn(requestSize(request)), tokensIn(answer.size()), 1
	} else if seen := tokensIn(answer.size()); !whole && seen > used.CompletionTokens {
		// Some servers report the prompt first and the answer only at its end.
		used.CompletionTokens, used.Estimated = seen, 1
	}
	used.TotalTokens = max(u.TotalTokens, used.PromptTokens+used.CompletionTokens)
	return used
}

func tokensIn(bytes int) int { return (bytes + BytesPerToken - 1) / BytesPerToken }

// SizeOf returns the bytes of text in messages.
func SizeOf(messages ...extension.Message) (size int) {
	for i := range messages {
		size += len(messages[i].Content) + len(messages[i].ReasoningContent)
		for _, call := range messages[i].ToolCalls {
			size += len(call.Name) + len(call.Arguments)
		}
	}
	return size
}

func requestSize(request extension.Request) int {
	size := SizeOf(request.Messages...)
	for _, tool := range request.Tools {
		size += len(tool.Name) + len(tool.Description) + len(tool.Parameters)
	}
	return size
}

// reported returns what plugins are told of a call's use. It is what the budget counts.
func reported(used Totals, counted *extension.Usage) *extension.Usage {
	usage := *cmp.Or(counted, &extension.Usage{})
	if used.Estimated > 0 {
		usage.PromptTokens, usage.CompletionTokens, usage.TotalTokens = used.PromptTokens, used.CompletionTokens, used.TotalTokens
	}
	return &usage
}

// priced adds the cost of used at p, which is for a million tokens. cacheWrites are
// among the prompt's tokens that missed the cache.
func priced(used Totals, cacheWrites int, p providers.Price) Totals {
	missed := max(0, used.PromptTokens-used.CacheHitTokens)
	written := min(cacheWrites, missed)
	cost := float64(used.CacheHitTokens)*p.CacheHit + float64(written)*cmp.Or(p.CacheWrite, cacheWriteFactor*p.Input) +
		float64(missed-written)*p.Input + float64(used.CompletionTokens)*p.Output
	if cost > 0 {
		used.Cost = map[string]float64{currencyName(p.Currency): cost / 1e6}
	}
	return used
}

func currencyName(written string) string {
	return cmp.Or(strings.ToUpper(strings.TrimSpace(written)), "USD")
}
