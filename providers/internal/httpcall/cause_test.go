package httpcall

import (
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/providers"
)

func TestErrorsInEveryEnvelope(t *testing.T) {
	for _, c := range []struct {
		status        int
		body, message string
		cause         providers.Cause
	}{
		{400, `{"error":{"message":"no","code":null}}`, "no", providers.CauseBadRequest},
		{400, `[{"error":{"code":400,"message":"API key not valid.","status":"INVALID_ARGUMENT"}}]`, "API key not valid.", providers.CauseKeyRefused},
		{400, `{"error":{"message":"Provider returned error","metadata":{"raw":"{\"error\":{\"message\":\"why\"}}"}}}`, "Provider returned error: why", providers.CauseBadRequest},
		{429, `{"error":{"message":"Provider returned error","metadata":{"raw":"slow down"}}}`, "Provider returned error: slow down", providers.CauseRateLimit},
		{422, `{"message":{"detail":[{"loc":["body","x",0],"msg":"no","input":"the user's code"}]}}`, "body.x.0: no", providers.CauseBadRequest},
		{404, `{"error":"model 'x' not found"}`, "model 'x' not found", providers.CauseUnknownModel},
		{404, `{"detail":"Not Found"}`, "Not Found", providers.CauseWrongAddress},
		{404, `{"error":{"message":"No endpoints found that support tool use."}}`, "No endpoints found that support tool use.", providers.CauseBadRequest},
		{400, `{"statusCode":400,"error":"Bad Request","message":"why"}`, "why", providers.CauseBadRequest},
		{403, `{"errors":[{"message":"not yours"}]}`, "not yours", providers.CauseForbidden},
		{400, `{"error":{"message":"filtered","code":"content_filter"}}`, "filtered", providers.CauseFiltered},
		{400, `{"error":{"message":"Content Exists Risk"}}`, "Content Exists Risk", providers.CauseFiltered},
		{429, `{"error":{"message":"none left","code":"insufficient_quota"}}`, "none left", providers.CauseBilling},
		{429, `{"message":"Too many tokens, please wait"}`, "Too many tokens, please wait", providers.CauseRateLimit},
		{400, `{"error":{"message":"Invalid 'messages[2].tool_calls[0].id': string too long."}}`, "Invalid 'messages[2].tool_calls[0].id': string too long.", providers.CauseBadRequest},
		{200, `{"error":"Input tokens per minute exceeded"}`, "Input tokens per minute exceeded", providers.CauseRateLimit},
		{400, `{"error":"max_tokens exceeds 8192"}`, "max_tokens exceeds 8192", providers.CauseBadRequest},
		{502, "<html><h1>502 Bad Gateway</h1></html>", "", providers.CauseServerFault},
		{500, "context deadline exceeded", "context deadline exceeded", providers.CauseServerFault},
		{504, "the upstream took too long", "the upstream took too long", providers.CauseServerFault},
		{200, `{"type":"response.failed","response":{"error":{"code":"server_error","message":"oops"}}}`, "oops", providers.CauseServerFault},
	} {
		call := Call{Key: providers.Key{Value: "sk-0123456789"}}
		if got := call.describe(c.status, c.body); got.Message != c.message || got.Cause != c.cause {
			t.Errorf("%s: got %q, %s", c.body, got.Message, got.Cause)
		}
	}
}

func TestOverflowAndItsWindow(t *testing.T) {
	for body, window := range map[string]int{
		`{"error":{"message":"nope","code":"context_length_exceeded"}}`:                       0,
		`{"error":{"type":"exceed_context_size_error","message":"nope","n_ctx":4096}}`:        4096,
		"This model's maximum context length is 8192 tokens. However, you requested 9000":     8192,
		"prompt is too long: 210000 tokens > 200000 maximum":                                  200000,
		"input length and `max_tokens` exceed context limit: 190000 + 16384 > 200000, so":     200000,
		"The input token count (9000) exceeds the maximum number of tokens allowed (8192).":   8192,
		"Prompt contains 40000 tokens, too large for model with 32768 maximum context length": 32768,
		"request (9000 tokens) exceeds the available context size (8192 tokens)":              8192,
		"The input (9000 tokens) is longer than the model's context length (8192 tokens).":    8192,
		"Please reduce the length. Current length is 9000 while limit is 8192":                8192,
		"This model's maximum prompt length is 8192 but the request contains 9000 tokens.":    8192,
		"Input tokens exceed the configured limit of 8192 tokens.":                            8192,
		"prompt token count of 9000 exceeds the limit of 8192":                                8192,
		"Prompt exceeds max length":                                  0,
		"Request payload size exceeds the limit: 20971520 bytes.":    0,
		"`inputs` must have less than 4096 tokens. Given: 5000":      0,
		`{"error":{"message":"nope","code":"tokens_limit_reached"}}`: 0,
		"Total tokens of image and text exceed max message tokens.":  0,
		"The request would exceed the model's maximum context":       0,
		"longer than the maximum sequence length":                    0,
		"context overflow":                                   0,
		"Input is too long for requested model.":             0,
		"`inputs` tokens + `max_new_tokens` must be <= 8192": 0,
	} {
		for _, status := range []int{200, 400, 500} {
			if got := new(Call).describe(status, body); got.Cause != providers.CauseTooLong || got.Window != window {
				t.Errorf("%d %s: got %s, %d", status, body, got.Cause, got.Window)
			}
		}
	}
}

func TestAModelThatNeedsTheResponsesAPISaysSo(t *testing.T) {
	got := new(Call).describe(404, `{"error":{"message":"This model is only supported in v1/responses and not in v1/chat/completions."}}`)
	if !strings.Contains(got.Error(), `kind = "responses"`) {
		t.Error(got)
	}
}
