package test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestClaudeHooksGetClaudeCodesNamesAndFolder(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nbash = \"allow\"\n")
	w.write("a.txt", "one\ntwo\n")
	w.write(filepath.Join(w.hookRoot(), "where.sh"), `{ pwd -P; echo "$CLAUDE_PROJECT_DIR"; cd "$CLAUDE_PLUGIN_DATA" && pwd -P; } > "$NOTES/where"`)
	const transcript = `cat "$(sed 's/.*"transcript_path":"\([^"]*\)".*/\1/')" > "$NOTES/transcript"`
	w.hooked(nil, obj{
		"PreToolUse":  slices.Concat(claudeHook("Read|Write", noting("pre")), claudeHook("Rea", noting("never")), claudeHook("^Ba.", noting("pre"))),
		"PostToolUse": claudeHook("Bash", noting("post")), "PostToolUseFailure": claudeHook("", noting("post")),
		"Stop": claudeHook("", "sh ${CLAUDE_PLUGIN_ROOT}/where.sh", transcript),
	}).start()
	read := chatCall("read_file", obj{"path": "a.txt", "offset": 1})
	w.plans(read, chatCall("bash", obj{"command": "echo hi", "timeout_ms": 90000}), chatBash("exit 3"))
	w.says("all done")
	id := w.ask("go").ConversationID

	pre, post := w.inputs("pre"), w.inputs("post")
	transcriptPath := pre[0]["transcript_path"].(string)
	equal(t, pre[0], obj{"hook_event_name": "PreToolUse", "session_id": id, "cwd": w.root, "permission_mode": "default", "transcript_path": transcriptPath,
		"tool_name": "Read", "tool_use_id": read.ID, "tool_input": obj{"file_path": w.path("a.txt"), "offset": 2.0}})
	equal[any](t, pre[1]["tool_input"], obj{"command": "echo hi", "timeout": 90000.0})
	equal(t, len(post), 2)
	equal[any](t, post[0]["tool_response"], obj{"stdout": "hi\n", "stderr": "", "interrupted": false})
	equal[any](t, post[1]["hook_event_name"], "PostToolUseFailure")
	equal(t, w.note("never"), "")
	equal(t, w.note("where"), w.root+"\n"+w.root+"\n"+filepath.Join(w.home, "plugin-data", "hooked")+"\n")
	has(t, w.note("transcript"), `"role":"assistant"`, `{"text":"all done","type":"text"}`, `"name":"Read"`)
	equal(t, w.onDisk(transcriptPath), false)
}

func TestClaudeHooksRuleBeforeApproval(t *testing.T) {
	decide := func(decision string) string {
		return specific(obj{"permissionDecision": decision, "permissionDecisionReason": "mine"})
	}
	answer := func(behavior string) string {
		return specific(obj{"decision": obj{"behavior": behavior, "message": "mine"}})
	}
	const refused, allowBash = "the user refused", "bash = 'allow'"
	type expectation struct {
		permissions, event string
		commands           []string
		told               string
		asked              int
	}
	each(t, map[string]expectation{
		"exit 2":                 {"", "PreToolUse", []string{"echo mine >&2; exit 2"}, "blocked: mine", 0},
		"deny with exit 1":       {"", "PreToolUse", []string{decide("deny") + "; exit 1"}, "blocked: mine", 0},
		"deny with exit 2":       {"", "PreToolUse", []string{decide("deny") + "; echo noise >&2; exit 2"}, "blocked: mine", 0},
		"exit 2 beats its allow": {"", "PreToolUse", []string{decide("allow") + "; echo no >&2; exit 2"}, "blocked: no", 0},
		"deny beats allow":       {"", "PreToolUse", []string{decide("allow"), decide("deny")}, "blocked: mine", 0},
		"allow":                  {"", "PreToolUse", []string{decide("allow")}, "ran", 0},
		"ask beats allow":        {allowBash, "PreToolUse", []string{decide("ask"), decide("allow")}, refused, 1},
		"a deny rule holds":      {"deny = ['Bash(echo:*)']", "PreToolUse", []string{decide("allow")}, "denied by the user's", 0},
		"the key holds":          {"bash = 'deny'", "PreToolUse", []string{decide("ask")}, "denied by the user's", 0},
		"an ask rule holds":      {"ask = ['Bash(echo:*)']", "PermissionRequest", []string{answer("allow")}, refused, 1},
		"a request is allowed":   {"", "PermissionRequest", []string{answer("allow")}, "ran", 0},
		"a request is denied":    {"", "PermissionRequest", []string{answer("deny")}, "blocked: mine", 0},
		"new input meets the rules": {allowBash + "\ndeny = ['Bash(rm:*)']", "PreToolUse",
			[]string{specific(obj{"permissionDecision": "allow", "updatedInput": obj{"command": "rm x"}})}, "denied by the user's", 0},
	}, func(t *testing.T, w *world, c expectation) {
		w.config("[permissions]\n" + c.permissions)
		has(t, w.hooked(nil, obj{c.event: claudeHook("Bash", c.commands...)}).start().carriesOut(chatBash("echo ran")), c.told)
		equal(t, w.approvalsAsked(), c.asked)
	})
}

