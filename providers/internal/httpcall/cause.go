package httpcall

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/providers"
)

// patterns match an error's message and labels, in lower case.
var patterns = sync.OnceValue(func() (p struct{ billing, key, rate, model, filter, tooLong, notInput, window *regexp.Regexp }) {
	p.billing = regexp.MustCompile(`insufficient_quota|billing_error|credit balance is too low`)
	p.key = regexp.MustCompile(`api key not valid|valid api key|invalid_api_key|api key expired|authentication_error`)
	p.rate = regexp.MustCompile(`rate.limit|per min|too many requests`)
	p.model = regexp.MustCompile(`model_not_found|deploymentnotfound|invalid.model|unknown model|not a valid model|model\b.{0,120}(not found|not exist)`)
	p.filter = regexp.MustCompile(`content.(filter|policy|management|moderation|exists risk)|invalid_prompt|data_inspection_failed|was flagged|prohibited_content|policy_violation`)
	p.tooLong = regexp.MustCompile(`context.(length|size|window|limit|overflow|exceeded)|max(imum)?.(context|seq(uence)?.len)|(prompt|input|request|message|conversation|string)s?( is| was|_)? ?too.(long|large)|` +
		`too many (input )?tokens|maximum (prompt|input|model) length|maximum number of tokens|tokens?.limit|tokens.exceed|max_new_tokens|` +
		`\b(prompt|inputs?|payload)\b[^.:]{0,40}(exceed|longer than|less than \d+ tokens)|` +
		`reduce the length|current length is|range of input length|max_model_len|max message tokens`)
	p.notInput = regexp.MustCompile(`[._](id|name|description)'|^\W?max_\w*tokens\W* exceeds \d`)
	p.window = regexp.MustCompile(`(?:context (?:length|size|window|limit)|(?:prompt|input|model) length|tokens allowed|token limit|limit (?:is|of))` +
		`(?: is| of| only|:)* \(?(\d{3,})\b(?: tokens|[^ ]| [^+]|$)|(\d{3,}) maximum|\d > (\d{3,})`)
	return p
})

// statusOf returns the HTTP status that a failure inside a stream stands for, or 0.
func statusOf(d errorDocument) int {
	if d.status != 0 {
		return d.status
	}
	for _, label := range d.labels {
		switch {
		case strings.HasPrefix(label, "rate_limit"):
			return http.StatusTooManyRequests
		case label == "overloaded_error", label == "api_error", label == "timeout_error", label == "server_error":
			return http.StatusServiceUnavailable
		case strings.HasPrefix(label, "invalid_"):
			return http.StatusBadRequest
		}
	}
	return 0
}

// causeOf judges a failure by its status, and by its message and labels.
func causeOf(status int, words string) providers.Cause {
	p := patterns()
	switch {
	case status == http.StatusPaymentRequired || p.billing.MatchString(words):
		return providers.CauseBilling
	case status == http.StatusUnauthorized || status < 500 && p.key.MatchString(words):
		return providers.CauseKeyRefused
	case (status == http.StatusTooManyRequests || status == 0 && p.rate.MatchString(words)) && !strings.Contains(words, "request too large"): // That one would never fit a minute's allowance.
		return providers.CauseRateLimit
	case p.filter.MatchString(words):
		return providers.CauseFiltered
	case status == http.StatusForbidden:
		return providers.CauseForbidden
	case status == http.StatusRequestEntityTooLarge || p.tooLong.MatchString(words) && !p.notInput.MatchString(words):
		return providers.CauseTooLong
	case status >= 500 || status == http.StatusRequestTimeout:
		return providers.CauseServerFault
	case p.model.MatchString(words):
		return providers.CauseUnknownModel
	case status == http.StatusBadRequest || status == http.StatusUnprocessableEntity,
		status == http.StatusNotFound && strings.Contains(words, "support"): // OpenRouter has no endpoint for some part of it.
		return providers.CauseBadRequest
	case status == http.StatusNotFound && strings.Contains(words, "model"):
		return providers.CauseUnknownModel
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status/100 == 3:
		return providers.CauseWrongAddress
	}
	return ""
}

// windowIn returns the window that the refusal of a long request names, or 0.
func windowIn(words string) int {
	match := patterns().window.FindStringSubmatch(words)
	if match == nil {
		return 0
	}
	window, _ := strconv.Atoi(strings.Join(match[1:], ""))
	return window
}

// WithCauseInWords marks an error that has only words, such as a sidecar's, if they
// say that the request was too long or was filtered.
func WithCauseInWords(err error) error {
	if err == nil {
		return nil
	}
	if cause := causeOf(0, strings.ToLower(err.Error())); cause == providers.CauseTooLong || cause == providers.CauseFiltered {
		return providers.WithCause(cause, err)
	}
	return err
}
