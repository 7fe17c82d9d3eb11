package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

const (
	// schemaKey holds, in a tool's _meta, its schema as the server wrote it.
	schemaKey = "reasonix-ls/schema"
	// endBytes is how much is kept of each end of a result.
	endBytes = 200 << 10
	// maxOtherMember is the size of the largest member of a result that passes as it is.
	maxOtherMember = 128 << 10
	maxArguments   = 100 // of a prompt
)

type table = map[string]any

// mapList replaces each item of a list, if there is one of that name. It keeps one more
// than maxItems, so that its reader can tell that the list is too long.
func (m members) mapList(name string, simplify func(members) table) {
	if m.has(name) && m[name][0] == '[' {
		var items []table
		for _, item := range atMost(maxItems+1, m.list(name)) {
			items = append(items, simplify(membersOf(item)))
		}
		m.set(name, items)
	}
}

// simplified reduces a result to what we use. The library would fail a whole list for
// one mistyped member, fail a call for one unknown kind of content, and round large numbers.
func simplified(result json.RawMessage) json.RawMessage {
	m := membersOf(result)
	if m == nil {
		return result
	}
	maps.DeleteFunc(m, func(name string, value json.RawMessage) bool {
		return len(value) > maxOtherMember && !slices.Contains([]string{"tools", "prompts", "messages", "content", "structuredContent"}, name)
	})
	m.mapList("tools", simpleTool)
	m.mapList("prompts", simplePrompt)
	m.mapList("messages", func(message members) table {
		text, _ := blockText(message["content"])
		return table{"role": message.text("role"), "content": textBlock(text)}
	})
	if m.has("content") || m.has("structuredContent") {
		m.set("content", []table{textBlock(resultText(m))})
		delete(m, "structuredContent")
	}
	result, _ = jsonx.Marshal(m)
	return result
}

func atMost[T any](limit int, list []T) []T { return list[:min(len(list), limit)] }

func textBlock(text string) table { return table{"type": "text", "text": text} }

func descriptionOf(item members) string {
	return redact.Head(strings.TrimSpace(strings.ToValidUTF8(cmp.Or(item.text("description"), item.text("title")), "")), maxDescription)
}

// simpleTool cuts a schema just past its limit, since the library keeps every page of tools.
func simpleTool(t members) table {
	schema := json.RawMessage(atMost(maxSchemaBytes+1, t["inputSchema"]))
	simple := table{"name": t.text("name"), "description": descriptionOf(t), "inputSchema": table{},
		"annotations": table{"readOnlyHint": membersOf(t["annotations"]).flag("readOnlyHint")}, "_meta": table{schemaKey: string(schema)}}
	if len(schema) <= maxSchemaBytes && strings.Contains(string(schema), "x-mcp-header") { // The library sends those arguments as headers too.
		simple["inputSchema"] = schema
	}
	return simple
}

func simplePrompt(p members) table {
	var arguments []table
	for _, item := range atMost(maxArguments, p.list("arguments")) {
		argument := membersOf(item)
		arguments = append(arguments, table{"name": argument.text("name"), "required": argument.flag("required")})
	}
	return table{"name": p.text("name"), "description": descriptionOf(p), "arguments": arguments}
}

// resultText joins a call's content. Servers repeat structured content as text, so it counts only when there is none.
func resultText(result members) string {
	blocks := result.list("content")
	if blocks == nil && result.has("content") {
		blocks = []json.RawMessage{result["content"]}
	}
	var parts []string
	hasText := false
	for _, block := range blocks {
		text, isText := blockText(block)
		parts, hasText = append(parts, text), hasText || isText && text != ""
	}
	if len(blocks) == maxParts {
		parts = append(parts, fmt.Sprintf("[any content after the first %d blocks left out]", maxParts))
	}
	if !hasText && result.has("structuredContent") {
		parts = append(parts, string(result["structuredContent"]))
	}
	text := redact.Known(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n"))
	if len(text) <= 2*endBytes {
		return text
	}
	head, tail := redact.Head(text, endBytes), redact.Tail(text, endBytes)
	return fmt.Sprintf("%s\n[%d bytes cut]\n%s", head, len(text)-len(head)-len(tail), tail)
}

// blockText returns a block of text as it is, and a note in place of any other.
func blockText(value json.RawMessage) (text string, isText bool) {
	block := membersOf(value)
	note := func(parts ...string) string { return "[" + display.Join(", ", parts...) + "]" }
	leftOut := func(what string, of members, data string) string {
		return note(what+" left out", of.text("uri"), redact.Head(of.text("mimeType"), display.MaxTitle), fmt.Sprintf("%d bytes", len(strings.TrimRight(of.text(data), "="))*3/4))
	}
	switch kind := block.text("type"); {
	case block == nil:
		return textOr(value, ""), true
	case kind == "text":
		return textOr(block["text"], string(block["text"])), true
	case kind == "image", kind == "audio":
		return leftOut(kind, block, "data"), false
	case kind == "resource_link":
		return note("link to "+block.text("uri"), block.text("name"), block.text("description")), false
	case kind != "resource":
		return note(fmt.Sprintf("content of the unknown type %.80q left out", kind)), false
	}
	resource := membersOf(block["resource"])
	if resource.has("blob") {
		return leftOut("resource", resource, "blob"), false
	}
	return note("resource "+resource.text("uri")) + "\n" + resource.text("text"), false
}
