package hook

import (
	"bytes"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/proc"
)

// writeTranscript writes the event's messages to a new file, one to a line as
// Claude Code does.
func (e *Event) writeTranscript() (path string, remove func(), err error) {
	var lines bytes.Buffer
	for _, m := range e.Transcript {
		role, blocks := e.claudeMessage(m)
		line, err := jsonx.Marshal(map[string]any{"type": role, "sessionId": e.SessionID, "cwd": e.Root,
			"message": map[string]any{"role": role, "content": blocks}})
		if err != nil {
			return "", nil, err
		}
		lines.Write(append(line, '\n'))
	}
	return proc.WriteTemp("reasonix-ls-transcript-*.jsonl", lines.Bytes())
}

func (e *Event) claudeMessage(m extension.Message) (role string, content any) {
	switch m.Role {
	case extension.RoleTool:
		return "user", []any{map[string]any{"type": "tool_result", "tool_use_id": m.ToolCallID, "content": m.Content}}
	case extension.RoleAssistant:
		var blocks []any
		if m.Content != "" {
			blocks = append(blocks, map[string]any{"type": "text", "text": m.Content})
		}
		for _, call := range m.ToolCalls {
			blocks = append(blocks, map[string]any{"type": "tool_use", "id": call.ID, "name": claudeName(call.Name), "input": claudeArguments(call, e.Root)})
		}
		return "assistant", blocks
	}
	return "user", m.Content
}
