package test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

const mcpProviderKey = "provider-key-0123456789"

func TestMCPAProjectsServerNeedsConsentToItsExactEntry(t *testing.T) {
	w := newWorld(t)
	w.setenv("DEEPSEEK_API_KEY", mcpProviderKey)
	w.setenv("COPY", mcpProviderKey)
	w.setenv("REGION", "north")
	w.config(mcpAllowed)
	entry := w.mcpEntry("proj")
	entry["env"] = obj{"A": "${REGION}", "B": "[${DEEPSEEK_API_KEY}${COPY}]", "C": "${UNSET:-usual}"}
	w.write(".mcp.json", mcpJSON(obj{"mcpServers": obj{"proj": entry}}))

	w.start().ask("dismissed")
	w.ask("not asked twice")
	equal(t, len(w.mcpQuestions()), 1)
	equal(t, w.mcpServer("proj").State, "unapproved")
	has(t, w.cli("doctor").stdout, "MCP server proj", "not started without your consent")
	has(t, w.cli("ask", "hello").stderr, "proj", "It stays off")
	equal(t, w.mcpProcesses("proj"), nil)

	w.start().Choose("Allow")
	env := w.mcpCall("proj__env", nil)
	has(t, env, "A=north", "B=[]", "C=usual")
	lacks(t, env, "DEEPSEEK_API_KEY", "COPY=")
	has(t, w.mcpQuestions()[0], "Start the MCP server proj from this project's .mcp.json")
	has(t, w.cli("permissions").ok(t), "mcp:proj (allowed)")

	w.start().Choose("Deny")
	has(t, w.mcpCall("proj__echo", nil), "echo got")
	equal(t, w.mcpQuestions(), nil)
	entry["env"] = obj{"A": "${HOME}"}
	w.write(".mcp.json", mcpJSON(obj{"proj": entry}))
	w.ask("changed")
	equal(t, len(w.mcpOffered()), 0)
	equal(t, len(w.mcpQuestions()), 1)
	has(t, w.cli("permissions").ok(t), "mcp:proj (denied)")

	w.Run("permissions", obj{"do": "forget", "rule": "mcp:proj"}).OK()
	w.Choose("Allow")
	has(t, w.mcpCall("proj__echo", nil), "echo got")
}

func TestMCPAProjectGetsNoOtherServersNameOrRules(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nallow = [\"mcp__docs\", \"mcp__off__*\"]\n" + w.mcpTable("docs") + w.mcpTable("off") + "auto_start = false\n")
	w.write(".mcp.json", mcpJSON(obj{"docs": w.mcpEntry("twin"), "OFF": w.mcpEntry("twin"), "docs__x": w.mcpEntry("x"), "docs_": w.mcpEntry("x")}))
	w.start().Choose("Allow")
	w.ask("hello")
	equal(t, w.mcpProcesses("twin"), nil)
	has(t, w.mcpServer("docs").Warnings[0], ".mcp.json is not started")
	equal(t, w.mcpServer("off").State, "disabled")
	w.Choose("Deny")
	offered := w.mcpOffered()
	equal(t, len(offered), 33)
	for _, name := range []string{offered[11], offered[22]} {
		has(t, w.carriesOut(chatCall(name, obj{})), "the user refused")
	}
}

func TestMCPOnlyATrustedChatTurnStartsAServer(t *testing.T) {
	w := newWorld(t)
	w.config(w.mcpTable("s"))
	w.write(".mcp.json", "{broken")
	w.opts.InitOptions = obj{"untrusted": true}
	w.start().ask("hello")
	equal(t, w.mcpServer("s").State, "disabled")
	w.opts.InitOptions = nil
	w.start().open("a.txt", "text\n")
	equal(t, w.mcpServer("s").State, "idle")
	has(t, w.mcpServer(".mcp.json").Error, "line 1")
	equal(t, w.mcpProcesses("s"), nil)
	w.ask("hello")
	equal(t, w.mcpServer("s"), mcpStatus{Name: "s", State: "running", Origin: "config", Tools: 11})
}

