package test

import (
	"encoding/json"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

func TestTerminalWritesTheDiskAndUndoes(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nbash = 'allow'")
	w.write("a.sh", "\ufeffold\r\nrest\r\n")
	must(t, os.Chmod(w.path("a.sh"), 0o755))
	w.writesFiles("b", "B\n", "c", "C\n")
	before := treeOf(t, w.path("."))
	check, hook := chatBash("cat a.sh sub/n"), chatWrite(".git/hooks/pre-commit", "x\n")
	w.model.Script(mockmodel.Reply{Text: []string{"Let me see."}, ToolCalls: []mockmodel.ToolCall{
		chatEdit("a.sh", "old", "new"), chatWrite("sub/n", "fresh\n"), chatMove("b", "sub/b"), chatDelete("c"), hook, check}})
	w.says("Done.")
	run := w.cli("ask", "--write", "--file", "a.sh", "go on")
	equal(t, run.ok(t), "Done.\n")
	has(t, run.stderr, "Let me see.", "changed: sub/n, created", "always reviewed")
	has(t, w.toldOf(check), "new", "fresh")
	has(t, w.toldOf(hook), "blocked")
	equal(t, treeOf(t, w.path("."))["a.sh"], strings.Replace(before["a.sh"], "old", "new", 1))

	run = w.cli("undo")
	equal(t, run.ok(t), "")
	has(t, run.stderr, "a.sh", "command")
	equal(t, treeOf(t, w.path(".")), before)
	w.cli("undo").fails(t, "nothing to undo")
	w.cli("ask", "--continue", "well?").ok(t)
	has(t, w.sent(), "go on", "undone")
	lacks(t, strings.Join(toolsOffered(w.lastRequest()), " "), "edit_file", "write_file", "move_file", "delete_file")
}

func TestTerminalSaysWhichCallsFailed(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nbash = 'allow'")
	w.write("a.py", "caf\xe9 = 1\nx = 2\n")
	w.plans(chatEdit("a.py", "x = 2", "x = 3"), chatBash("true"), chatBash("echo out$((1+1)); exit 3"))
	run := w.cli("ask", "--write", "go on")
	run.ok(t)
	has(t, run.stderr, "edit_file failed: a.py", "not UTF-8", "bash failed: ", "status 3")
	equal(t, []int{strings.Count(run.stderr, "bash failed"), strings.Count(run.stderr, "out2")}, []int{1, 1})
}

func TestTerminalSaysThatCtrlCStoppedIt(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows can't send a process an interrupt")
	}
	w := newWorld(t)
	defer w.stalls("Once upon", " a time")()
	w.install()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), server, append([]string{"ask", "tell a story"}, w.args...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = w.opts.Dir, w.opts.Env, &stderr
	must(t, cmd.Start())
	w.lastRequest()
	must(t, cmd.Process.Signal(os.Interrupt))
	_ = cmd.Wait()
	equal(t, cmd.ProcessState.ExitCode(), 1)
	has(t, stderr.String(), "reasonix-ls: stopped\n")
}

func TestTerminalPrintsJSON(t *testing.T) {
	w := newWorld(t)
	w.cli("ask", "--continue", "hi").fails(t, "no conversation")
	w.plans(chatWrite("n", "fresh\n"))
	w.says("Made ", "it.")
	var out struct {
		Text, ConversationID, Model string
		Usage                       wire.Totals
		Files                       []wire.FileChange
	}
	must(t, json.Unmarshal([]byte(w.cli("ask", "--json", "--write", "go on").ok(t)), &out))
	equal(t, []any{out.Text, out.Model, out.Usage.Requests, summariesOf(out.Files)}, []any{"Made it.", "mock/big", 2, []string{"created n +1 -0"}})
	has(t, w.cli("ask", "--json", "--continue", "more").ok(t), out.ConversationID, `"files":[]`)

	w.write("n", "mine\n")
	w.cli("undo").fails(t, "Kept n")
	equal(t, w.read("n"), "mine\n")
}

func TestTerminalReadsStandardInputOnlyWhenAsked(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	w := newWorld(t)
	piped := func(script string) outcome { return w.exec("sh", "-c", "echo piped text | { "+script+"; }", server) }
	piped(`"$0" ask -`).ok(t)
	equal(t, w.lastPrompt(), "piped text")
	piped(`"$0" ask --file - explain`).ok(t)
	has(t, w.lastPrompt(), "explain", "File stdin", "piped text")
	piped(`"$0" ask --file - -`).fails(t, "not both")
	run := piped(`"$0" ask hi; cat`)
	has(t, run.ok(t), "piped text")
	has(t, run.stderr, "standard input is not read")
	equal(t, w.lastPrompt(), "hi")
}

func TestTerminalOffersBashOnlyWhereItCanRun(t *testing.T) {
	type setup struct {
		permission string
		offered    bool
	}
	each(t, map[string]setup{"default": {}, "key": {`bash = "allow"`, true}, "rule": {`allow = ["Bash(go test:*)"]`, true}}, func(t *testing.T, w *world, c setup) {
		w.config("[permissions]\n" + c.permission)
		w.plans(chatBash("true"))
		run := w.cli("ask", "--write", "go on")
		offered := toolsOffered(w.lastRequest())
		equal(t, []bool{slices.Contains(offered, "bash"), slices.Contains(offered, "edit_file")}, []bool{c.offered, true})
		equal(t, strings.Contains(run.stderr, "needs approval"), c.permission != `bash = "allow"`)
	})
}
