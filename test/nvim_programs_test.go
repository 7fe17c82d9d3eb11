package test

import "testing"

func TestNvimPluginShowsHooksAndServers(t *testing.T) {
	w := newWorld(t)
	w.config("[mcp.docs]\ncommand = './no-such-server'\n")
	u := w.hooked(obj{"SessionStart": nativeHook("printf 'a\\n%%{b}' >&2; exit 3")}, nil).inNvim("", w.write("a.txt", "text\n"))
	u.command("Reasonix ask hello")
	w.model.Wait(t, 1)
	u.normal()
	u.command("Reasonix status")
	u.sees("- Model: mock/big")
	u.command("only")
	u.sees("Hook of hooked at SessionStart", "exit status 3", "Log: %{b}", "MCP server docs (config): failed")
}
