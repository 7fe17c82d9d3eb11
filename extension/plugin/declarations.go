package plugin

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// readDeclarations reads the bounds that a manifest sets on its handshake.
func (rt *Runtime) readDeclarations(o object) {
	rt.Intercepts = readSet(o.get("intercepts"), isPoint, func(n node, name string) {
		n.fail("unknown point %q", name)
	})
	rt.Replaces = readSet(o.get("replaces"), IsSlot, func(n node, name string) {
		n.fail("unknown slot %q", name)
	})
	rt.Capabilities = readSet(o.get("capabilities"), isCapability, func(n node, name string) {
		n.warn("capability %q is not supported, ignored", name)
	})
	tools := o.get("tools")
	rt.Tools = readTools(tools)
	if len(rt.Tools) > 0 && !slices.Contains(rt.Capabilities, CapTools) {
		tools.fail("needs %q in runtime.capabilities", CapTools)
	}
}

// readSet returns a list's valid names in order, each once.
func readSet(n node, valid func(string) bool, invalid func(node, string)) []string {
	var names []string
	seen := map[string]bool{}
	for _, item := range n.list() {
		switch name := item.requiredText(); {
		case !valid(name):
			invalid(item, name)
		case !seen[name]:
			seen[name] = true
			names = append(names, name)
		}
	}
	return names
}

func isPoint(name string) bool { return extension.IsHookPoint(name) || extension.IsEditorPoint(name) }

func isCapability(name string) bool {
	return slices.Contains([]string{CapInterceptors, CapStrategies, CapProviders, CapUI, CapTools}, name)
}

// IsSlot reports whether name is a replacement slot: a fixed one, tool:NAME,
// provider:NAME/MODEL or provider:plugin/ID/NAME/MODEL.
func IsSlot(name string) bool {
	switch name {
	case extension.SlotSystemPrompt, extension.SlotContext, extension.SlotProviderRequest,
		extension.SlotProviderResponse, extension.SlotCompaction, extension.SlotPermission,
		extension.SlotSessionPolicy, extension.SlotFrontendEvents:
		return true
	}
	kind, target, _ := strings.Cut(name, ":")
	if target == "" || strings.ContainsFunc(target, unicode.IsSpace) {
		return false
	}
	if kind != "provider" {
		return kind == "tool"
	}
	parts := strings.Split(target, "/")
	return !slices.Contains(parts, "") && (len(parts) == 2 || len(parts) == 4 && parts[0] == "plugin")
}

// IsToolName reports whether a sidecar's tool may be called name.
func IsToolName(name string) bool {
	return name != "" && len(name) <= 48 && madeOf(name, alphanumeric+"_-")
}

func readTools(n node) []extension.ToolSpec {
	var tools []extension.ToolSpec
	seen := map[string]bool{}
	for _, item := range n.list() {
		o := item.object()
		name, schema := o.get("name"), o.get("inputSchema")
		tool := extension.ToolSpec{
			Name:        name.requiredText(),
			Description: o.get("description").text(),
			InputSchema: json.RawMessage(schema.raw),
			ReadOnly:    o.get("readOnly").boolean(),
		}
		if tool.Name != "" && !IsToolName(tool.Name) {
			name.fail("%q must be 1 to 48 letters, digits, '_' or '-'", tool.Name)
		}
		if seen[tool.Name] {
			name.fail("%q is given twice", tool.Name)
		}
		seen[tool.Name] = true
		if kind := schema.object().get("type"); kind.text() != "object" {
			kind.fail(`must be "object"`)
		}
		o.warnUnknown()
		tools = append(tools, tool)
	}
	return tools
}
