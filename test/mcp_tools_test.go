package test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

func TestMCPOddToolsFailNoRequest(t *testing.T) {
	w := newWorld(t)
	w.model.Enforce(mockmodel.OpenAI)
	w.config("[permissions]\nallow = [\"mcp__*\"]\ndeny = [\"mcp__my.srv__crash\"]\n" + w.mcpTable("my.srv", "odd"))
	w.start().ask("hello")
	offered := w.mcpOffered()
	equal(t, len(offered), 8+10)
	has(t, strings.Join(w.mcpServer("my.srv").Warnings, "\n"), `"twice" is left out`, `"scalar" is left out`)
	equal(t, slices.Contains(offered, "mcp__my_srv_604048__crash"), false)
	for i, want := range []string{"a.b/c d", "a_b_c_d", "twice", "Twice", "long1", "long2", "hinted"} {
		has(t, w.carriesOut(chatCall(offered[i], obj{})), want+" got {}")
	}
	i := slices.IndexFunc(w.lastRequest().Tools, func(tool mockmodel.Tool) bool { return strings.HasSuffix(tool.Name, "__either") })
	schema := string(w.lastRequest().Tools[i].Parameters)
	lacks(t, schema, "anyOf", "$filter")
	has(t, schema, `"type":"object"`, `"items":{}`)
	renamed := regexp.MustCompile(`filter_\w+`).FindString(schema)
	has(t, w.mcpCall("my_srv_604048__either", obj{renamed: "x"}), `{"$filter":"x"}`)
}

func TestMCPResultsBecomeText(t *testing.T) {
	w := newWorld(t)
	w.rawConfig(w.configText(mcpAllowed+w.mcpTable("s")) + "context_window = 32000\n")
	w.setenv("LONG", strings.Repeat("many words ", 10_000))
	fitted := w.start().mcpCall("s__env", nil)
	has(t, fitted, "LONG=many words", "in "+w.root+".")
	equal(t, len(fitted)/3 < 32000*3/4, true)
	for result, want := range map[string]string{
		`{"content":[{"type":"image","mimeType":"image/png","data":"!!!!"},{"type":"text","text":"a cat"}]}`: "[image left out, image/png, 3 bytes]\na cat",
		`{"content":[{"type":"hologram"}]}`:                                  `[content of the unknown type "hologram" left out]`,
		`{"content":[],"structuredContent":{"id":9007199254740993}}`:         `{"id":9007199254740993}`,
		`{"content":[{"type":"text","text":"one"}],"structuredContent":[1]}`: "one",
		`{"content":[{"type":"text","text":"no such row"}],"isError":true}`:  "error: no such row",
		`{}`: "(no output)",
	} {
		equal(t, w.mcpCall("s__give", obj{"result": json.RawMessage(result)}), want)
	}
	equal(t, w.mcpCall("s__progress", nil), "finished")
	has(t, strings.Join(w.mcpServer("s").Log, "\n"), "a log notice")
	for method, feature := range map[string]string{"sampling/createMessage": "sampling", "elicitation/create": "elicitation"} {
		has(t, w.mcpCall("s__ask", obj{"method": method}), "reasonix-ls does not support "+feature, "[The server asked for "+feature)
	}
	equal(t, w.mcpCall("s__ask", obj{"method": "ping"}), "the answer had the error ")
}

func TestMCPResultsAndPromptsPassTheGuards(t *testing.T) {
	w := newWorld(t)
	const secret = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	w.use(example("secret-guard"))
	w.setenv("PLANTED", secret)
	w.config(mcpAllowed + w.mcpTable("s"))
	has(t, w.start().mcpCall("s__env", nil), "PLANTED=")
	lacks(t, w.sent(), secret)
	w.ask("/mcp__s__greet " + secret)
	has(t, w.lastPrompt(), "Greet")
	lacks(t, w.sent(), secret)
}

func TestMCPPromptsAreCommands(t *testing.T) {
	w := newWorld(t)
	w.config(w.mcpTable("s"))
	w.start()
	for typed, want := range map[string]string{
		`Ann`:                    `{"who":"Ann"}`,
		`"Ann Lee" very warmly`:  `{"how":"very warmly","who":"Ann Lee"}`,
		`how='in verse' Ann Lee`: `{"how":"in verse","who":"Ann Lee"}`,
	} {
		w.ask("/mcp__s__greet " + typed)
		equal(t, w.lastPrompt(), "Greet "+want)
	}
	w.try("/mcp__s__greet").Refused(`needs the argument "who"`, "who [how]")
	has(t, string(w.Go("reasonix/suggest", obj{"text": "/mcp"}).Wait().Result), "/mcp__s__greet")
}

