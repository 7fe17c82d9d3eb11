package test

import (
	"bufio"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// onLoopback makes a Node.js server listen on a free port of loopback only, and print it.
const onLoopback = `const { Server } = require("node:net");
const listen = Server.prototype.listen;
Server.prototype.listen = function () {
  return listen.call(this, 0, "127.0.0.1", () => console.log("port " + this.address().port));
};
`

// slowStart leaves a busy machine time to start a real server.
const slowStart = "startup_timeout_seconds = 120\n"

func (w *world) everythingOverHTTP() string {
	w.t.Helper()
	cmd := exec.Command(tool(w.t, "node"), "--require", w.write(filepath.Join(w.dir, "loopback.cjs"), onLoopback), tool(w.t, "mcp-server-everything"), "streamableHttp")
	cmd.Env = bareEnv()
	out, err := cmd.StdoutPipe()
	must(w.t, err)
	must(w.t, cmd.Start())
	w.t.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if port, ok := strings.CutPrefix(lines.Text(), "port "); ok {
			return fmt.Sprintf("url = \"http://127.0.0.1:%s/mcp\"\n", port)
		}
	}
	w.t.Fatal("the server ended before it listened")
	return ""
}

func (w *world) byNode(name, argument string) string {
	return fmt.Sprintf("command = %q\nargs = [%q, %q]\n", tool(w.t, "node"), tool(w.t, name), argument)
}

func TestMCPServerEverything(t *testing.T) {
	each(t, map[string]func(*world) string{
		"stdio": func(w *world) string { return w.byNode("mcp-server-everything", "stdio") },
		"http":  (*world).everythingOverHTTP,
	}, func(t *testing.T, w *world, entry func(*world) string) {
		w.config(mcpAllowed + "[mcp.all]\n" + entry(w) + slowStart)
		equal(t, w.start().mcpCall("all__echo", obj{"message": "héllo"}), "Echo: héllo")
		has(t, w.mcpCall("all__get-sum", obj{"a": 2, "b": 3}), "is 5")
		has(t, w.mcpCall("all__get-sum", obj{"a": "two"}), "error:")
		has(t, w.mcpCall("all__get-tiny-image", nil), "[image left out, image/png, ")
		has(t, w.mcpCall("all__get-resource-links", obj{"count": 1}), "[link to demo://")
		has(t, w.mcpCall("all__get-resource-reference", nil), "[resource demo://")
		equal(t, strings.Count(w.mcpCall("all__get-structured-content", obj{"location": "Chicago"}), "temperature"), 1)
		has(t, w.mcpCall("all__trigger-long-running-operation", obj{"duration": 0.1, "steps": 2}), "completed")
		w.ask("/mcp__all__args-prompt Oslo")
		has(t, w.lastPrompt(), "weather in Oslo")
		status := w.mcpServer("all")
		equal(t, status.State, "running")
		equal(t, status.Warnings, nil)
		equal(t, status.Tools, len(w.mcpOffered()))
	})
}

func TestMCPServerFilesystem(t *testing.T) {
	w := newWorld(t)
	notes := w.folder("notes")
	w.write(filepath.Join(notes, "a.txt"), "a note")
	w.config(mcpAllowed + "[mcp.files]\n" + w.byNode("mcp-server-filesystem", notes) + slowStart)
	equal(t, w.start().mcpCall("files__read_file", obj{"path": filepath.Join(notes, "a.txt")}), "a note")
	has(t, strings.Join(toolsOffered(w.lastRequest()), " "), " mcp__files__write_file", " write_file")
	has(t, w.mcpCall("files__read_file", obj{"path": w.write("b.txt", "the project's")}), "error:", "denied")
}

func TestMCPGopls(t *testing.T) {
	w := newWorld(t)
	w.withGopls()
	w.write("m.go", "package m\n\nfunc FindMe() {}\n")
	w.config(mcpAllowed + fmt.Sprintf("[mcp.go]\ncommand = %q\nargs = [\"mcp\"]\n", tool(t, "gopls")) + slowStart)
	has(t, w.start().mcpCall("go__go_search", obj{"query": "FindMe"}), "FindMe", "m.go")
}
