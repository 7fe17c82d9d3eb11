package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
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
)

type table = map[string]any

// members is a JSON object. A member that is missing, or of another type than is asked for, reads as empty.
type members map[string]json.RawMessage

func membersOf(value json.RawMessage) (m members) {
	_ = jsonx.Unmarshal(value, &m)
	return m
}

func (m members) text(name string) string { return textOr(m[name], "") }
func (m members) flag(name string) bool   { return string(m[name]) == "true" }
func (m members) has(name string) bool    { return m[name] != nil && string(m[name]) != "null" }

func (m members) list(name string) (items []json.RawMessage) {
	_ = jsonx.Unmarshal(m[name], &items)
	return items
}

func (m members) set(name string, value any) {
	m[name], _ = jsonx.Marshal(value) // The values come from JSON.
}

// mapList replaces each item of a list, if there is one of that name.
func (m members) mapList(name string, simplify func(members) table) {
	if m.has(name) && m[name][0] == '[' {
		var items []table
		for _, item := range m.list(name) {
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

func textBlock(text string) table { return table{"type": "text", "text": text} }

func simpleTool(t members) table {
	schema := t["inputSchema"]
	simple := table{"name": t.text("name"), "description": cmp.Or(t.text("description"), t.text("title")), "inputSchema": table{},
		"annotations": table{"readOnlyHint": membersOf(t["annotations"]).flag("readOnlyHint")}, "_meta": table{schemaKey: string(schema)}}
	if len(schema) <= maxSchemaBytes && strings.Contains(string(schema), "x-mcp-header") { // The library sends those arguments as headers too.
		simple["inputSchema"] = schema
	}
	return simple
}

func simplePrompt(p members) table {
	var arguments []table
	for _, item := range p.list("arguments") {
		argument := membersOf(item)
		arguments = append(arguments, table{"name": argument.text("name"), "required": argument.flag("required")})
	}
	return table{"name": p.text("name"), "description": cmp.Or(p.text("description"), p.text("title")), "arguments": arguments}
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
