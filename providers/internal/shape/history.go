package shape

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// WellFormed returns history in the form that all servers demand: no assistant
// message is empty, each call has a name and an id and is followed at once by one
// result, and there are no other results. Otherwise one empty answer or interrupted
// turn would break the rest of its conversation.
func WellFormed(history []extension.Message) []extension.Message {
	if isWellFormed(history) {
		return history
	}
	out := make([]extension.Message, 0, len(history))
	for i, m := range history {
		if m.Role == extension.RoleTool || isEmptyAnswer(&m) {
			continue
		}
		m.ToolCalls = slices.Clone(m.ToolCalls)
		out = append(out, m)
		results := resultsIn(history[i+1:])
		for j := range m.ToolCalls {
			call := &m.ToolCalls[j]
			result := extension.Message{Role: extension.RoleTool, Content: "The call was interrupted and has no result."}
			if at := slices.IndexFunc(results, func(r extension.Message) bool { return r.ToolCallID == call.ID }); at >= 0 {
				result = results[at]
				results = slices.Delete(results, at, at+1)
			}
			call.ID, call.Name = cmp.Or(call.ID, shortID("", len(out))), cmp.Or(call.Name, "unknown_tool")
			result.ToolCallID = call.ID
			out = append(out, result)
		}
	}
	return out
}

func isWellFormed(history []extension.Message) bool {
	for i := 0; i < len(history); i++ {
		if history[i].Role == extension.RoleTool || isEmptyAnswer(&history[i]) {
			return false
		}
		for _, call := range history[i].ToolCalls {
			i++
			if call.ID == "" || call.Name == "" || i == len(history) || history[i].Role != extension.RoleTool || history[i].ToolCallID != call.ID {
				return false
			}
		}
	}
	return true
}

func isEmptyAnswer(m *extension.Message) bool {
	return m.Role == extension.RoleAssistant && len(m.ToolCalls) == 0 && strings.TrimSpace(m.Content) == ""
}

// resultsIn looks no further than the next assistant message: some servers reuse ids.
func resultsIn(later []extension.Message) (results []extension.Message) {
	for _, m := range later {
		if m.Role == extension.RoleAssistant {
			break
		}
		if m.Role == extension.RoleTool {
			results = append(results, m)
		}
	}
	return results
}
