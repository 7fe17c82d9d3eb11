package test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

func TestMCPStartUpFaultsCostOneMessage(t *testing.T) {
	w := newWorld(t)
	w.setenv("SECRET", "hunter2-hunter2")
	_, elsewhereURL := w.mcpRemote("elsewhere")
	outside := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved" {
			http.Redirect(out, r, elsewhereURL, http.StatusTemporaryRedirect)
			return
		}
		if r.URL.Path == "/sse" {
			http.NotFound(out, r)
			return
		}
		http.Error(out, "no entry to "+r.URL.String(), http.StatusUnauthorized)
	}))
	defer outside.Close()
	w.config(mcpAllowed + w.mcpTable("good", "banner") + w.mcpTable("newest", "newest") +
		w.mcpTable("same", "same-cursor") + w.mcpTable("endless", "endless") +
		w.mcpTable("exits", "exits") + "env = { DB_TOKEN = \"${SECRET}\" }\n" +
		w.mcpTable("mute", "mute") + "startup_timeout_seconds = 0.2\n" +
		fmt.Sprintf("[mcp.older]\nurl = \"%s/sse\"\n", outside.URL) +
		"[mcp.missing]\ncommand = \"no-such-server --flag\"\n" +
		fmt.Sprintf("[mcp.locked]\nurl = \"%s/mcp?k=${SECRET}\"\n[mcp.moved]\nurl = \"%[1]s/moved\"\nheaders = { Authorization = \"Bearer ${SECRET}\" }\n", outside.URL))
	has(t, w.start().mcpCall("good__echo", obj{"a": 1}), `echo got {"a":1}`)
	has(t, w.mcpCall("newest__echo", nil), "echo got {}")
	has(t, w.mcpCall("newest__give", obj{"result": obj{"resultType": "input_required", "inputRequests": obj{
		"q": obj{"method": "elicitation/create", "params": obj{"message": "Sure?", "requestedSchema": obj{"type": "object"}}}}}}), "elicitation", "not support")
	equal(t, len(w.mcpSaw("newest", "tools/call give")), 1)
	has(t, w.mcpCall("newest__status", nil), "answered with an error: header mismatch")
	equal(t, len(w.mcpSaw("newest", "tools/call status")), 1)

	for name, want := range map[string]string{"exits": "exit status 3); it last printed: no database at ****", "mute": "start-up limit of 200ms",
		"missing": "arguments go in args", "locked": "OAuth is not supported", "moved": "is not followed", "older": "SSE transport is not supported"} {
		w.shownOnce("MCP server " + name)
		has(t, w.WaitPopup("MCP server "+name).Message, want)
	}
	for name, want := range map[string]string{"same": "never ends", "endless": "limit of 100 pages"} {
		status := w.mcpServer(name)
		equal(t, status.Tools, 1)
		has(t, strings.Join(status.Warnings, "\n"), want)
	}
	w.Until("the retry to fail", func() bool { return w.mcpServer("exits").State == "failed" })
	has(t, strings.Join(w.mcpServer("good").Log, "\n"), "Welcome!")
	equal(t, w.mcpSaw("good", "server/discover"), nil)
	equal(t, w.mcpSaw("good", "the client can"), []string{"the client can {}"})
	equal(t, len(w.mcpSaw("good", "start")), 1)
	equal(t, w.mcpSaw("elsewhere", ""), nil)
	lacks(t, w.Transcript()+w.Log(), "hunter2")
	w.waitEnded(w.mcpProcesses("mute"))
}

func TestMCPProcessFaultsFailOneCall(t *testing.T) {
	w := newWorld(t)
	w.config(mcpAllowed + w.mcpTable("s") + "tool_timeout_seconds = { hang = 0.2, status = 0.5 }\n")
	w.start()
	for i, c := range []struct {
		before, tool string
		args         obj
		want         string
	}{
		{tool: "crash", want: "exited (exit status 7); it last printed: out of luck"},
		{tool: "hang", want: "limit of 200ms"},
		{tool: "huge", want: "larger than the limit of 16 MiB"},
		{before: "deaf", tool: "status", args: obj{"text": strings.Repeat("x", 200_000)}, want: "limit of 500ms"},
	} {
		if c.before != "" {
			w.mcpCall("s__"+c.before, nil)
		}
		has(t, w.mcpCall("s__"+c.tool, c.args), "error: the MCP server s", c.want, "was not repeated")
		status := w.mcpServer("s")
		equal(t, status.State, "failed")
		has(t, status.Error, c.want)
		w.waitEnded(w.mcpProcesses("s"))
		has(t, w.mcpCall("s__echo", nil), "echo got")
		equal(t, len(w.mcpProcesses("s")), i+2)
		equal(t, len(w.mcpSaw("s", "tools/call "+c.tool)) <= 1, true)
	}
	equal(t, w.Popups("MCP"), nil)
}

