package openai

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers/adapt"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

// toolsNamed defines tools, of which those with "bad" in their name are described as bad.
func toolsNamed(names string) (tools []extension.ToolSchema) {
	for name := range strings.FieldsSeq(names) {
		tools = append(tools, extension.ToolSchema{Name: name, Description: fmt.Sprint("bad: ", strings.Contains(name, "bad"))})
	}
	return tools
}

// blaming returns a server that refuses the first bad tool, whose name and place it puts into words.
func blaming(t *testing.T, words string) *mockmodel.Server {
	m := mockmodel.New(t)
	m.Handle(func(r mockmodel.Request) reply {
		if i := slices.IndexFunc(r.Tools, func(tool mockmodel.Tool) bool { return tool.Description == "bad: true" }); i >= 0 {
			return reply{Status: 400, Body: strings.NewReplacer("NAME", r.Tools[i].Name, "PLACE", fmt.Sprint(i)).Replace(words)}
		}
		return reply{Text: []string{"ok"}}
	})
	return m
}

func lastTools(m *mockmodel.Server) string {
	var names []string
	for _, tool := range m.Requests()[len(m.Requests())-1].Tools {
		names = append(names, tool.Name)
	}
	return strings.Join(names, " ")
}

const anthropicBlames = "tools.PLACE.custom.input_schema: JSON schema is invalid."

// The forms are those in ogx-ai/ogx#3602 (OpenAI), anthropics/claude-code#63673, MarkusPfundstein/mcp-obsidian#21
// and anomalyco/opencode#2687 (Gemini), and Vertex AI's. Some are varied as a gateway might vary them.
func TestOnlyTheToolsThatARefusalPointsAtAreLeftOut(t *testing.T) {
	const first, second = "mcp__context7__get-bad-Library-docs", "mcp__think__bad"
	for _, words := range []string{
		"Invalid schema for function 'NAME': In context=('properties', 'temperature'), array schema missing items.",
		`{"error":{"message":"Invalid schema for function 'NAME'","param":"tools[0].function.parameters"}}`,
		`{"error":{"message":"Invalid 'tools[PLACE].description': string too long."}}`,
		anthropicBlames,
		"* GenerateContentRequest.tools[0].function_declarations[PLACE].parameters.properties[query].properties: should be non-empty for OBJECT type",
		"* GenerateContentRequest.tools[PLACE].function_declarations[0].parameters.properties[summary].items: missing field.",
		"Invalid value at 'tools.function_declarations[PLACE].parameters.properties[1].value.enum[0]' (TYPE_STRING), true",
		"Unable to submit request because `NAME` functionDeclaration `parameters.x` schema didn't specify the schema type field.",
	} {
		m := blaming(t, words)
		p := open(t, spec{BaseURL: m.URL})
		call, losses := fullChat()
		call.Request.Tools = toolsNamed("f " + first + " " + second + " g")
		run(p, call)
		got, told := run(p, call), strings.Join(*losses, "\n")
		if got.err != nil || len(m.Requests()) != 4 || lastTools(m) != "f g" || call.Memory.For(call.Request.Tools) != 0 ||
			len(*losses) != 2 || !strings.Contains(told, "of "+first+",") || !strings.Contains(told, "of "+second+",") {
			t.Errorf("%s: got %v after %d requests, the last with %q; told %q", words, got.err, len(m.Requests()), lastTools(m), told)
		}
		call.Request.Tools[1].Description = "mended"
		if run(p, call); len(m.Requests()) != 5 || lastTools(m) != "f "+first+" g" {
			t.Errorf("%s: sent %q once a tool was mended", words, lastTools(m))
		}
	}
}

func TestOneRefusalMayPointAtSeveralTools(t *testing.T) {
	m := refusing(t, "bad: true", 400, "* tools[0].function_declarations[0].parameters: missing field.\n* tools[0].function_declarations[2].name: invalid.")
	call, losses := fullChat()
	call.Request.Tools = toolsNamed("bad1 f bad2")
	run(open(t, spec{BaseURL: m.URL}), call)
	if len(m.Requests()) != 2 || lastTools(m) != "f" || len(*losses) != 1 || !strings.Contains((*losses)[0], "bad1, bad2") {
		t.Errorf("%d requests, the last with %q; told %q", len(m.Requests()), lastTools(m), *losses)
	}
}

func TestWhereLeavingOutSingleToolsIsNoWayOutTheAnswerStillComes(t *testing.T) {
	for names, words := range map[string]string{
		"bad": anthropicBlames,
		"f bad1 bad2 bad3 bad4 bad5 bad6 bad7 bad8 bad9": anthropicBlames,
		"bad f": "tools.1.custom.input_schema: JSON schema is invalid.", // the wrong one
	} {
		m := blaming(t, words)
		p := open(t, spec{BaseURL: m.URL})
		call, losses := fullChat()
		call.Request.Tools = toolsNamed(names)
		if got := run(p, call); got.err != nil || len(m.Requests()) > adapt.MaxSteps+1 || len(*losses) != 1 || !strings.Contains((*losses)[0], "runs none") {
			t.Errorf("%s: got %v after %d requests; told %q", names, got.err, len(m.Requests()), *losses)
		}
		call.Request.Tools = toolsNamed("f")
		if run(p, call); lastTools(m) != "f" {
			t.Errorf("%s: a good tool stays lost", names)
		}
	}
}

func TestWithOnlyRefusedToolsLeftEarlierCallsGoAsText(t *testing.T) {
	m := blaming(t, anthropicBlames)
	p := open(t, spec{BaseURL: m.URL})
	call, _ := fullChat()
	for _, names := range []string{"f bad", "bad"} {
		call.Request.Tools = toolsNamed(names)
		run(p, call)
	}
	if sent := m.Requests(); len(sent) != 3 || strings.Contains(string(sent[2].Body), `"tool`) {
		t.Errorf("%d requests, the last %s", len(sent), sent[len(sent)-1].Body)
	}
}
