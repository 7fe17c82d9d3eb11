package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/agent/history"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// maxSteps is how many model calls one prompt may lead to.
const maxSteps = 50

// dialogue is the exchange with a model within a turn. A sub-agent has its own.
type dialogue struct {
	*turn
	system, rules, model string
	tools                []tool.Tool
	sessionID            string // empty for the conversation's own
	quiet                bool   // its text is a tool's result, not the answer

	messages []extension.Message // all that the model is shown, but for the system prompt
	added    []extension.Message
	start    int               // the index of the prompt in messages
	sent     extension.Request // the latest, after every hook
	tokens   int               // of that request and its answer
	unsent   int               // bytes added since

	asked, worked bool // a request went out; a tool was called
	compacted     bool
	compactFailed bool // compaction is not tried again
}

func (d *dialogue) add(m extension.Message) {
	d.messages, d.added = append(d.messages, m), append(d.added, m)
	d.unsent += sizeOf(m)
}

// answer calls the model, and its tools, until it has answered the prompt.
func (d *dialogue) answer(ctx context.Context, prompt string) (string, error) {
	start := extension.AgentStartPayload{ToolCount: len(d.tools), SessionID: cmp.Or(d.sessionID, d.conv.id)}
	window := 0
	if model, err := d.Models.Model(d.gen, d.model); err == nil { // Otherwise a router may still know it.
		start.Model, window = model.Provider, model.ContextWindow
	}
	if _, err := host.AgentBeforeStart.Fire(ctx, d.gen, &start); err != nil {
		return "", err
	}
	d.emit(ctx, "turn_phase", "working")
	d.emit(ctx, "user_message", prompt)
	d.start = len(d.messages)
	d.add(userMessage(prompt))
	for range maxSteps {
		if err := d.checkSources(ctx); err != nil {
			return "", err
		}
		d.compactIfFull(ctx, window)
		result, err := d.step(ctx)
		if overflowed(err) && d.compact(ctx, d.estimate()/2) {
			result, err = d.step(ctx)
		}
		if err != nil {
			d.dropRefusedResults(err)
			return "", err
		}
		if len(result.Calls) == 0 {
			return result.Text, nil
		}
		d.emit(ctx, "turn_phase", "checking")
		d.worked = true
		stored := d.messages[len(d.messages)-1].ToolCalls
		for i, call := range result.Calls { // Each gets a result, even after a stop.
			d.add(extension.Message{Role: extension.RoleTool, ToolCallID: call.ID, Name: stored[i].Name, Content: d.callTool(ctx, call)})
		}
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		d.emit(ctx, "turn_phase", "working")
	}
	return "", fmt.Errorf("the turn reached its limit of %d steps; what was done is kept, so ask the model to go on", maxSteps)
}

// withSystem returns a copy of the messages, behind the system prompt.
func (d *dialogue) withSystem() []extension.Message {
	if d.system == "" {
		return slices.Clone(d.messages)
	}
	return slices.Concat([]extension.Message{{Role: extension.RoleSystem, Content: d.system}}, d.messages)
}

// step makes one model call and adds its answer.
func (d *dialogue) step(ctx context.Context) (*inference.Result, error) {
	prepared := extension.ContextPayload{Messages: d.withSystem()}
	if _, err := host.ContextPrepare.Fire(ctx, d.gen, &prepared); err != nil {
		return nil, err
	}
	var partial strings.Builder
	call := inference.Call{Purpose: extension.PurposeChat, Model: d.model, URI: string(d.subject()),
		Request: extension.Request{Messages: prepared.Messages, Tools: schemasOf(d.tools)},
		Approve: func(*inference.Model, *extension.Request) error {
			d.asked = true
			d.emit(ctx, "stream_attempt", "")
			return nil
		},
		OnChunk: func(chunk extension.Chunk) {
			if chunk.Type == extension.ChunkText {
				partial.WriteString(chunk.Text)
			}
			if chunk.Type == extension.ChunkToolCall {
				d.emit(ctx, "tool_dispatch", "")
			} else if !d.quiet {
				d.show(ctx, ui.EventKind(chunk.Type), chunk.Text)
			}
		},
	}
	result, err := d.Models.Run(ctx, d.gen, call)
	if err != nil {
		// What a stop cut short is kept, unless a sidecar would have had a say in it.
		if ctx.Err() != nil && partial.Len() > 0 && !host.ProviderResponse.Heard(d.gen) {
			d.add(extension.Message{Role: extension.RoleAssistant, Content: partial.String()})
		}
		return nil, err
	}
	d.record(ctx, result, partial.String())
	return result, nil
}

func (d *dialogue) record(ctx context.Context, result *inference.Result, streamed string) {
	d.turn.model, d.usage, d.sent = result.Model, d.usage.Plus(result.Used), result.Sent
	d.add(extension.Message{Role: extension.RoleAssistant, Content: result.Text,
		ReasoningContent: result.Reasoning, ReasoningSignature: result.Signature, ToolCalls: storable(result.Calls)})
	d.tokens, d.unsent = 0, 0
	d.emit(ctx, "usage", "")
	final, shown := extension.FrontendEventPayload{Kind: "message", Text: result.Text}, true
	if final.Text != "" {
		final, shown = d.frontend(ctx, final)
	}
	if shown && final.Text != streamed && !d.quiet {
		d.user.Show(ui.Event{Kind: ui.EventReplace, Text: final.Text})
	}
	d.emit(ctx, "stream_attempt", "")
	if u := result.Usage; u != nil {
		d.tokens = u.PromptTokens + u.CompletionTokens
		if u.FinishReason == extension.FinishLength {
			d.show(ctx, ui.EventNotice, "The answer was cut off at the model's output limit.")
		}
	}
}

// storable replaces malformed names and arguments, which would make some
// providers refuse every later request.
func storable(calls []extension.ToolCall) []extension.ToolCall {
	calls = slices.Clone(calls)
	for i, call := range calls {
		if !validArguments(call.Arguments) {
			calls[i].Arguments = "{}"
		}
		if len(call.Name) > 64 || strings.Trim(strings.ToLower(call.Name), "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" {
			calls[i].Name = "unknown_tool"
		}
	}
	return calls
}

// delegate gives a task to an agent, or to a skill that runs as one.
func (d *dialogue) delegate(ctx context.Context, agent plugin.Template, task string, aloud bool) (string, error) {
	sub := &dialogue{turn: d.turn, system: d.system, rules: d.rules, model: cmp.Or(agent.Model, d.model),
		tools: d.toolsFor(&agent), sessionID: history.NewID(), quiet: !aloud}
	if agent.Kind == plugin.KindAgent {
		sub.system = agent.Body
	}
	if sub.rules != "" {
		sub.add(rulesMessage(sub.rules))
	}
	defer func() { d.asked, d.worked = d.asked || sub.asked, d.worked || sub.worked }()
	return sub.answer(ctx, task)
}
