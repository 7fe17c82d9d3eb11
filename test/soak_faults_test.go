//go:build linux

package test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// The secret is in every document, prompt and tool result. Only the guard's
// ruling at provider.request keeps it from the model.
const (
	soakSecret     = "swordfish"
	soakMask       = "[hidden]"
	soakGuard      = "soak-guard"
	soakSuggestion = "suggested()"
)

var soakTools = []string{"read_file", "grep", "bash", "edit_file", "lookup"}

// addSidecars adds the guard, a witness that also has a tool, and optional
// sidecars that share the points between them.
func (s *soak) addSidecars() {
	guard := s.plugin(soakGuard).On(extension.PointProviderRequest, puppet.Rewrite(soakSecret, soakMask))
	guard.Required = true
	s.plugin("witness").Watch(extension.PointResourceLoad).Tool("lookup", puppet.Answer(obj{"content": "found " + soakSecret}))
	points := []string{
		extension.PointProviderRequest, extension.PointResourcesChanged, extension.PointToolAfter, extension.PointInputReceive,
		extension.PointInferenceRequest, extension.PointProviderResponse, extension.PointResourceLoad, extension.PointToolBefore,
		extension.PointSessionSave, extension.PointContextPrepare, extension.PointFrontendEvent, extension.PointAgentBeforeStart,
		extension.PointPermissionDecision, extension.PointUINotify, extension.PointShutdown,
	}
	for i := range s.sidecars - 2 {
		p := s.plugin(fmt.Sprintf("optional%d", i)).Watch(points[i%len(points)])
		p.Form, p.Timeout = []puppet.Form{puppet.Short, puppet.ShortV2}[i%2], 500
	}
}

// harming returns a step that kills or freezes a sidecar. The kinds of harm take
// turns, so that a short run has them all.
func (s *soak) harming() func(*rand.Rand) {
	var turn int
	return func(r *rand.Rand) {
		guard, kill := turn%3 == 0, turn%2 == 0
		victim, who := s.puppets[1+r.IntN(len(s.puppets)-1)], "optional sidecars"
		if guard {
			victim, who = s.puppets[0], "guard"
		}
		process := s.processOf(victim)
		if process == nil {
			return
		}
		turn++
		if kill {
			if process.Kill() == nil {
				s.count(who + " killed")
			}
			return
		}
		if process.Signal(syscall.SIGSTOP) != nil {
			return
		}
		s.count(who + " frozen")
		thaw := func() { _ = process.Signal(syscall.SIGCONT) } // It may have been ended since.
		s.t.Cleanup(thaw)
		if victim.Timeout == 0 || r.IntN(2) == 0 { // The others are left for the server to end.
			time.AfterFunc(soakUpTo(r, s.faultGap), thaw)
		}
	}
}

// processOf returns the process that the server reports for p, if it is one of p's and runs.
func (s *soak) processOf(p *puppet.Puppet) *os.Process {
	var status editor.Status
	s.reply(s.Begin("status", nil)).Into(&status)
	pid := status.Plugin(p.Name).PID
	if !slices.ContainsFunc(p.Processes(), func(run *puppet.Process) bool { return run.PID == pid && run.Alive() }) {
		return nil
	}
	process, err := os.FindProcess(pid)
	must(s.t, err)
	return process
}

// unreliableModel checks each request for the secret, and cuts or stalls some answers.
func (s *soak) unreliableModel() func(mockmodel.Request) mockmodel.Reply {
	var mu sync.Mutex
	r := rand.New(rand.NewPCG(s.seed, s.seed))
	return func(request mockmodel.Request) mockmodel.Reply {
		s.count("model requests")
		if bytes.Contains(request.Body, []byte(soakSecret)) {
			s.t.Errorf("the secret reached the model:\n%.4000s", request.Body)
		} else if bytes.Contains(request.Body, []byte(soakMask)) {
			s.count("model requests masked")
		}
		reply := s.soundReply(request)
		mu.Lock()
		defer mu.Unlock()
		switch fault := r.IntN(15); {
		case reply.HoldAfter != nil:
		case fault == 0:
			reply.Cut, reply.Text = true, reply.Text[:min(1, len(reply.Text))]
			s.count("streams cut")
		case fault == 1:
			gate := make(chan struct{})
			time.AfterFunc(soakUpTo(r, 300*time.Millisecond), func() { close(gate) })
			reply.HoldAfter = gate
			s.count("streams stalled")
		}
		return reply
	}
}

func soakAnswer(job string) []string {
	return []string{"The answer ", "to ", strings.ToUpper(job), " ends here."}
}

func soakEdited(job string) string { return "var edited = " + strings.Split(job, ":")[2] + "\n" }

// soundReply does the request's latest job.
func (s *soak) soundReply(request mockmodel.Request) mockmodel.Reply {
	if len(request.Messages) == 0 {
		return mockmodel.Reply{Text: []string{soakSuggestion[:4], soakSuggestion[4:]}}
	}
	var job string
	var results []string // of the tools, since that job
	for _, m := range request.Messages {
		if at := strings.LastIndex(m.Content, "job:"); at >= 0 && m.Role == "user" {
			job, results = strings.SplitAfter(m.Content[at:], ";")[0], nil
		} else if m.Role == "tool" {
			results = append(results, m.Content)
		}
	}
	parts := strings.Split(strings.TrimSuffix(job, ";"), ":")
	if len(parts) != 4 {
		s.t.Errorf("a request has no job:\n%.4000s", request.Body)
		return mockmodel.Reply{}
	}
	switch kind, file := parts[1], parts[3]; kind {
	case "hang":
		return mockmodel.Reply{Text: soakAnswer(job), HoldAfter: make(chan struct{})}
	case "edit":
		return mockmodel.Reply{Text: strings.SplitAfter(soakEdited(job), "=")}
	case "chat":
	default:
		if calls := soakCalls(request, kind, file); len(results) < len(calls) {
			call := calls[len(results)]
			call.ID = fmt.Sprintf("call%s-%d", parts[2], len(results))
			return mockmodel.Reply{ToolCalls: []mockmodel.ToolCall{call}}
		}
		proof := soakMask
		if kind == "edit_file" {
			proof = "has applied the change"
		}
		if strings.Contains(results[len(results)-1], proof) {
			s.count("tool results: " + kind)
		}
	}
	return mockmodel.Reply{Text: soakAnswer(job)}
}

// soakCalls lists the calls of a job that uses a tool.
func soakCalls(request mockmodel.Request, tool, file string) []mockmodel.ToolCall {
	call := func(name string, args obj) mockmodel.ToolCall {
		if i := slices.IndexFunc(request.Tools, func(t mockmodel.Tool) bool { return strings.HasSuffix(t.Name, name) }); i >= 0 {
			name = request.Tools[i].Name
		}
		data, _ := json.Marshal(args) // Strings always encode.
		return mockmodel.ToolCall{Name: name, Arguments: string(data)}
	}
	read := call("read_file", obj{"path": file})
	return map[string][]mockmodel.ToolCall{
		"read_file": {read},
		"grep":      {call("grep", obj{"pattern": "var key", "path": file})},
		"bash":      {call("bash", obj{"command": "head -n 3 " + file})},
		"edit_file": {read, call("edit_file", obj{"path": file, "old_string": "// top", "new_string": "// top!"})},
		"lookup":    {call("lookup", obj{})},
	}[tool]
}
