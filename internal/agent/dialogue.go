package agent

import (
	"cmp"
	"context"
	"fmt"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/seen"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
)

// maxSteps is how many model calls one prompt may lead to.
const maxSteps = 50

// dialogue is the exchange with a model within a turn. A sub-agent has its own.
type dialogue struct {
	*turn
	user                 User // the turn's, or a sub-agent's view of that
	system, rules, model string
	tools                []tool.Tool
	sessionID            string // empty for the conversation's own
	quiet                bool   // its text is a tool's result, not the answer

	messages []extension.Message // all that the model is shown, but for the system prompt
	added    []extension.Message
	start    int              // the index of the prompt in messages
	steering []string         // the prompts that have joined it
	view     *seen.View       // what the model had seen at its latest answer
	tokens   int              // of that answer and its request
	unsent   int              // bytes added since
	called   *inference.Model // in the latest request

	agentName     string // of a sub-agent
	continuations int    // how often hooks have kept it from ending

	changed    []string // the files that its own calls have changed
	unreported []string // those of its sub-agents that gave no answer, until the model is told

	checkedRules []string // the folders whose rules were looked for, and the scoped rules that were read

	interrupted   bool // the latest request failed after some of its text was shown
	callsFromText bool // the model wrote its latest calls as text
	taskFromText  bool // such a call started this sub-agent, so its own calls count as such
	asked, worked bool // a request went out; a tool was called
	compacted     bool // messages is no longer the stored history and added
	compactFailed bool // compaction is not tried again
}

func (d *dialogue) add(m extension.Message) {
	d.messages, d.added = append(d.messages, m), append(d.added, m)
	d.unsent += inference.SizeOf(m)
	d.seen.Added(m)
	d.events.added(d, m)
}

// answer calls the model, and its tools, until it has answered the prompt.
func (d *dialogue) answer(ctx context.Context, prompt string) (string, error) {
	start := extension.AgentStartPayload{ToolCount: len(schemasOf(d.tools)), SessionID: cmp.Or(d.sessionID, d.conv.id)}
	if model, err := d.Models.Model(d.gen, d.model); err == nil { // Otherwise a router may still know it.
		start.Model = model.Provider
	}
	if _, err := host.AgentBeforeStart.Fire(ctx, d.gen, &start); err != nil {
		return "", err
	}
	d.emit(ctx, "turn_phase", "working")
	d.emit(ctx, "user_message", prompt)
	d.addFolderRules(ctx)
	d.start = len(d.messages)
	d.add(userMessage(prompt))
	d.steerAgain(ctx)
	for range maxSteps {
		d.steer(ctx, false)
		if d.hooks.halted != nil {
			return "", d.hooks.halted
		}
		if err := d.checkSources(ctx); err != nil {
			return "", err
		}
		result, err := d.nextAnswer(ctx)
		if err != nil {
			return "", err
		}
		if len(result.Calls) == 0 {
			goOn := d.steer(ctx, true) || d.hookStop(ctx, result.Text)
			if !goOn {
				return result.Text, nil
			}
			d.worked = true // The answer so far is kept, whatever comes of the next.
			continue
		}
		d.emit(ctx, "turn_phase", "checking")
		d.worked = true
		stored := d.messages[len(d.messages)-1].ToolCalls
		for i, call := range d.callTools(ctx, result.Calls) { // Each gets a result, even after a stop.
			content := cmp.Or(call.result, "(no output)") // A model could take an empty result for a lost one.
			d.add(extension.Message{Role: extension.RoleTool, ToolCallID: call.ID, Name: stored[i].Name, Content: content})
		}
		d.addUnreported(ctx)
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		d.addFolderRules(ctx)
		d.emit(ctx, "turn_phase", "working")
	}
	return "", fmt.Errorf("the turn reached its limit of %d steps; what was done is kept, so ask the model to go on", maxSteps)
}