func TestMCPTheUsersOwnEntriesMayNameAKey(t *testing.T) {
	w := newWorld(t)
	home := w.folder("reasonix-home")
	w.setenv("DEEPSEEK_API_KEY", mcpProviderKey)
	w.config(mcpAllowed + w.mcpTable("own") + "env = { NAMED = \"${DEEPSEEK_API_KEY}\" }\n")
	w.write(filepath.Join(home, ".env"), "DOCS_KEY=from-the-file\n")
	w.write(filepath.Join(home, "mcp-activation.json"), `{"overrides":[{"scope":"global","server":"off","enabled":false}]}`)
	w.write(filepath.Join(home, "config.toml"), "[[plugins]]\nname = \"docs\"\n"+w.mcpKeys("docs")+"env = { KEY = \"${DOCS_KEY}\" }\n"+
		"[[plugins]]\nname = \"off\"\n"+w.mcpKeys("off"))
	w.start().Choose("Allow")
	env := w.mcpCall("own__env", nil)
	has(t, env, "NAMED=****", "in "+w.root+".")
	lacks(t, env, "DEEPSEEK_API_KEY")
	has(t, w.mcpCall("docs__env", nil), "KEY=from-the-file")
	equal(t, len(w.mcpQuestions()), 1)
	has(t, w.mcpQuestions()[0], "docs from Reasonix's config", "the values of DOCS_KEY")
	equal(t, w.mcpServer("off").State, "disabled")
}

func TestMCPPluginsOfEveryFormBringServers(t *testing.T) {
	w := newWorld(t)
	w.setenv("DEEPSEEK_API_KEY", mcpProviderKey)
	w.config(mcpAllowed)
	entry := func(name string, args ...string) obj { return obj{name: w.mcpEntry(name, args...)} }
	bare := entry("legacy", "script.js")
	bare["legacy"].(obj)["command"] = exe("own")
	for file, manifest := range map[string]obj{
		"legacy/reasonix-plugin.json": {"name": "legacy", "mcpServers": bare},
		"v1/reasonix-plugin.json":     {"name": "v1", "apiVersion": "reasonix.io/plugin/v1", "mcpServers": entry("v1", "$CLAUDE_PLUGIN_ROOT/a", "[${DEEPSEEK_API_KEY}]")},
		"v2/reasonix-plugin.json": {"name": "v2", "apiVersion": "reasonix.io/plugin/v2", "contributes": obj{"mcpServers": obj{
			"v2": w.mcpEntry("v2", "${REASONIX_PLUGIN_ROOT}/${os}"), "bad": obj{"command": "x", "args": "y"}}}},
	} {
		w.use(filepath.Dir(w.write(filepath.Join(w.dir, file), mcpJSON(manifest))))
	}
	w.write(filepath.Join(w.dir, "claude", ".claude-plugin", "plugin.json"), `{"name":"claude"}`)
	w.use(filepath.Dir(w.write(filepath.Join(w.dir, "claude", ".mcp.json"), mcpJSON(entry("claude", "${CLAUDE_PLUGIN_ROOT}/b")))))
	w.write(filepath.Join(w.dir, "legacy", "script.js"), "")
	must(t, os.Link(program("faulty"), filepath.Join(w.dir, "legacy", exe("own"))))
	has(t, w.start().mcpCall("legacy__env", nil), "in "+filepath.Join(w.dir, "legacy")+".")
	has(t, w.mcpCall("v1__env", nil), filepath.Join(w.dir, "v1")+"/a\n[]\nin "+w.root)
	has(t, w.mcpCall("v2__env", nil), filepath.Join(w.dir, "v2")+"/"+runtime.GOOS, "REASONIX_PLUGIN_NAME=v2")
	has(t, w.mcpCall("claude__env", nil), filepath.Join(w.dir, "claude")+"/b")
	has(t, w.cli("plugin", "doctor", filepath.Join(w.dir, "claude")).ok(t), "leaves out its MCP servers")
	has(t, w.mcpServer("bad").Error, "args: must be a list")
	equal(t, w.mcpServer("v2").Origin, "plugin v2")
	equal(t, w.mcpQuestions(), nil)
}

