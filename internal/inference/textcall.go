package inference

import (
	"crypto/rand"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

// Small models often write a tool call as their answer's text, bare or in one of these.
var callWrappers = [][2]string{{"<tool_call>", "</tool_call>"}, {"```json", "```"}, {"```", "```"}, {"", ""}}

// callInText returns the call that the whole of text is, if it is one of an offered tool.
func callInText(text string, offered []extension.ToolSchema) (extension.ToolCall, bool) {
	var written struct {
		Type       string         `json:"type"`
		Name       string         `json:"name"`
		Arguments  jsontext.Value `json:"arguments"`
		Parameters jsontext.Value `json:"parameters"` // Llama's name for them
	}
	if json.Unmarshal([]byte(unwrapCall(text)), &written, json.RejectUnknownMembers(true)) != nil || !isOffered(written.Name, offered) {
		return extension.ToolCall{}, false
	}
	arguments := slices.Concat(written.Arguments, written.Parameters) // Both together are not valid.
	var quoted string
	if json.Unmarshal(arguments, &quoted) == nil {
		arguments = jsontext.Value(quoted)
	}
	ok := arguments.Kind() == '{' && arguments.IsValid() && (written.Type == "" || written.Type == "function")
	return extension.ToolCall{ID: "call_" + rand.Text(), Name: written.Name, Arguments: string(arguments)}, ok
}

func unwrapCall(text string) string {
	text = strings.TrimSpace(text)
	for _, wrapper := range callWrappers {
		inner, opened := strings.CutPrefix(text, wrapper[0])
		inner, closed := strings.CutSuffix(inner, wrapper[1])
		if opened && closed {
			return inner
		}
	}
	return text
}

func isOffered(name string, offered []extension.ToolSchema) bool {
	return slices.ContainsFunc(offered, func(tool extension.ToolSchema) bool { return tool.Name == name })
}

var callLike = lazy.Regexp(`["'](?:name|tool|function)["']\s*:\s*["']([\w-]+)["'](\s*,\s*["']arguments["'])?|<function=([\w-]+)|(<tool_call>|\[TOOL_CALLS\])`)

// resemblesCall reports whether text holds something that the model may have meant as a call.
func resemblesCall(text string, offered []extension.ToolSchema) bool {
	return slices.ContainsFunc(callLike().FindAllStringSubmatch(text, 64), func(match []string) bool {
		return isOffered(match[1]+match[3], offered) || match[2]+match[4] != ""
	})
}

// mayBecomeCall reports whether an answer that starts with text could be a call.
// Such text is not shown until the answer's end settles it.
func mayBecomeCall(text string) bool {
	const decisive = 64 // bytes
	start := strings.Join(strings.Fields(text[:min(len(text), decisive)]), "")
	return slices.ContainsFunc(callWrappers, func(wrapper [2]string) bool {
		opening := wrapper[0] + `{"name"`
		return strings.HasPrefix(opening, start) || strings.HasPrefix(start, opening)
	})
}

// takeTextCall turns an answer that is one call written as text into that call.
// sent has those of the offered tools that the model's server takes.
func (r *Result) takeTextCall(offered, sent []extension.ToolSchema) {
	if len(offered) == 0 || len(r.Calls) > 0 {
		return
	}
	call, ok := callInText(r.Text, sent)
	if !ok || r.CutOff() {
		r.ResemblesCall = resemblesCall(r.Text, offered)
		return
	}
	r.Text, r.Calls, r.CallFromText = "", []extension.ToolCall{call}, true
	r.Usage.FinishReason = extension.FinishToolCalls
}
