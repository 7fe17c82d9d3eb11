package test

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/test/kit/faultymcp"
)

const mcpAllowed = "[permissions]\nallow = [\"mcp__*\"]\n"

type mcpStatus struct {
	Name, State, Origin, Error string
	Tools                      int
	Warnings, Log              []string
}

func (w *world) mcpServer(name string) (found mcpStatus) {
	w.t.Helper()
	var status struct{ MCP []mcpStatus }
	w.Run("status", nil).Into(&status)
	if i := slices.IndexFunc(status.MCP, func(s mcpStatus) bool { return s.Name == name }); i >= 0 {
		found = status.MCP[i]
	}
	return found
}

func (w *world) mcpJournal(name string) string { return filepath.Join(w.dir, name+".journal") }

// mcpEntry is the faulty server as JSON has it. Its journal is named after it.
func (w *world) mcpEntry(name string, faults ...string) obj {
	return obj{"command": program("faulty"), "args": append([]string{w.mcpJournal(name)}, faults...)}
}

// mcpKeys is that entry in TOML.
func (w *world) mcpKeys(name string, faults ...string) string {
	return fmt.Sprintf("command = %q\nargs = %s\n", program("faulty"), mcpJSON(w.mcpEntry(name, faults...)["args"]))
}

func (w *world) mcpTable(name string, faults ...string) string {
	return fmt.Sprintf("[mcp.%q]\n", name) + w.mcpKeys(name, faults...)
}

// mcpRemote serves the faulty server on loopback.
func (w *world) mcpRemote(name string, faults ...string) (*faultymcp.Remote, string) {
	remote := &faultymcp.Remote{Server: faultymcp.Server{Journal: w.mcpJournal(name), Faults: faults}, Changes: make(chan struct{}, 1)}
	listening := httptest.NewServer(remote)
	w.t.Cleanup(listening.Close)
	return remote, listening.URL
}

// mcpSaw returns the lines of a server's journal that hold part.
func (w *world) mcpSaw(name, part string) (lines []string) {
	text, _ := os.ReadFile(w.mcpJournal(name))
	for line := range strings.Lines(string(text)) {
		if strings.Contains(line, part) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

func (w *world) mcpProcesses(name string) (pids []int) {
	for _, line := range w.mcpSaw(name, "start ") {
		pid, err := strconv.Atoi(strings.TrimPrefix(line, "start "))
		must(w.t, err)
		pids = append(pids, pid)
	}
	return pids
}

// mcpCall runs a turn with one call of mcp__TOOL, and returns its result.
func (w *world) mcpCall(tool string, args obj) string {
	w.t.Helper()
	if args == nil {
		args = obj{}
	}
	return w.carriesOut(chatCall("mcp__"+tool, args))
}

// mcpOffered lists the MCP tools of the model's latest request.
func (w *world) mcpOffered() []string {
	return slices.DeleteFunc(toolsOffered(w.lastRequest()), func(name string) bool { return !strings.HasPrefix(name, "mcp__") })
}

// mcpQuestions lists the text of each question so far that holds every part.
func (w *world) mcpQuestions(parts ...string) (texts []string) {
	for _, m := range w.Received("window/showMessageRequest", parts...) {
		var p struct{ Message string }
		must(w.t, json.Unmarshal(m.Params, &p))
		texts = append(texts, p.Message)
	}
	return texts
}

func mcpJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
