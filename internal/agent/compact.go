package agent

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

const compactAt = 0.8 // of the model's window

const summaryPrompt = `Summarise this conversation between a user and a coding assistant, so that the assistant can go on from the summary alone.
Keep the user's goals and wishes, the decisions made, the files and names that matter, what was changed, and what is left to do.`

// estimate is the size of the next request, in tokens.
func (d *dialogue) estimate() int {
	size := len(d.system) + inference.SizeOf(d.messages...)
	for _, schema := range schemasOf(d.tools) {
		size += len(schema.Description) + len(schema.Parameters)
	}
	return max(size/inference.BytesPerToken, d.tokens+d.unsent/inference.BytesPerToken)
}

// foldable returns the messages that a summary would replace, or nil if none should be made.
func (d *dialogue) foldable() []extension.Message {
	folded := d.earlier()
	if d.compactFailed || !slices.ContainsFunc(folded, func(m extension.Message) bool { return m.Role == extension.RoleAssistant }) {
		return nil
	}
	return folded
}

// compact folds older messages into a summary, and reports whether it did.
func (d *dialogue) compact(ctx context.Context, window int) bool {
	folded := d.foldable()
	if folded == nil {
		return false
	}
	d.emit(ctx, "compaction_started", "")
	defer d.emit(ctx, "compaction_done", "")
	summary, err := d.summarise(ctx, folded, window)
	if err != nil {
		d.compactFailed = true
		if ctx.Err() == nil {
			d.user.Warn("The conversation was not compacted: " + err.Error())
		}
		return false
	}
	summary = display.Join("\n\n", summary, d.hookCompacted(ctx))
	d.restartFrom(append(d.rulesHead(), userMessage("A summary of the conversation so far:\n\n"+summary)))
	d.show(ctx, ui.EventNotice, "Earlier messages were summarised to fit the model's window.")
	d.emit(ctx, "context_maintenance", "")
	return true
}

func (d *dialogue) summarise(ctx context.Context, folded []extension.Message, window int) (string, error) {
	prepared := extension.CompactionPreparePayload{Messages: folded, Guidance: d.hookCompaction(ctx)}
	if _, err := host.CompactionPrepare.Fire(ctx, d.gen, &prepared); err != nil {
		return "", err
	}
	ask := func() (*inference.Result, error) {
		return d.Models.Run(ctx, d.gen, inference.Call{Purpose: extension.PurposeSummary, Model: d.model, URI: string(d.subject()), ConversationID: d.conv.id, OnRetry: d.showRetry,
			Request: extension.Request{Messages: []extension.Message{
				{Role: extension.RoleSystem, Content: strings.TrimSpace(summaryPrompt + "\n" + prepared.Guidance)},
				userMessage(transcript(prepared.Messages, window*inference.BytesPerToken*2/3)),
			}}})
	}
	result, err := ask()
	for tries := 0; overflowed(err) && tries < 4; tries++ { // Some text has far more tokens to the byte.
		window /= 2
		result, err = ask()
	}
	if err != nil {
		return "", err
	}
	d.usage = d.usage.Plus(result.Used)
	d.emit(ctx, "usage", "")
	if strings.TrimSpace(result.Text) == "" || result.CutOff() {
		return "", errors.New("the model's summary was empty or cut off")
	}
	completed := extension.CompactionCompletePayload{Summary: result.Text}
	_, err = host.CompactionComplete.Fire(ctx, d.gen, &completed)
	return completed.Summary, err
}

// transcript writes messages as text of about budget bytes, by cutting the
// longest.
func transcript(messages []extension.Message, budget int) string {
	entries, sizes := make([]string, len(messages)), make([]int, len(messages))
	for i, m := range messages {
		entries[i] = "[" + m.Role + "]\n" + m.Content
		for _, call := range m.ToolCalls {
			entries[i] += "\n[calls " + call.Name + "] " + call.Arguments
		}
		sizes[i] = len(entries[i])
	}
	slices.Sort(sizes)
	share := budget
	for i, size := range sizes {
		share = budget / (len(sizes) - i)
		if size > share {
			break
		}
		budget -= size
	}
	for i, entry := range entries {
		entries[i] = clip(entry, share)
	}
	return strings.Join(entries, "\n\n")
}

// clip cuts a text that guards have yet to see, and marks the cut.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return redact.Head(text, limit) + "…"
}
