package test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestResultsFitTheModelsWindow(t *testing.T) {
	w := newWorld(t)
	w.rawConfig(w.configText(bashAllowed) + "context_window = 8000\n")
	var text strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&text, "%-49s\n", fmt.Sprint("line ", i+1))
	}
	w.start().writeTree(map[string]string{"big.txt": text.String(), "wide.txt": strings.Repeat("word ", 15000)})
	first := w.runTool("read_file", obj{"path": "big.txt"})
	next := strings.Count(first, "→")
	has(t, first, "cut to fit the model's window", fmt.Sprintf("continue with offset %d]", next))
	equal(t, next > 50, true)
	has(t, w.runTool("read_file", obj{"path": "big.txt", "offset": next}), fmt.Sprintf("%d→line %[1]d ", next+1))
	has(t, w.runTool("read_file", obj{"path": "wide.txt"}), "line cut at")
	has(t, w.runTool("bash", obj{"command": "cat big.txt"}), "line 1 ", "to fit the model's window", "line 1500")
	equal(t, w.runTool("bash", obj{"command": "true"}), "(no output)")
	calls := []mockmodel.ToolCall{chatRead("big.txt"), chatBash("cat big.txt"), chatRead("big.txt"), chatRead("big.txt")}
	w.model.Script(mockmodel.Reply{ToolCalls: calls})
	w.ask("all at once")
	for _, call := range calls {
		has(t, w.toldOf(call), "line 20 ", "to fit the model's window")
	}
	for _, request := range w.model.Requests() {
		equal(t, len(request.Body) < 4*6400, true)
	}
}

func TestNoToolIsOfferedThatCannotBeUsed(t *testing.T) {
	type setUp struct {
		permissions      string
		more             func(*world)
		offered, missing string
	}
	const jobs = "bash job_output job_kill"
	each(t, map[string]setUp{
		"by default":    {"", nil, "read_file edit_file todo_write " + jobs, "run_skill"},
		"denied":        {"bash = 'deny'\nwrite = 'deny'", nil, "read_file grep", "edit_file write_file " + jobs},
		"by a rule":     {"deny = ['Bash', 'Edit(src)']\nallow = ['Bash(ls)']", nil, "edit_file", jobs},
		"with an allow": {"bash = 'deny'\nallow = ['Bash(ls:*)']", nil, jobs, ""},
		"with a judge": {"bash = 'deny'", func(w *world) {
			w.plugin("p").On(extension.PointPermissionDecision, puppet.Answer(obj{"decision": "continue"}))
		},
			jobs, ""},
		"with a skill": {"", func(w *world) {
			w.contributor(map[string]string{"skills/tidy/SKILL.md": "---\ndescription: Tidy\n---\nSteps"})
		},
			"run_skill", ""},
		"with no folder": {"", func(w *world) { w.start().RemoveRoot(w.uri("")) }, "todo_write", "read_file grep glob ls edit_file write_file " + jobs},
	}, func(t *testing.T, w *world, c setUp) {
		w.config("[permissions]\n" + c.permissions)
		if c.more != nil {
			c.more(w)
		}
		if w.Editor == nil {
			w.start()
		}
		w.ask("hello")
		offered := toolsOffered(w.lastRequest())
		for _, name := range strings.Fields(c.offered + " " + c.missing) {
			if slices.Contains(offered, name) != slices.Contains(strings.Fields(c.offered), name) {
				t.Errorf("wrong about %s: %v", name, offered)
			}
		}
		if strings.Contains(c.permissions, "deny") {
			has(t, w.runTool("bash", obj{"command": "touch ran"}), "blocked: denied")
		}
	})
}

func TestALargeFileCanBeReadToItsEndInOneTurn(t *testing.T) {
	w := newWorld(t)
	w.smallWindow()
	w.write("big.txt", strings.Repeat(strings.Repeat("x ", 25)+"\n", 1500)+"the end\n")
	w.model.Handle(func(r mockmodel.Request) mockmodel.Reply {
		last := r.Messages[len(r.Messages)-1].Content
		switch {
		case len(r.Body) > 4*8000:
			return mockmodel.Reply{Status: 500, Body: "the window overflowed"}
		case len(r.Tools) == 0:
			return mockmodel.Reply{Text: []string{"a summary"}}
		case strings.Contains(last, "1501→the end"):
			return mockmodel.Reply{Text: []string{"read it all"}}
		}
		_, offset, _ := strings.Cut(last, "continue with offset ")
		return mockmodel.Reply{ToolCalls: []mockmodel.ToolCall{chatCall("read_file", obj{"path": "big.txt", "offset": cmp.Or(strings.Trim(offset, "]\n"), "0")})}}
	})
	equal(t, w.start().ask("read").Text, "read it all")
}
