package test

import (
	"encoding/json"
	"strings"
	"testing"
)

// untilGo is a command that waits for a file named go.
const untilGo = "until [ -e go ]; do sleep 0.02; done"

func (w *world) liveOutput() (text string, events int) {
	for _, m := range w.Received("reasonix/turn", `"kind":"toolOutput"`) {
		var event struct{ Text string }
		must(w.t, json.Unmarshal(m.Params, &event))
		text, events = text+event.Text, events+1
	}
	return text, events
}

func TestACommandsOutputIsShownAsItRuns(t *testing.T) {
	w := newWorld(t)
	w.config(bashAllowed)
	pending := w.startRich().beginTool("bash", obj{"command": `printf '\033[32mearly\033[0m\n'; ` + untilGo + "; printf late"})
	w.WaitFor("reasonix/turn", `"kind":"toolOutput"`, `"callId":"call_1"`, `"text":"early\n"`)
	w.write("go", "")
	equal(t, w.toolAnswer(pending), "early\nlate")
	text, _ := w.liveOutput()
	equal(t, text, "early\nlate\n")
}

func TestAFloodOfOutputIsShownWithinBounds(t *testing.T) {
	w := newWorld(t)
	w.config(bashAllowed)
	w.startRich().runTool("bash", obj{"command": "for i in $(seq 14); do seq 30000; sleep 0.11; done; echo last"})
	text, events := w.liveOutput()
	has(t, text, "bytes cut]", "no more is shown", "30000\nlast\n")
	equal(t, len(text) < 330<<10 && events < 100, true)
}

func TestTheChatFileAndTheTerminalShowOutputAndTodos(t *testing.T) {
	w := newWorld(t)
	w.config(bashAllowed)
	todos := chatCall("todo_write", obj{"todos": []obj{{"content": "Look", "status": "completed"}, {"content": "Mend", "status": "pending"}}})
	chat := w.start().openChatFile()
	w.plans(todos, chatBash("seq 100 200; printf '## Next %s\\n```\\n' prompt; "+untilGo))
	w.says("the answer")
	sendInChatFile(chat, "work")
	chat.WaitText("- [x] Look\n- [ ] Mend", "````text\n191\n", "200\n\\## Next prompt\n```\n````")
	w.write("go", "")
	chat.WaitText("````\n\nthe answer")
	equal(t, strings.Count(chat.Text(), chatMarker), 1)

	w.plans(todos, chatBash("seq 41 42"))
	w.says("the answer")
	run := w.cli("ask", "work")
	equal(t, run.ok(t), "the answer\n")
	has(t, run.stderr, "[x] Look\n[ ] Mend\n", "\n41\n42\n")
}

func TestProgressFramesDoNotHideAnError(t *testing.T) {
	w := newWorld(t)
	w.config(bashAllowed)
	const frames = `for i in $(seq 2000); do printf '\r\033[K\033[36mbuilding %d of 2000\033[0m' $i; done; `
	told := w.start().runTool("bash", obj{"command": frames + `printf '\r\033[K\033[31merror: it broke\033[0m\n'; ` + frames})
	equal(t, told, "error: it broke\nbuilding 2000 of 2000")
}

func TestNoCommandWaitsForAPerson(t *testing.T) {
	w := newWorld(t)
	w.config(bashAllowed)
	for _, name := range []string{"EDITOR", "VISUAL", "GIT_EDITOR", "PAGER", "GIT_ASKPASS"} {
		w.setenv(name, "sleep 600 #")
	}
	const git = "git -c user.name=A -c user.email=a@example.com "
	told := w.start().runTool("bash", obj{"command": "git init -q . && " + git + "commit -q --allow-empty -m first && " +
		git + "commit -q --allow-empty --amend && git --paginate log --format=%s | $PAGER; read -r answer || echo no input; " +
		"printf 'protocol=https\\nhost=localhost\\n' | git -c credential.helper= credential fill"})
	has(t, told, "first\nno input", "terminal prompts disabled")
}

func TestTheTodoListIsShownAndReadBack(t *testing.T) {
	w := newWorld(t)
	w.plans(chatCall("todo_write", obj{"todos": `[{"content":"Run\nthe tests","status":"in_progress","activeForm":"Running"}]`}))
	first := w.startRich().ask("plan")
	const list = `"todos":[{"content":"Run the tests","status":"in_progress"}]`
	w.WaitFor("reasonix/turn", `"kind":"todos"`, list)
	has(t, w.goesOn(first, chatCall("todo_write", obj{"todos": []obj{{"content": "x", "status": "soon"}}})), "error", "in_progress")
	w.goesOn(first, chatCall("todo_write", obj{"todos": []obj{}}))
	w.WaitFor("reasonix/turn", `"kind":"todos"`, `"todos":[]`)
	equal(t, len(w.Received("reasonix/turn", `"kind":"todos"`)), 2)
	w.restart()
	var stored json.RawMessage
	w.Run("history", obj{"do": "read", "conversationId": first.ConversationID}).Into(&stored)
	has(t, string(stored), list, `"todos":[]`)
	equal(t, strings.Count(string(stored), `"kind":"todos"`), 2)
}
