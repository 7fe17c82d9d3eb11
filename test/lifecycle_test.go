package test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestInitializeAdvertisesSyncAndCommands(t *testing.T) {
	w := newWorld(t)
	w.spawn()
	var result struct {
		Capabilities struct {
			TextDocumentSync       struct{ Change int }
			ExecuteCommandProvider struct{ Commands []string }
			Workspace              struct{ WorkspaceFolders struct{ Supported bool } }
		}
	}
	w.Initialize().Into(&result)
	w.Initialized()
	c := result.Capabilities
	equal(t, c.TextDocumentSync.Change, 2)
	equal(t, c.Workspace.WorkspaceFolders.Supported, true)
	has(t, strings.Join(c.ExecuteCommandProvider.Commands, " "),
		"reasonix-ls.ask", "reasonix-ls.action", "reasonix-ls.stop", "reasonix-ls.status")
	w.WaitFor("client/registerCapability", "workspace/didChangeWatchedFiles")
}

func TestServeSpellings(t *testing.T) {
	each(t, map[string][]string{
		"serve": {"serve"}, "stdio": {"--stdio"}, "both": {"serve", "--stdio"},
	}, func(t *testing.T, w *world, args []string) {
		w.args = args
		equal(t, w.start().ask("hi").Text, "ok")
	})
}

func TestRequestsOutsideTheSession(t *testing.T) {
	w := newWorld(t)
	w.spawn()
	w.Run("status", nil).Fails(editor.NotInitialized)
	w.Initialize()
	w.Initialized()
	w.Call("shutdown", nil).OK()
	w.Run("status", nil).Fails(editor.InvalidRequest)
	w.Notify("exit", nil)
	equal(t, w.WaitExit(), 0)
}

func TestExitWithoutShutdownIsStatusOne(t *testing.T) {
	w := newWorld(t).start()
	w.Notify("exit", nil)
	equal(t, w.WaitExit(), 1)
}

func TestInitializeDoesNotWaitForSidecars(t *testing.T) {
	w := newWorld(t)
	held, release := puppet.Hold(nil)
	slow := w.plugin("slow").Handle(extension.MethodInitialize, held)
	slow.Required = true
	w.launch()
	w.WaitPlugin("slow", "starting")
	release()
	w.WaitPlugin("slow", "running")
}

func TestClosedStdinTearsDownSidecars(t *testing.T) {
	w := newWorld(t)
	polite, stubborn := w.plugin("polite"), w.plugin("stubborn")
	stubborn.Stubborn = true
	w.start()
	stubborn.Running().Spawn()
	stubborn.WaitChild()
	w.stalls("never", " ends")
	w.begin("hi")
	w.model.Wait(t, 1)

	w.CloseStdin()
	w.WaitExit()
	polite.Wait(extension.MethodShutdown)
	polite.WaitGone()
	stubborn.WaitGone()
}

func TestEndOfTheEditorsProcessTearsDownSidecars(t *testing.T) {
	w := newWorld(t)
	owner := editor.Spawn(t, editor.Options{Command: []string{server}, Env: w.opts.Env}) // any process that waits
	t.Cleanup(owner.Kill)
	w.opts.ProcessID = owner.Process().Pid
	p := w.plugin("p")
	w.start()
	equal(t, w.ask("hi").Text, "ok")

	owner.Kill()
	w.WaitExit()
	p.Wait(extension.MethodShutdown)
	p.WaitGone()
}

func TestUnknownMessagesKeepTheConnection(t *testing.T) {
	w := newWorld(t).start()
	w.Notify("$/unheardOf", obj{})
	w.Notify("unheard/of", nil)
	w.Notify("$/cancelRequest", obj{"id": 4242})
	w.Call("unheard/of", obj{}).Fails(editor.MethodNotFound)
	w.Call("unheard/of", nil).Fails(editor.MethodNotFound)
	equal(t, w.ask("hi").Text, "ok")
}

func TestBadParamsKeepTheConnection(t *testing.T) {
	w := newWorld(t).start()
	for _, params := range []any{nil, []int{1}, obj{"textDocument": 7, "changes": 7, "event": 7, "id": obj{}, "command": 7}} {
		for _, method := range []string{
			"textDocument/didOpen", "textDocument/didChange", "textDocument/didSave", "textDocument/didClose",
			"workspace/didChangeWatchedFiles", "workspace/didChangeWorkspaceFolders", "workspace/didChangeConfiguration",
			"$/cancelRequest",
		} {
			w.Notify(method, params)
		}
		for _, method := range []string{"textDocument/codeAction", "workspace/executeCommand"} {
			w.Call(method, params).Fails(editor.InvalidParams)
		}
	}
	equal(t, w.ask("hi").Text, "ok")
}

func TestBadCommandsGetAnError(t *testing.T) {
	w := newWorld(t).start()
	for _, c := range []struct {
		name string
		arg  any
	}{
		{"unheardOf", nil},
		{"ask", obj{"prompt": 7}},
		{"ask", []int{7}},
		{"ask", obj{"prompt": "hi", "range": "all", "wait": true}},
		{"action", obj{"wait": true}},
		{"stop", obj{"turnId": obj{}}},
	} {
		if reply := w.Run(c.name, c.arg); reply.Err == nil || reply.Err.Code == 0 || reply.Err.Message == "" {
			t.Errorf("%s %v: got %s", c.name, c.arg, reply)
		}
	}
	w.modelCalls(0)
}

func TestAFrameThatIsNotJSONKeepsTheConnection(t *testing.T) {
	w := newWorld(t).start()
	w.Frame(`{"jsonrpc":"2.0","id":"cut","meth`)
	w.WaitFor("", strconv.Itoa(editor.ParseError))
	equal(t, w.ask("hi").Text, "ok")
}

func TestAMessageOverTheCapIsRefusedWithoutBeingBuffered(t *testing.T) {
	w := newWorld(t).start()
	before := peakKiB(w.Process().Pid)
	// In one write, so that no reply of the editor's lands inside it.
	must(t, w.Write(append(fmt.Appendf(nil, "Content-Length: %d\r\n\r\n", 64<<20+1), bytes.Repeat([]byte(" "), 64<<20+1)...)))
	w.WaitLog("64 MiB")
	equal(t, w.ask("hi").Text, "ok")
	if grown := peakKiB(w.Process().Pid) - before; grown > 48<<10 {
		t.Errorf("peak memory grew by %d KiB", grown)
	}
}

// peakKiB is a process's peak resident memory, or 0 where /proc doesn't say.
func peakKiB(pid int) (peak int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(rest, &peak)
	return peak
}

func TestLogFileAndDebugLevel(t *testing.T) {
	w := newWorld(t)
	log := filepath.Join(w.dir, "server.log")
	w.args = []string{"--log-file", log, "--log-level", "debug"}
	w.plugin("doorman").On(extension.PointInputReceive, puppet.Block("closed"))
	w.start().try("hi").Refused("closed")
	w.Quit()
	has(t, w.read(log), "doorman", "input.receive", "block")
	equal(t, w.Log(), "")
}
