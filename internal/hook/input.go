package hook

import (
	"encoding/json"
	"maps"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

// input returns the line that h reads from its standard input.
func (e *Event) input(h plugin.Hook, transcriptPath string) ([]byte, error) {
	members := e.nativeInput()
	if speaksClaude(h) {
		members = e.claudeInput(transcriptPath)
	}
	if h.Format == plugin.HookMixed { // Reasonix gives these every member at every event.
		all := map[string]any{"tool_input": json.RawMessage("{}"), "is_interrupt": false}
		for _, name := range []string{"tool_name", "tool_response", "prompt", "last_assistant_message", "source", "reason",
			"notification_type", "message", "trigger", "error"} {
			all[name] = ""
		}
		maps.Copy(all, members)
		members = all
	}
	line, err := jsonx.Marshal(members)
	return append(line, '\n'), err
}

// nativeInput leaves out what is empty.
func (e *Event) nativeInput() map[string]any {
	members := map[string]any{"event": e.Name, "cwd": e.Root, "sessionId": e.SessionID, "toolName": e.Call.Name, "subject": e.Subject,
		"toolResult": e.Result, "prompt": e.Prompt, "lastAssistantText": e.Answer, "message": e.Message, "reasoning": e.Reasoning, "error": e.Error}
	switch e.Name {
	case plugin.EventSessionStart:
		members["source"] = e.Kind
	case plugin.EventSessionEnd:
		members["reason"] = e.Kind
	case plugin.EventNotification:
		members["notificationType"] = e.Kind
	case plugin.EventPreCompact:
		members["trigger"] = e.Kind
	case plugin.EventUserPromptSubmit, plugin.EventPostLLMCall, plugin.EventStop, plugin.EventStopFailure:
		members["turn"] = e.Turn
	}
	maps.DeleteFunc(members, func(name string, value any) bool { return value == "" && name != "cwd" })
	if e.Call.Name != "" {
		members["toolArgs"] = json.RawMessage(e.Call.Arguments)
	}
	if e.Interrupted {
		members["isInterrupt"] = true
	}
	return members
}

func (e *Event) claudeInput(transcriptPath string) map[string]any {
	members := map[string]any{"hook_event_name": e.Name, "session_id": e.SessionID, "cwd": e.Root,
		"transcript_path": transcriptPath, "permission_mode": "default"}
	if e.Call.Name != "" {
		members["tool_name"], members["tool_input"], members["tool_use_id"] = claudeName(e.Call.Name), claudeArguments(e.Call, e.Root), e.Call.ID
	}
	if e.AgentID != "" {
		members["agent_id"], members["agent_type"] = e.AgentID, e.Agent
	}
	switch e.Name {
	case plugin.EventSessionStart:
		members["source"] = e.Kind
	case plugin.EventSessionEnd:
		members["reason"] = e.Kind
	case plugin.EventUserPromptSubmit:
		members["prompt"] = e.Typed
	case plugin.EventNotification:
		members["notification_type"], members["message"] = e.Kind, e.Message
	case plugin.EventPreCompact:
		members["trigger"], members["custom_instructions"] = e.Kind, ""
	case plugin.EventPostToolUse:
		members["tool_response"] = claudeResponse(e.Call, e.Root, e.Result)
	case plugin.EventPostToolUseFailure, plugin.EventStopFailure:
		members["error"], members["is_interrupt"] = e.Error, e.Interrupted
	case plugin.EventStop, plugin.EventSubagentStop:
		members["stop_hook_active"], members["last_assistant_message"] = e.Continued, e.Answer
	}
	return members
}
