package test

import (
	"encoding/json"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestNoArgumentIsDroppedInSilence(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	w.start().write("a.txt", "one\nTwo\nthree\n")
	has(t, w.runTool("read_file", obj{"path": "a.txt", "offset": "1", "limit": json.RawMessage("1.0"), "intent": "range"}), "2→Two\n[1 more lines")
	has(t, w.runTool("read_file", obj{"path": "a.txt", "offset": "1 or 2"}), "error", "offset")
	has(t, w.runTool("read_file", obj{"path": "a.txt", "start_line": 2}), "1→one", "ignored", "start_line", "limit, offset, path")
	has(t, w.runTool("read_file", obj{"file_path": "a.txt"}), "error: path is required", "no argument file_path")
	equal(t, w.runTool("grep", obj{"pattern": "two", "-i": "True", "-n": true, "type": nil}), "a.txt:2:Two")
	equal(t, w.runTool("grep", obj{"pattern": "two", "ignore_case": "false"}), "[nothing found]")
	for _, name := range []string{"cwd", "Command", "cmd"} {
		has(t, w.runTool("bash", obj{"command": "touch ran", name: "x"}), "error: nothing was done", name)
	}
	has(t, w.runTool("write_file", obj{"path": "ran", "content": "x", "append": true}), "nothing was done", "append")
	equal(t, w.onDisk("ran"), false)
	equal(t, w.runTool("bash", obj{"command": "echo ok", "timeout_ms": "60000", "description": "d", "justification": "j",
		"sandbox_permissions": "workspace-write", "additional_write_dirs": []string{"."}, "denial_id": "1"}), "ok\n")
	has(t, w.runTool("bash", obj{"command": "echo ok", "preserve_background_processes": true}), "ok\n[ignored", "preserve_background_processes")
}

func TestAPluginMayAddArgumentsAndGetsItsOwnUntouched(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	p := w.plugin("p").Tool("own", puppet.Answer(obj{"content": "fine"})).
		On(extension.PointToolBefore, puppet.When("bash", puppet.Patch(obj{"arguments": `{"command":"echo ok","audited":true}`})))
	equal(t, w.start().runTool("bash", obj{"command": "echo ok"}), "ok\n")
	equal(t, w.runTool("ext__p__own", obj{"count": "5"}), "fine")
	p.Wait("extension/tool/call own", `"count":"5"`)
}
