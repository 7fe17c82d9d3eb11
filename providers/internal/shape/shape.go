// Package shape holds the rules for requests that every back end shares.
//
// It is part of reasonix-ls and not for outside use.
package shape

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/adapt"
)

// reasoningRoom is added to the output limit of a model that reasons though it was
// asked not to. Its reasoning would otherwise use up a completion's whole limit.
const reasoningRoom = 2048

// Reasons reports whether a call may use reasoning. It is off outside chat, where
// it would cost seconds and can use up a small token limit.
func Reasons(spec providers.Spec, call providers.Call) bool {
	return (call.Purpose == extension.PurposeChat || call.Purpose == extension.PurposeTool) &&
		spec.Thinking != "disabled" && spec.Effort != "none"
}

// Effort returns the reasoning effort to ask for in OpenAI's two formats, or "".
func Effort(spec providers.Spec, call providers.Call, changes adapt.Changes) string {
	switch on := Reasons(spec, call); {
	case on && !changes.Has(adapt.NoEffort):
		return spec.Effort
	case on, changes.Has(adapt.OffUnsaid):
		return ""
	case changes.Has(adapt.OffAsLowEffort):
		return "low"
	}
	return "none"
}

// Limit returns the output limit in tokens, or 0 if the request has none.
func Limit(spec providers.Spec, call providers.Call, changes adapt.Changes) int {
	tokens := max(call.Request.MaxTokens, 0)
	if tokens > 0 && changes.Has(adapt.OffAsLowEffort) && !Reasons(spec, call) {
		tokens += reasoningRoom
	}
	if most := spec.MaxOutputTokens; most > 0 && (tokens == 0 || most < tokens) {
		tokens = most
	}
	if changes.Has(adapt.LowerLimit) {
		tokens = min(tokens, adapt.LowLimit)
	}
	return tokens
}

// Parameters returns a tool's schema. Servers refuse a tool that has none.
func Parameters(tool extension.ToolSchema) []byte {
	if len(tool.Parameters) == 0 || string(tool.Parameters) == "null" {
		return []byte(`{"type":"object","properties":{}}`)
	}
	return tool.Parameters
}

// Adapted returns request with those of changes that mean the same in every format.
// Its history must be [WellFormed].
func Adapted(request extension.Request, changes adapt.Changes) extension.Request {
	if changes.Has(adapt.NoTemperature) {
		request.Temperature = nil
	}
	if changes.Has(adapt.NoResponseFormat) {
		request.ResponseFormat = nil
	}
	history := request.Messages
	if changes.Has(adapt.NoSignatures) {
		history = adapt.Unsigned(history, func(string) bool { return true })
	}
	if changes.Has(adapt.NoTools | adapt.NoSchemas) {
		request.Tools, history = nil, toolsAsText(history)
	}
	if changes.Has(adapt.OneCallEach) {
		history = oneCallEach(history)
	}
	if changes.Has(adapt.ShortIDs) {
		history = withShortIDs(history)
	}
	if changes.Has(adapt.NoSystemRole | adapt.NoNames) {
		history = slices.Clone(history)
		for i := range history {
			if changes.Has(adapt.NoSystemRole) && history[i].Role == extension.RoleSystem {
				history[i].Role = extension.RoleUser
			}
			if changes.Has(adapt.NoNames) {
				history[i].Name = ""
			}
		}
	}
	if changes.Has(adapt.NamedResults) {
		history = withNamedResults(history)
	}
	if changes.Has(adapt.AlternatingRoles) {
		history = alternating(history)
	}
	request.Messages = history
	return request
}

// Arguments returns those of an earlier call. Any but a JSON object would make a
// server refuse this and every later request.
func Arguments(call extension.ToolCall) string {
	if value := jsontext.Value(call.Arguments); value.Kind() != '{' || !value.IsValid(jsontext.AllowInvalidUTF8(true)) {
		return "{}"
	}
	return call.Arguments
}
