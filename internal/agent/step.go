package agent

import (
	"context"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// withSystem returns a copy of the messages, behind the system prompt.
func (d *dialogue) withSystem() []extension.Message {
	if d.system == "" {
		return slices.Clone(d.messages)
	}
	return slices.Concat([]extension.Message{{Role: extension.RoleSystem, Content: d.system}}, d.messages)
}

// step makes one model call and adds its answer. With checkRoom it fails with
// errNearlyFull if a summary is due for the model that the call is routed to.
func (d *dialogue) step(ctx context.Context, checkRoom bool) (*inference.Result, error) {
	if d.interrupted && !d.quiet {
		d.user.Show(ui.Event{Kind: ui.EventReplace}) // This answer takes the place of the one that broke off.
	}
	d.interrupted = false
	prepared := extension.ContextPayload{Messages: d.withSystem()}
	if _, err := host.ContextPrepare.Fire(ctx, d.gen, &prepared); err != nil {
		return nil, err
	}
	var partial strings.Builder
	call := inference.Call{Purpose: extension.PurposeChat, Model: d.model, URI: string(d.subject()), ConversationID: d.conv.id,
		Request:   extension.Request{Messages: prepared.Messages, Tools: schemasOf(d.tools)},
		TextCalls: true,
		Routed: func(model *inference.Model) error {
			d.called = model
			if checkRoom && d.nearlyFull(ctx, model) {
				return errNearlyFull
			}
			return nil
		},
		OnRetry: d.showRetry,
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
		d.interrupted = partial.Len() > 0
		// What a stop cut short is kept, unless a sidecar would have had a say in it.
		if ctx.Err() != nil && partial.Len() > 0 && !host.ProviderResponse.Heard(d.gen) {
			d.add(extension.Message{Role: extension.RoleAssistant, Content: partial.String()})
		}
		return nil, err
	}
	d.learnMasks(result.Sent.Messages)
	d.record(ctx, result, partial.String())
	return result, nil
}

func (d *dialogue) showRetry(retry providers.Retry) { d.user.Show(RetryEvent(retry)) }

// RetryEvent tells the user of a wait for a busy server.
func RetryEvent(retry providers.Retry) ui.Event {
	return ui.Event{Kind: ui.EventRetry, Text: redact.Known(retry.String()), Wait: retry.Wait}
}

func (d *dialogue) record(ctx context.Context, result *inference.Result, streamed string) {
	d.turn.model, d.usage = result.Model, d.usage.Plus(result.Used)
	d.add(extension.Message{Role: extension.RoleAssistant, Content: result.Text,
		ReasoningContent: d.hookReasoning(ctx, result), ReasoningSignature: result.Signature, ToolCalls: storable(result.Calls)})
	d.view = d.seen.Answered(d.messages, result.Sent)
	d.tokens, d.unsent, d.callsFromText = 0, 0, result.CallFromText || d.taskFromText
	d.emit(ctx, "usage", "")
	final, shown := extension.FrontendEventPayload{Kind: "message", Text: result.Text}, true
	if final.Text != "" {
		final, shown = d.frontend(ctx, final)
	}
	if shown && final.Text != streamed && !d.quiet {
		d.user.Show(ui.Event{Kind: ui.EventReplace, Text: final.Text})
	}
	if shown && len(result.Calls) > 0 {
		d.showRemark(final.Text)
	}
	d.emit(ctx, "stream_attempt", "")
	if u := result.Usage; u != nil { // A plugin's replacement may have none.
		d.tokens = u.PromptTokens + u.CompletionTokens
	}
	if d.sessionID == "" {
		d.context = ui.Context{Used: d.tokens, Window: d.window()}
	}
	if notice := noticeOf(result); notice != "" {
		d.show(ctx, ui.EventNotice, notice)
	}
}

// noticeOf says what is amiss with an answer, if anything.
func noticeOf(result *inference.Result) string {
	switch why := result.WhyEmpty(); {
	case why != "":
		return "No answer: " + why + "."
	case result.CutOff():
		return "The answer was cut off at the model's output limit."
	case result.ResemblesCall && len(result.Calls) == 0:
		return "The answer holds something like a tool call, which was not run. A call that is written as text runs only if it is the whole answer, is well formed and names an offered tool."
	}
	return ""
}

var toolName = lazy.Regexp(`^[\w-]{1,64}$`)

// storable replaces malformed names and arguments, which would make some
// providers refuse every later request.
func storable(calls []extension.ToolCall) []extension.ToolCall {
	calls = slices.Clone(calls)
	for i, call := range calls {
		if !validArguments(call.Arguments) {
			calls[i].Arguments = "{}"
		}
		if !toolName().MatchString(call.Name) {
			calls[i].Name = "unknown_tool"
		}
	}
	return calls
}
