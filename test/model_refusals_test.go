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
	equal(t, len(w.Popups("does not take")), 1)
	equal(t, len(w.turnNotices("was not run")), 2) // A call that is written as text must be of a tool that was sent.
}