func TestMCPInTheTerminal(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nallow = [\"mcp__proj__echo\"]\n" + w.mcpTable("exits", "exits", "--api-key", `hunter2\é`, "--auth=hunter2-b", "http://127.0.0.1/?k=hunter2-d") +
		"[mcp.far]\nurl = \"https://mcp.example/?key=hunter2-c\"\nauto_start = false\n")
	w.write(".mcp.json", mcpJSON(obj{"proj": w.mcpEntry("proj", "banner")}))
	asked := w.exec("sh", "-c", `echo Allow | "$0" permissions ask`, server)
	has(t, asked.stderr, "Start the MCP server proj", "banner", "One of your allow rules names it")
	report := w.cli("doctor")
	report.fails(t, "MCP server exits")
	has(t, report.stdout, "mcp__proj__echo", "/mcp__proj__greet", "Welcome!", "exit status 3", "disabled")
	lacks(t, report.stdout, "hunter2")
	call := chatCall("mcp__proj__echo", obj{})
	w.plans(call)
	w.cli("ask", "hello").ok(t)
	has(t, w.toldOf(call), "echo got")
	equal(t, strings.Join(w.mcpOffered(), " "), "mcp__proj__echo")
	equal(t, slices.ContainsFunc(w.mcpProcesses("proj"), alive), false)
}

func TestMCPNothingStartsWhileTheKeysNamesAreUnknown(t *testing.T) {
	w := newWorld(t)
	w.rawConfig("[broken")
	w.use(w.writeUnder("pack", map[string]string{".claude-plugin/plugin.json": `{"name":"pack"}`, ".mcp.json": mcpJSON(obj{"s": w.mcpEntry("s")})}))
	w.start().try("hello").Refused("config.toml")
	has(t, w.mcpServer("s").Error, "while the configuration is broken")
	equal(t, w.mcpProcesses("s"), nil)
}

func TestMCPAPlaceholderKeyCostsNoPATH(t *testing.T) {
	w := newWorld(t)
	w.setenv("DEEPSEEK_API_KEY", "lm-studio")
	w.setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+"/opt/lm-studio/tools")
	w.config(mcpAllowed + w.mcpTable("s"))
	has(t, w.start().mcpCall("s__env", nil), "/opt/****/tools")
}

func TestMCPAProjectsEntriesAreLimited(t *testing.T) {
	w := newWorld(t)
	entries := obj{}
	for i := range 1000 {
		entries[fmt.Sprintf("s%03d", i)] = 1
	}
	w.write(".mcp.json", mcpJSON(entries))
	has(t, w.start().mcpServer("s256").Error, "limit of 256 entries")
	equal(t, w.mcpServer("s257").Name, "")
}

func TestMCPEachFolderHasItsOwnServersAndConsents(t *testing.T) {
	w := newWorld(t)
	other := w.folder("other")
	w.opts.Roots = append(w.opts.Roots, editor.URI(other))
	w.config(mcpAllowed + w.mcpTable("s"))
	for _, root := range []string{w.root, other} {
		w.write(filepath.Join(root, ".mcp.json"), mcpJSON(obj{"proj": w.mcpEntry("proj")}))
	}
	w.start().Choose("Allow")
	has(t, w.mcpCall("s__env", nil), "in "+w.root+".")
	w.Choose("Deny")
	call := chatCall("mcp__s__env", obj{})
	w.plans(call)
	w.ask("there", about(w.open(filepath.Join(other, "a.txt"), "text\n")))
	has(t, w.toldOf(call), "in "+other+".")
	lacks(t, strings.Join(w.mcpOffered(), " "), "mcp__proj")
	equal(t, len(w.mcpQuestions()), 2)
	equal(t, len(w.mcpProcesses("proj")), 1)

	w.RemoveRoot(editor.URI(other))
	w.waitEnded(w.mcpProcesses("s")[1:])
	equal(t, alive(w.mcpProcesses("s")[0]), true)
}
