package test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

func TestARefusedToolIsLeftOutAlone(t *testing.T) {
	const odd = "mcp__docs__give"
	w := newWorld(t)
	w.config(mcpAllowed + w.mcpTable("docs"))
	w.model.Handle(func(r mockmodel.Request) mockmodel.Reply {
		if i := slices.Index(toolsOffered(r), odd); i >= 0 {
			return failsWith(http.StatusBadRequest, fmt.Sprintf("tools.%d.custom.input_schema: JSON schema is invalid.", i))
		}
		return mockmodel.Reply{Text: []string{`{"name":"` + odd + `","arguments":{}}`}}
	})
	w.startRich().ask("hi")
	w.ask("again")
	w.modelCalls(3)
	others := slices.DeleteFunc(toolsOffered(w.model.Requests()[0]), func(name string) bool { return name == odd })
	equal(t, toolsOffered(w.lastRequest()), others)
	w.WaitPopup(odd, "JSON schema is invalid")
	w.shownOnce("does not take")
	equal(t, len(w.turnNotices("was not run")), 2) // A call that is written as text must be of a tool that was sent.
}

// The words are Gemini's, as ollama/ollama#14214 and NousResearch/hermes-agent#19728 quote them.
func TestAResultGetsItsToolsNameWhereThatIsDemanded(t *testing.T) {
	each(t, map[string]string{
		"with a reason": "* GenerateContentRequest.contents[2].parts[0].function_response.name: Name cannot be empty.",
		"without one":   "Request contains an invalid argument.",
	}, func(t *testing.T, w *world, words string) {
		w.write("a.txt", "alpha\n")
		w.model.Handle(func(r mockmodel.Request) mockmodel.Reply {
			if slices.ContainsFunc(r.Messages, func(m mockmodel.Message) bool { return m.Role == "tool" && m.Name == "" }) {
				return failsWith(http.StatusBadRequest, words)
			}
			return mockmodel.Reply{Text: []string{"ok"}}
		})
		w.start()
		for _, requests := range []int{3, 5} {
			w.model.Script(mockmodel.Reply{ToolCalls: []mockmodel.ToolCall{chatRead("a.txt"), chatCall("ls", obj{})}})
			equal(t, w.ask("look").Text, "ok")
			w.modelCalls(requests)
			sent := w.lastRequest().Messages
			equal(t, []string{sent[len(sent)-2].Name, sent[len(sent)-1].Name}, []string{"read_file", "ls"})
		}
	})
}