func TestMCPToolsChangeBetweenTurns(t *testing.T) {
	w := newWorld(t)
	w.config(mcpAllowed + w.mcpTable("s"))
	equal(t, w.start().mcpCall("s__grow", nil), "grown")
	lacks(t, strings.Join(w.mcpOffered(), " "), "sprout")
	equal(t, len(w.mcpSaw("s", "tools/list")), 1)
	has(t, w.mcpCall("s__sprout", nil), "sprout got")
	equal(t, len(w.mcpSaw("s", "tools/list")), 2)
}

func TestMCPManyToolsKeepToTheirShare(t *testing.T) {
	each(t, map[string]int{"small window": 16_000, "large window": 1_000_000}, func(t *testing.T, w *world, window int) {
		w.rawConfig(w.configText(mcpAllowed+w.mcpTable("a", "many")+w.mcpTable("b")) + fmt.Sprintf("context_window = %d\n", window))
		first := w.start().ask("hello")
		equal(t, w.mcpServer("a").Tools, 1000)
		has(t, strings.Join(w.mcpOffered(), " "), "mcp__a__task0", "mcp__b__echo")
		lacks(t, strings.Join(w.mcpOffered(), " "), "task987")

		w.plans(chatCall("find_tools", obj{"query": "task987"}), chatCall("mcp__a__task987", obj{}))
		w.ask("find it", following(first))
		has(t, w.lastPrompt(), "task987 got")
		w.ask("and again", following(first))
		for _, request := range w.model.Requests()[2:] {
			mcpOnly := slices.DeleteFunc(slices.Clone(request.Tools), func(tool mockmodel.Tool) bool { return !strings.HasPrefix(tool.Name, "mcp__") })
			has(t, mcpJSON(mcpOnly), "mcp__a__task987")
			equal(t, len(mcpJSON(mcpOnly))/3 <= window/5 && len(request.Tools) <= 128, true)
		}
	})
}

func TestMCPToolsAskUnlessARuleAllows(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nwrite = \"allow\"\nbash = \"allow\"\nallow = [\"mcp__docs\"]\nask = [\"mcp__docs__give\"]\n" + w.mcpTable("docs") + w.mcpTable("s"))
	has(t, w.start().mcpCall("docs__echo", nil), "echo got")
	has(t, w.mcpCall("docs__give", nil), "the user refused")
	has(t, w.mcpCall("s__echo", nil), "the user refused")
	has(t, w.mcpQuestions("mcp__s__echo")[0], "its server says that it is read-only")
	equal(t, w.mcpSaw("s", "tools/call"), nil)
	w.Choose("Always allow")
	has(t, w.mcpCall("s__echo", nil), "echo got")
	has(t, w.mcpCall("s__echo", nil), "echo got")
	equal(t, len(w.mcpQuestions()), 3)
}

func TestMCPToolsChangeOverHTTP(t *testing.T) {
	w := newWorld(t)
	remote, address := w.mcpRemote("s", "notices")
	w.config(mcpAllowed + fmt.Sprintf("[mcp.s]\nurl = %q\n", address))
	w.start().ask("hello")
	lacks(t, strings.Join(w.mcpOffered(), " "), "sprout")
	remote.Changes <- struct{}{}
	w.Until("the notice to be read", func() bool { return len(w.mcpSaw("s", "after-the-notice")) == 1 })
	has(t, w.mcpCall("s__sprout", nil), "sprout got")
}

func TestMCPDeniedToolsTakeNoRoom(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\ndeny = [\"mcp__a\"]\n" + w.mcpTable("a", "many") + w.mcpTable("b"))
	w.start().ask("hello")
	equal(t, len(w.mcpOffered()), w.mcpServer("b").Tools)
	lacks(t, strings.Join(toolsOffered(w.lastRequest()), " "), "find_tools")
}

func TestMCPAPackagesAgentUsesItsServer(t *testing.T) {
	w := newWorld(t)
	w.config(mcpAllowed)
	w.use(w.writeUnder("pack", map[string]string{
		".claude-plugin/plugin.json": `{"name":"pack"}`,
		".mcp.json":                  mcpJSON(obj{"docs": w.mcpEntry("docs"), "my.srv": w.mcpEntry("dotted")}),
		"agents/finder.md": "---\ndescription: Finds\ntools: mcp__plugin_pack_docs__echo, mcp__plugin_pack_my_srv__g*\n" +
			"disallowedTools: mcp__plugin_pack_my_srv__grow\n---\nYou are the FINDER.",
	}))
	w.plans(chatTask("pack:finder", "find"), chatCall("mcp__docs__echo", obj{"q": 1}))
	w.says("REPORT")
	w.start().ask("go")
	inner := w.model.Requests()[2]
	has(t, inner.Text(), "FINDER", `echo got {"q":1}`)
	equal(t, toolsOffered(inner), []string{"mcp__docs__echo", "mcp__my_srv_604048__give"})
}
