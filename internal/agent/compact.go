package agent

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

const (
	compactAt     = 0.8 // of the model's window
	bytesPerToken = 4   // a rule of thumb, for text that the model has not counted
)

const summaryPrompt = `Summarise this conversation between a user and a coding assistant, so that the assistant can go on from the summary alone.
Keep the user's goals and wishes, the decisions made, the files and names that matter, what was changed, and what is left to do.`

func sizeOf(m extension.Message) int {
	size := len(m.Content) + len(m.ReasoningContent)
	for _, call := range m.ToolCalls {
		size += len(call.Name) + len(call.Arguments)
	}
	return size
}

// compactIfFull compacts before the window overflows.
func (d *dialogue) compactIfFull(ctx context.Context, window int) {
	if window > 0 && float64(d.estimate()) >= compactAt*float64(window) {
		d.compact(ctx, window)
	}
}

// estimate is the size of the next request, in tokens.
func (d *dialogue) estimate() int {
	size := len(d.system)
	for _, m := range d.messages {
		size += sizeOf(m)
	}
	for _, schema := range schemasOf(d.tools) {
		size += len(schema.Description) + len(schema.Parameters)
	}
	return max(size/bytesPerToken, d.tokens+d.unsent/bytesPerToken)
}

// compact folds older messages into a summary, and reports whether it did.
func (d *dialogue) compact(ctx context.Context, window int) bool {
	// The prompt stays word for word, and so does the latest step with its results.
	kept := len(d.messages)
	for i := kept - 1; i > d.start && kept == len(d.messages); i-- {
		if d.messages[i].Role == extension.RoleAssistant {
			kept = i
		}
	}
	rules := rulesMessage(d.rules).Content
	folded := slices.DeleteFunc(slices.Concat(d.messages[:d.start], d.messages[d.start+1:kept]),
		func(m extension.Message) bool { return m.Content == rules })
	if d.compactFailed || !slices.ContainsFunc(folded, func(m extension.Message) bool { return m.Role == extension.RoleAssistant }) {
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
	head := []extension.Message{userMessage("A summary of the conversation so far:\n\n" + summary)}
	if d.rules != "" {
		head = slices.Insert(head, 0, rulesMessage(d.rules))
	}
	d.messages, d.start = slices.Concat(head, d.messages[d.start:d.start+1], d.messages[kept:]), len(head)
	d.compacted, d.tokens, d.unsent = true, 0, 0
	d.show(ctx, ui.EventNotice, "Earlier messages were summarised to fit the model's window.")
	d.emit(ctx, "context_maintenance", "")
	return true
}

func (d *dialogue) summarise(ctx context.Context, folded []extension.Message, window int) (string, error) {
	prepared := extension.CompactionPreparePayload{Messages: folded}
	if _, err := host.CompactionPrepare.Fire(ctx, d.gen, &prepared); err != nil {
		return "", err
	}
	ask := func() (*inference.Result, error) {
		return d.Models.Run(ctx, d.gen, inference.Call{Purpose: extension.PurposeSummary, Model: d.model, URI: string(d.subject()),
			Request: extension.Request{Messages: []extension.Message{
				{Role: extension.RoleSystem, Content: strings.TrimSpace(summaryPrompt + "\n" + prepared.Guidance)},
				userMessage(transcript(prepared.Messages, window*bytesPerToken*2/3)),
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
	if strings.TrimSpace(result.Text) == "" || result.Usage != nil && result.Usage.FinishReason == extension.FinishLength {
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
		if share = budget / (len(sizes) - i); size > share {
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
