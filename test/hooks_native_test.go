package test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

func TestNativeHooksRunInOrderWithTheirInput(t *testing.T) {
	w := newWorld(t)
	hooks := obj{}
	for _, event := range strings.Fields("SessionStart UserPromptSubmit PermissionRequest PreToolUse PostToolUse PostToolUseFailure Stop SessionEnd") {
		hooks[event] = nativeHook(noting("all"))
	}
	hooks["Notification"] = nativeHook(noting("waiting"))
	w.hooked(hooks, nil).start().Choose("Allow")
	w.plans(chatBash("echo one"), chatRead("missing.txt"))
	w.says("done")
	id := w.ask("hello").ConversationID
	w.Run("chat", obj{"new": true, "conversationId": id}).OK()
	w.Until("the last hooks", func() bool { return strings.Count(w.note("all")+w.note("waiting"), "\n") == 11 })

	failure := w.inputs("all")[6]["error"]
	has(t, failure.(string), "missing.txt")
	bash, read := obj{"command": "echo one"}, obj{"path": "missing.txt"}
	want := []obj{
		{"event": "SessionStart", "source": "startup"},
		{"event": "UserPromptSubmit", "prompt": "hello", "turn": 1.0},
		{"event": "PermissionRequest", "toolName": "bash", "toolArgs": bash, "subject": "echo one"},
		{"event": "PreToolUse", "toolName": "bash", "toolArgs": bash},
		{"event": "PostToolUse", "toolName": "bash", "toolArgs": bash, "toolResult": "one\n"},
		{"event": "PreToolUse", "toolName": "read_file", "toolArgs": read},
		{"event": "PostToolUseFailure", "toolName": "read_file", "toolArgs": read, "toolResult": failure, "error": failure},
		{"event": "PostToolUse", "toolName": "read_file", "toolArgs": read, "toolResult": failure, "error": failure},
		{"event": "Stop", "lastAssistantText": "done", "turn": 1.0},
		{"event": "SessionEnd", "reason": "clear"},
	}
	for _, input := range want {
		input["cwd"], input["sessionId"] = w.root, id
	}
	equal(t, w.inputs("all"), want)
	has(t, w.note("waiting"), "permission_prompt", "bash echo one")
}

func TestNativeHooksBlockOnlyByExitCodeOrTimeout(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nbash = \"allow\"\ndeny = [\"Bash(echo denied)\"]\n")
	const guard = `case $(cat) in *two*) echo "not two" >&2; exit 2;; *one*) echo broken >&2; exit 1;; *) echo '{"decision":"block"}';; esac`
	w.hooked(obj{
		"PreToolUse": []obj{nativeHook(guard, obj{"match": "bash|ls"})[0], nativeHook(noting("later"), obj{"match": "bash"})[0],
			nativeHook("sleep 600", obj{"match": "glob", "timeout": 50})[0], nativeHook("exit 2", obj{"match": "read"})[0]},
		"UserPromptSubmit": nativeHook(`if grep -q forbidden; then echo "not that" >&2; exit 2; fi; echo unheard`),
		"PostToolUse":      nativeHook("echo unheard >&2; exit 2", obj{"match": "read_file"}),
	}, nil).start()

	equal(t, w.carriesOut(chatBash("echo two")), "blocked: not two")
	w.WaitPopup("blocked by hooked", "not two")
	has(t, w.carriesOut(chatBash("echo denied")), "denied by the user's permissions")
	equal(t, w.note("later"), "")
	equal(t, w.carriesOut(chatBash("echo one")), "one\n")
	w.WaitPopup("hooked", "PreToolUse", "exit status 1: broken")
	equal(t, w.carriesOut(chatBash("echo three")), "three\n")
	has(t, w.carriesOut(chatCall("glob", obj{"pattern": "*"})), "blocked", "timed out after 50ms")
	w.write("a.txt", "text\n")
	has(t, w.carriesOut(chatRead("a.txt")), "text")
	lacks(t, w.sent(), "unheard")

	calls := len(w.model.Requests())
	w.try("a forbidden thing").Refused("blocked by hooked: not that")
	w.modelCalls(calls)
}