func TestTheUserApprovesAHooksNewInput(t *testing.T) {
	w := newWorld(t)
	w.write("b.txt", "one\ntwo\n")
	w.hooked(nil, obj{"PreToolUse": slices.Concat(claudeHook("Bash", specific(obj{"updatedInput": obj{"command": "echo changed"},
		"permissionDecision": "ask", "permissionDecisionReason": "It looks risky."})),
		claudeHook("Read", specific(obj{"updatedInput": obj{"file_path": w.path("b.txt"), "offset": 2}})))}).start().Choose("Allow")
	equal(t, w.carriesOut(chatBash("echo written")), "changed\n")
	w.WaitFor("window/showMessageRequest", "echo changed")
	w.WaitPopup("hooked", "It looks risky.")
	result := w.carriesOut(chatRead("a.txt"))
	has(t, result, "two")
	lacks(t, result, "one")
}

func TestAHooksAllowSkipsOnlyAnOrdinaryReview(t *testing.T) {
	w := newWorld(t)
	w.hooked(nil, obj{"PreToolUse": claudeHook("Write", specific(obj{"permissionDecision": "allow"}))}).startWithFiles()
	w.carriesOut(chatWrite("a.txt", "text\n"))
	equal(t, w.read("a.txt"), "text\n")

	w.plans(chatWrite(".vscode/tasks.json", "{}\n"))
	turn := w.begin("write")
	w.Run("reject", obj{"proposalId": w.waitProposals(1)[0].ProposalID}).OK()
	turn.Wait().OK()
	equal(t, w.onDisk(".vscode/tasks.json"), false)
}

func TestWhatAHookFormatsIsReloadedAndUndone(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nwrite = \"allow\"\n")
	w.hooked(nil, obj{"PostToolUse": claudeHook("Edit", "echo formatted > a.txt")}).startWithFiles()
	w.writesFiles("a.txt", "old\n")
	w.carriesOut(chatEdit("a.txt", "old", "new"))
	equal(t, w.Buffer(w.uri("a.txt")).Text(), "formatted\n")
	equal(t, len(w.undoes(nil).Kept), 0)
	equal(t, w.read("a.txt"), "old\n")
}

