package shape

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// Each rewrite here takes a well-formed history, and changes a message by what comes
// before it alone, so that a longer conversation still begins with the shorter one.

// toolsAsText writes calls and results as plain messages, for a model without tools.
func toolsAsText(history []extension.Message) []extension.Message {
	out := make([]extension.Message, 0, len(history))
	for i := 0; i < len(history); i++ {
		m := history[i]
		if len(m.ToolCalls) == 0 {
			out = append(out, m)
			continue
		}
		said, results := []string{m.Content}, []string{}
		for _, call := range m.ToolCalls {
			i++
			said = append(said, "(I used the tool "+call.Name+" with "+call.Arguments+")")
			results = append(results, "The result of "+call.Name+":\n"+history[i].Content)
		}
		out = append(out, extension.Message{Role: m.Role, Content: paragraphs(said...)},
			extension.Message{Role: extension.RoleUser, Content: paragraphs(results...)})
	}
	return out
}

// oneCallEach makes a step of each call and its result.
func oneCallEach(history []extension.Message) []extension.Message {
	out := make([]extension.Message, 0, len(history))
	for i := 0; i < len(history); i++ {
		m, calls := history[i], history[i].ToolCalls
		if len(calls) == 0 {
			out = append(out, m)
		}
		for j := range calls {
			i++
			m.ToolCalls = calls[j : j+1]
			out, m = append(out, m, history[i]), extension.Message{Role: m.Role}
		}
	}
	return out
}

// withNamedResults gives each result the name of the tool that was called.
func withNamedResults(history []extension.Message) []extension.Message {
	history = slices.Clone(history)
	for i := range history {
		for j, call := range history[i].ToolCalls {
			history[i+1+j].Name = call.Name
		}
	}
	return history
}

// withShortIDs gives every call an id of its own, of nine letters or digits.
func withShortIDs(history []extension.Message) []extension.Message {
	history = slices.Clone(history)
	used := map[string]bool{}
	for i := range history {
		calls := slices.Clone(history[i].ToolCalls)
		for j := range calls {
			id := calls[j].ID
			if used[id] || len(id) != shortIDLength || strings.Trim(strings.ToLower(id), "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
				id = shortID(id, i+j)
			}
			calls[j].ID, history[i+1+j].ToolCallID, used[id] = id, id, true
		}
		history[i].ToolCalls = calls
	}
	return history
}

const shortIDLength = 9

func shortID(id string, position int) string {
	sum := sha256.Sum256(fmt.Append(nil, position, " ", id))
	return base32.StdEncoding.EncodeToString(sum[:])[:shortIDLength]
}

// alternating leaves one system message at most, and then user and assistant in
// turn. A step of calls and results counts as neither.
func alternating(history []extension.Message) []extension.Message {
	out := make([]extension.Message, 0, len(history))
	for _, m := range history {
		last := &extension.Message{Role: extension.RoleSystem}
		if len(out) > 0 {
			last = &out[len(out)-1]
		}
		if m.Role == extension.RoleSystem && last.Role != extension.RoleSystem {
			m.Role = extension.RoleUser
		}
		switch {
		case len(out) > 0 && m.Role == last.Role && m.Role != extension.RoleTool:
			last.Content, last.Images, last.ToolCalls = paragraphs(last.Content, m.Content), slices.Concat(last.Images, m.Images), m.ToolCalls
			continue
		case m.Role == extension.RoleUser && last.Role == extension.RoleTool:
			out = append(out, extension.Message{Role: extension.RoleAssistant, Content: "(I stopped here.)"})
		case m.Role == extension.RoleAssistant && last.Role == extension.RoleSystem:
			out = append(out, extension.Message{Role: extension.RoleUser, Content: "Go on."})
		}
		out = append(out, m)
	}
	return out
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}
