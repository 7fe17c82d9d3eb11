// Package shape holds the rules for requests that every back end shares.
//
// It is part of reasonix-ls and not for outside use.
package shape

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// Reasons reports whether a call may use reasoning. It is off outside chat, where
// it would cost seconds and can use up a small token limit.
func Reasons(spec providers.Spec, call providers.Call) bool {
	return (call.Purpose == extension.PurposeChat || call.Purpose == extension.PurposeTool) &&
		spec.Thinking != "disabled" && spec.Effort != "none"
}

// Parameters returns a tool's schema. Servers refuse a tool that has none.
func Parameters(tool extension.ToolSchema) []byte {
	if len(tool.Parameters) == 0 || string(tool.Parameters) == "null" {
		return []byte(`{"type":"object","properties":{}}`)
	}
	return tool.Parameters
}

func inPairs(history []extension.Message) bool {
	for i := 0; i < len(history); i++ {
		if history[i].Role == extension.RoleTool {
			return false
		}
		for _, call := range history[i].ToolCalls {
			if i++; i == len(history) || history[i].Role != extension.RoleTool || history[i].ToolCallID != call.ID {
				return false
			}
		}
	}
	return true
}

// Paired returns history with each tool call followed at once by one result, and
// with no other results. Servers refuse anything else, so one interrupted turn
// would break the rest of its conversation.
func Paired(history []extension.Message) []extension.Message {
	if inPairs(history) {
		return history
	}
	out := make([]extension.Message, 0, len(history))
	for i, m := range history {
		if m.Role == extension.RoleTool {
			continue
		}
		out = append(out, m)
		for _, call := range m.ToolCalls {
			out = append(out, resultOf(call.ID, history[i+1:]))
		}
	}
	return out
}

// resultOf looks no further than the next assistant turn: some servers reuse ids.
func resultOf(id string, later []extension.Message) extension.Message {
	for _, m := range later {
		if m.Role == extension.RoleAssistant {
			break
		}
		if m.Role == extension.RoleTool && m.ToolCallID == id {
			return m
		}
	}
	return extension.Message{Role: extension.RoleTool, ToolCallID: id, Content: "The call was interrupted and has no result."}
}

// Omit names what a request leaves out because its server has refused it.
type Omit struct{ Tools, Reasoning, Signatures bool }

// Negotiate calls send, and again without each thing that a 400 refuses by name.
// A 400 comes before any output, and each thing is left out once.
func Negotiate(send func(Omit) error) error {
	var omit Omit
	for {
		err := send(omit)
		refusal, ok := errors.AsType[*providers.Error](err)
		if !ok || refusal.Status != http.StatusBadRequest {
			return err
		}
		says := func(phrases ...string) bool {
			return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(refusal.Message, p) })
		}
		switch {
		case !omit.Tools && says("does not support tools"):
			omit.Tools = true
		case !omit.Reasoning && says("does not support thinking", "thinking.type"):
			omit.Reasoning = true
		case !omit.Signatures && says("signature", "cannot be modified") && says("thinking"):
			omit.Signatures = true
		default:
			return err
		}
	}
}