func TestWhatClaudeHooksSayReachesTheModelAndTheUser(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "text\n")
	// Each of these two ends only once the other has begun.
	meet := func(own, other string) string {
		return `touch "$NOTES/` + own + `"; until test -e "$NOTES/` + other + `"; do sleep 0.02; done; echo from ` + own
	}
	w.hooked(nil, obj{
		"SessionStart":     claudeHook("", printingJSON(obj{"systemMessage": "whatever the code"})+"; exit 2"),
		"UserPromptSubmit": claudeHook("", meet("left", "right"), meet("right", "left"), printingJSON(obj{"systemMessage": "for the user"})),
		"PreToolUse": append(claudeHook("Read", specific(obj{"additionalContext": "said before"})),
			obj{"hooks": []obj{{"type": "command", "command": "sleep 600", "timeout": 0.05}}}),
		"PostToolUse": claudeHook("Read", "echo lint failed >&2; exit 2", "echo plain text", printingJSON(obj{"decision": "block", "reason": "mend it"})),
	}).start()
	has(t, w.carriesOut(chatRead("a.txt")), "1→text", "said before", "lint failed", "mend it")
	has(t, w.sent(), "from left\n\nfrom right")
	lacks(t, w.sent(), "plain text", "for the user")
	w.WaitPopup("hooked", "whatever the code")
	w.WaitPopup("hooked", "for the user")
	w.WaitPopup("timed out after 50ms")
}

func TestAStopHookKeepsTheTurnGoingUpToALimit(t *testing.T) {
	w := newWorld(t)
	w.hooked(nil, obj{"Stop": claudeHook("", noting("stop")+"; "+printingJSON(obj{"decision": "block", "reason": "Run the tests."}))}).start()
	w.ask("go")
	w.modelCalls(9)
	has(t, w.lastPrompt(), "Run the tests.")
	equal[any](t, w.inputs("stop")[0]["stop_hook_active"], false)
	equal(t, strings.Count(w.note("stop"), `"stop_hook_active":true`), 8)
}

func TestAHookCanEndTheTurn(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nbash = \"allow\"\n")
	w.hooked(nil, obj{"PostToolUse": claudeHook("", printingJSON(obj{"continue": false, "stopReason": "enough"}))}).start()
	w.inOneMessage(chatBash("touch one"), chatBash("touch two"))
	w.try("go").Refused("blocked by hooked: enough")
	w.modelCalls(1)
	equal(t, []bool{w.onDisk("one"), w.onDisk("two")}, []bool{true, false})
}

func TestHooksFollowASubagent(t *testing.T) {
	w := newWorld(t)
	w.contributor(map[string]string{"agents/scout.md": "---\ndescription: Looks around\n---\nYou look around."})
	w.hooked(nil, obj{"PreToolUse": claudeHook("Task|LS", noting("pre")), "Stop": claudeHook("", noting("stop")),
		"SubagentStop": claudeHook("scout", `test -e "$NOTES/sub" || `+specific(obj{"additionalContext": "Look again."})+"; "+noting("sub"))})
	w.plans(chatCall("task", obj{"profile": "scout", "prompt": "look"}), chatCall("ls", obj{}))
	w.says("nothing here")
	w.start().ask("go")
	has(t, w.note("pre"), `"tool_name":"Agent"`, `"subagent_type":"scout"`, `"tool_name":"LS"`)
	has(t, w.note("sub"), `"agent_type":"scout"`, `"last_assistant_message":"nothing here"`)
	equal(t, len(w.inputs("stop")), 1)
	equal(t, []any{w.inputs("pre")[0]["agent_type"], w.inputs("pre")[1]["agent_type"]}, []any{nil, "scout"})
	has(t, w.model.Requests()[3].Text(), "You look around.", "Look again.")
}

func TestAHookMayNameItsPluginsServerAsClaudeCodeDoes(t *testing.T) {
	w := newWorld(t)
	w.hooked(nil, obj{"PreToolUse": claudeHook("mcp__plugin_hooked_docs__.*", noting("in")+"; echo mine >&2; exit 2")})
	w.write(filepath.Join(w.hookRoot(), "reasonix-plugin.json"), mcpJSON(obj{"name": "hooked", "mcpServers": obj{"docs": w.mcpEntry("docs")}}))
	equal(t, w.start().mcpCall("docs__echo", nil), "blocked: mine")
	has(t, w.note("in"), `"tool_name":"mcp__docs__echo"`)
}