func TestMCPHTTPFaultsFailOneCall(t *testing.T) {
	each(t, map[string][]string{"json": {"silent"}, "events": {"events"}}, func(t *testing.T, w *world, faults []string) {
		remote, address := w.mcpRemote("s", faults...)
		w.setenv("TOKEN", "hunter2-hunter2")
		w.setenv("PATH_KEY", "hunter2-in-the-path")
		w.config(mcpAllowed + fmt.Sprintf("[mcp.s]\nurl = \"%s/${PATH_KEY}?k=${TOKEN}\"\nheaders = { Authorization = \"Bearer ${TOKEN}\" }\ntool_timeout_seconds = { hang = 0.2 }\n", address))
		w.start()
		sessions := 1
		for _, c := range []struct {
			tool string
			code int
			want string
			ends bool
		}{
			{"status", 503, "HTTP 503", false}, {"status", 403, "HTTP 403", true},
			{"crash", 0, "can't be reached", true}, {"huge", 0, "16 MiB", true}, {"give", 0, "lost the session", true}, {"hang", 0, "limit of 200ms", false},
		} {
			if c.tool == "give" {
				remote.Session.Add(1)
			}
			calls := len(w.mcpSaw("s", "tools/call"))
			result := w.mcpCall("s__"+c.tool, obj{"code": c.code})
			has(t, result, "error: the MCP server s", c.want)
			lacks(t, result, "hunter2")
			has(t, w.mcpCall("s__echo", nil), "echo got")
			if c.ends {
				sessions++
			}
			equal(t, len(w.mcpSaw("s", "POST initialize")), sessions)
			equal(t, len(w.mcpSaw("s", "tools/call")) <= calls+2, true)
		}
		equal(t, w.mcpSaw("s", "Bearer hunter2-hunter2")[0], w.mcpSaw("s", "")[0])
	})
}

func TestMCPAStopCancelsTheCallAndKeepsTheServer(t *testing.T) {
	w := newWorld(t)
	w.config(mcpAllowed + w.mcpTable("s"))
	w.opts.Profile = editor.Rich
	w.plans(chatCall("mcp__s__hang", obj{}))
	asked := w.start().begin("go on")
	w.WaitFor("reasonix/turn", "1 of 2: waiting")
	asked.Cancel()
	w.Until("the cancellation", func() bool { return len(w.mcpSaw("s", "notifications/cancelled")) == 1 })
	asked.Wait()
	has(t, w.mcpCall("s__echo", nil), "echo got")
	equal(t, len(w.mcpProcesses("s")), 1)
}

func TestMCPNoProcessOutlivesItsUse(t *testing.T) {
	each(t, map[string]func(*world){
		"shutdown": func(w *world) { equal(w.t, w.Quit(), 0) },
		"killed":   func(w *world) { w.Kill() },
		"in a call": func(w *world) {
			w.plans(chatCall("mcp__s__hang", obj{}))
			w.begin("go on")
			w.Until("the call", func() bool { return len(w.mcpSaw("s", "tools/call hang")) == 1 })
			equal(w.t, w.Quit(), 0)
		},
		"removed": func(w *world) { w.config("") },
		"reload":  func(w *world) { w.Run("reload", obj{}).OK() },
	}, func(t *testing.T, w *world, end func(*world)) {
		w.config(mcpAllowed + w.mcpTable("s", "stubborn"))
		w.start().ask("hello")
		w.Until("its child", func() bool { return len(w.mcpProcesses("s")) == 2 })
		end(w)
		w.waitEnded(w.mcpProcesses("s"))
	})
}

func TestMCPAProjectsMistakesAreToldOnce(t *testing.T) {
	w := newWorld(t).start()
	for text, want := range map[string]string{
		"{\n\"a\": {},}":                                "this project's .mcp.json can't be used: line 2",
		`{"a": {"type": "sse"}, "b": 1}`:                "or http for streamable HTTP; the status lists 1 more",
		`{"mcpServers": {}, "stray": {"command": "a"}}`: "stray from this project's .mcp.json is not started: its entry stands outside",
	} {
		w.write(".mcp.json", text)
		w.ask("first")
		w.ask("second")
		w.shownOnce(want)
	}
	w.write(".mcp.json", `{"a": {"command": "a", "arg": ["."]}}`)
	equal(t, w.mcpServer("a").Warnings, []string{"arg: unknown key, ignored"})
}

func TestMCPAServerStartsOnceTheOneThatItReplacesHasGone(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it needs flock")
	}
	w := newWorld(t)
	entry := func(word string) string { // It holds a lock, and lingers after its input has ended.
		args := []string{"-n", filepath.Join(w.dir, "lock"), "sh", "-c", `"$@"; sleep 120`, "sh", program("faulty"), w.mcpJournal("s"), word}
		return fmt.Sprintf("%s[mcp.s]\ncommand = %q\nargs = %s\n", mcpAllowed, tool(t, "flock"), mcpJSON(args))
	}
	w.config(entry("first"))
	has(t, w.start().mcpCall("s__echo", nil), "echo got")
	w.config(entry("changed"))
	has(t, w.mcpCall("s__echo", nil), "echo got")
	w.Run("reload", obj{"wait": true}).OK()
	has(t, w.mcpCall("s__echo", nil), "echo got")
}

func TestMCPALinkedPluginsFaultyEntryIsTold(t *testing.T) {
	w := newWorld(t)
	w.use(filepath.Dir(w.write(filepath.Join(w.dir, "kit", "reasonix-plugin.json"), `{"name": "kit", "mcpServers": {"docs": {"comand": "docs"}}}`)))
	has(t, w.cli("ask", "hi").stderr, "the MCP server docs from the plugin kit is not started")
}