func TestANativeHookCanStopAChangeThatTheUserAccepted(t *testing.T) {
	w := newWorld(t)
	w.hooked(obj{"PreToolUse": nativeHook("echo frozen >&2; exit 2", obj{"match": "write_file"})}, nil).startWithFiles()
	call := chatWrite("a.txt", "text\n")
	w.plans(call)
	turn := w.begin("write")
	w.Run("accept", obj{"proposalId": w.waitProposals(1)[0].ProposalID}).Refused("frozen")
	turn.Wait().OK()
	equal(t, w.toldOf(call), "blocked: frozen")
	equal(t, w.onDisk("a.txt"), false)
}

func TestSessionContextReachesTheModelOnce(t *testing.T) {
	w := newWorld(t)
	w.write(filepath.Join(w.hookRoot(), "guide.md"), "\uFEFFBe brief.\n")
	w.hooked(obj{
		"SessionStart": []obj{{"contextFile": "guide.md"}, nativeHook(specific(obj{"additionalContext": "It is Monday."}))[0],
			nativeHook("printf", obj{"args": []string{"at %s", "${REASONIX_PLUGIN_ROOT}"}})[0], nativeHook(`echo "in $(pwd -P)"`)[0]},
		"UserPromptSubmit": nativeHook("! grep -q forbidden || exit 2"),
	}, nil).start()
	var id struct{ ConversationID string }
	w.Run("chat", obj{"new": true}).Into(&id)
	same := obj{"conversationId": id.ConversationID}
	w.try("forbidden", same).Refused("blocked")

	w.ask("first", same)
	has(t, w.lastPrompt(), "first", `<hook-context event="SessionStart">`+"\nBe brief.", "It is Monday.", "at "+w.hookRoot(), "in "+w.hookRoot())
	w.ask("second", same)
	equal(t, w.lastPrompt(), "second")
	w.start().ask("third", same)
	equal(t, strings.Count(w.sent(), "Be brief."), 1)
}

func TestHooksGuideASummaryAndRewriteReasoning(t *testing.T) {
	w := newWorld(t)
	w.smallWindow()
	w.hooked(obj{"PreCompact": nativeHook("echo Keep every number."), "PostLLMCall": nativeHook("echo rewritten thought")},
		obj{"SessionStart": claudeHook("compact", "echo After the summary.")}).start()
	w.model.Script(mockmodel.Reply{Reasoning: []string{"first thought"}, Text: []string{strings.Repeat("long ", 6000)}})
	first := w.ask("one")
	stored := w.read(filepath.Join(w.home, "history", first.ConversationID+".jsonl"))
	has(t, stored, "rewritten thought")
	lacks(t, stored, "first thought", "After the summary.")

	w.ask("two", following(first))
	has(t, w.model.Requests()[1].Messages[0].Content, "Summarise", "Keep every number.")
	has(t, w.sent(), "After the summary.")
}

func TestANativeEntryMayAskForClaudeCodesInput(t *testing.T) {
	w := newWorld(t)
	deny := specific(obj{"permissionDecision": "deny", "permissionDecisionReason": "no"})
	w.hooked(obj{"PreToolUse": nativeHook(noting("in")+`; pwd -P > "$NOTES/dir"; `+deny, obj{"payloadFormat": "claude", "match": "Bash"})}, nil)
	equal(t, w.start().carriesOut(chatBash("ls")), "blocked: no")
	has(t, w.note("in"), `"tool_name":"Bash"`, `"prompt":""`, `"is_interrupt":false`)
	equal(t, w.note("dir"), w.hookRoot()+"\n")
}

func TestHooksHearOfATurnThatFails(t *testing.T) {
	w := newWorld(t)
	w.hooked(obj{"Stop": nativeHook(noting("native"))}, obj{"Stop": claudeHook("", noting("claude")), "StopFailure": claudeHook("", noting("claude"))})
	w.model.Script(mockmodel.Reply{Status: 401, Body: "no entry"})
	w.start().try("hi").Refused()
	w.Until("both hooks", func() bool {
		return strings.HasSuffix(w.note("native"), "\n") && strings.HasSuffix(w.note("claude"), "\n")
	})
	has(t, w.note("native"), `"event":"Stop"`, `"error":`)
	equal(t, len(w.inputs("claude")), 1)
	equal[any](t, w.inputs("claude")[0]["hook_event_name"], "StopFailure")
}
