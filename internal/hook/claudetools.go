package hook

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

// renamedArguments has Claude Code's names for those of a tool's arguments that it calls otherwise.
var renamedArguments = map[string]map[string]string{
	"read_file":  {"path": "file_path"},
	"write_file": {"path": "file_path"},
	"edit_file":  {"path": "file_path"},
	"bash":       {"timeout_ms": "timeout"},
	"grep":       {"ignore_case": "-i", "context": "-C"},
	"run_skill":  {"name": "skill", "arguments": "args"},
	"task":       {"profile": "subagent_type"},
}

func claudeName(ours string) string { return plugin.ClaudeToolNames(ours)[0] }

// claudeNames lists what a matcher of p may call a tool.
func claudeNames(p *plugin.Plugin, ours string) []string {
	names := plugin.ClaudeToolNames(ours)
	for _, server := range p.Contributes.MCPServers {
		if strings.HasPrefix(ours, "mcp__"+server.Name+"__") {
			names = append(names, "mcp__plugin_"+p.Name+"_"+strings.TrimPrefix(ours, "mcp__"))
		}
	}
	return names
}

type arguments map[string]json.RawMessage

func (a arguments) text(name string) (text string) {
	_ = jsonx.Unmarshal(a[name], &text) // Any other value reads as empty.
	return text
}

// rename lets the value under from win, since that is the one which counts.
func (a arguments) rename(from, to string) {
	if value, ok := a[from]; ok {
		a[to] = value
		delete(a, from)
	}
}

// shiftOffset converts the first line of a read, which Claude Code counts from 1.
func (a arguments) shiftOffset(tool string, by int) {
	if line, err := strconv.Atoi(string(a["offset"])); err == nil && tool == "read_file" {
		a["offset"] = strconv.AppendInt(nil, int64(max(0, line+by)), 10)
	}
}

// claudeArguments returns a call's arguments under Claude Code's names, with a file's path absolute.
func claudeArguments(call extension.ToolCall, root string) arguments {
	args := arguments{}
	_ = jsonx.Unmarshal([]byte(call.Arguments), &args) // A call reaches hooks only with an object.
	names := renamedArguments[call.Name]
	if path := args.text("path"); path != "" && names["path"] != "" {
		if !filepath.IsAbs(path) {
			path = filepath.Join(root, path)
		}
		args["path"], _ = jsonx.Marshal(filepath.Clean(path))
	}
	for ours, theirs := range names {
		args.rename(ours, theirs)
	}
	args.shiftOffset(call.Name, 1)
	return args
}

// ourArguments undoes [claudeArguments] on a hook's updatedInput.
func ourArguments(call extension.ToolCall, root string, updated arguments) (string, error) {
	args, own := maps.Clone(updated), arguments{}
	names := renamedArguments[call.Name]
	_ = jsonx.Unmarshal([]byte(call.Arguments), &own)
	if names["path"] != "" && args.text("file_path") == claudeArguments(call, root).text("file_path") && own["path"] != nil {
		args["file_path"] = own["path"] // as the model wrote it
	}
	for ours, theirs := range names {
		args.rename(theirs, ours)
	}
	args.shiftOffset(call.Name, -1)
	text, err := jsonx.Marshal(args)
	return string(text), err
}

// claudeResponse gives a result the shape that Claude Code has for that tool.
func claudeResponse(call extension.ToolCall, root, result string) any {
	path := claudeArguments(call, root).text("file_path")
	switch call.Name {
	case "bash":
		return map[string]any{"stdout": result, "stderr": "", "interrupted": false}
	case "read_file":
		return map[string]any{"type": "text", "file": map[string]any{"filePath": path, "content": result}}
	case "write_file", "edit_file":
		return map[string]any{"filePath": path, "success": true}
	}
	return result
}
