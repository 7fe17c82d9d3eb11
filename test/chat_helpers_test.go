package test

import (
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// following continues the conversation of a turn.
func following(before turn) obj { return obj{"conversationId": before.ConversationID} }

// chatCall is a tool call with an id of its own.
func chatCall(name string, args obj) mockmodel.ToolCall {
	text, _ := json.Marshal(args)
	return mockmodel.ToolCall{ID: "call_" + rand.Text(), Name: name, Arguments: string(text)}
}

func chatRead(path string) mockmodel.ToolCall    { return chatCall("read_file", obj{"path": path}) }
func chatBash(command string) mockmodel.ToolCall { return chatCall("bash", obj{"command": command}) }

func chatEdit(path, old, text string) mockmodel.ToolCall {
	return chatCall("edit_file", obj{"path": path, "old_string": old, "new_string": text})
}

func chatWrite(path, content string) mockmodel.ToolCall {
	return chatCall("write_file", obj{"path": path, "content": content})
}

// plans has the model make the calls, one in each of its next answers.
func (w *world) plans(calls ...mockmodel.ToolCall) {
	for _, call := range calls {
		w.model.Script(mockmodel.Reply{ToolCalls: []mockmodel.ToolCall{call}})
	}
}

// carriesOut runs a turn in which the model makes the calls, and returns the last result.
func (w *world) carriesOut(calls ...mockmodel.ToolCall) string {
	w.t.Helper()
	w.plans(calls...)
	w.ask("go on")
	return w.toldOf(calls[len(calls)-1])
}

// toldOf is a call's result, as the model's latest request has it.
func (w *world) toldOf(call mockmodel.ToolCall) string {
	w.t.Helper()
	for _, m := range w.lastRequest().Messages {
		if m.ToolCallID == call.ID {
			return m.Content
		}
	}
	w.t.Fatalf("no result of %s in:\n%s", call.Name, w.sent())
	return ""
}

// lastPrompt is the final message of the model's latest request.
func (w *world) lastPrompt() string {
	w.t.Helper()
	messages := w.lastRequest().Messages
	return messages[len(messages)-1].Content
}

func toolsOffered(r mockmodel.Request) (names []string) {
	for _, tool := range r.Tools {
		names = append(names, tool.Name)
	}
	return names
}

func (w *world) onDisk(name string) bool {
	_, err := os.Stat(w.path(name))
	return err == nil
}

// smallWindow gives the model a context window that a few long turns fill.
func (w *world) smallWindow() { w.rawConfig(w.configText("") + "context_window = 8000\n") }

// contributor adds a plugin named kit with no sidecar and these files.
func (w *world) contributor(files map[string]string) {
	dir := filepath.Join(w.dir, "plugins", "kit")
	for name, text := range files {
		w.write(filepath.Join(dir, name), text)
	}
	kinds := obj{}
	for name := range files {
		kind, _, _ := strings.Cut(name, "/")
		kinds[kind] = kind
	}
	manifest, err := json.Marshal(obj{"apiVersion": "reasonix.io/plugin/v2", "name": "kit", "contributes": kinds})
	must(w.t, err)
	w.write(filepath.Join(dir, "reasonix-plugin.json"), string(manifest))
	w.use(dir)
}

// reviews waits for the diff that holds every part, and picks Accept or Reject in it.
func (w *world) reviews(verdict string, parts ...string) {
	w.t.Helper()
	w.WaitShown(parts...).Pick(verdict)
}

// payloadIs expects a call's whole payload.
func payloadIs(t testing.TB, c *puppet.Call, want obj) {
	t.Helper()
	var got obj
	must(t, json.Unmarshal(c.Payload, &got))
	equal(t, got, want)
}
