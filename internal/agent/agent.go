// Package agent runs conversations with a model.
//
// It is part of reasonix-ls and not for outside use.
package agent

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// SystemPrompt is what system_prompt.build starts from.
const SystemPrompt = "You are a coding assistant inside the user's editor. Answer in Markdown, briefly and exactly."

// Agent answers prompts.
type Agent struct {
	Workspace *workspace.Workspace
	Models    *inference.Service

	sessions sync.Map // the conversations that have had a turn
}

// Attachment is a file, or some of it, that the user sends with a prompt.
type Attachment struct {
	URI      uri.URI
	Snapshot *workspace.Document // nil reads the file as it is when the turn runs
	Range    *workspace.Range    // nil or empty attaches all of it
}

// Prompt starts a turn.
type Prompt struct {
	Text           string
	Attachments    []Attachment
	Model          string
	ConversationID string
}

// Kinds of [Event].
const (
	EventText      = "text"      // Text continues the answer
	EventReasoning = "reasoning" // Text continues the model's reasoning
	EventReplace   = "replace"   // Text takes the place of the answer so far
)

// Event is something that the user sees during a turn.
type Event struct {
	Kind string `json:"kind"`
	Text string `json:"text,omitzero"`
}

// Answer ends a turn.
type Answer struct {
	Text  string
	Model string
	Usage inference.Totals
}

// NewConversationID returns an id that no conversation has.
func NewConversationID() string { return strings.ToLower(rand.Text()) }

// Ask runs one turn under the guards of g.
func (a *Agent) Ask(ctx context.Context, g *host.Generation, p Prompt, show func(Event)) (*Answer, error) {
	system, err := g.SystemPrompt(ctx)
	if err != nil {
		return nil, err
	}
	if _, begun := a.sessions.LoadOrStore(p.ConversationID, true); !begun {
		_, _ = host.SessionStart.Fire(ctx, g, &extension.SessionPayload{Phase: "start"}) // Only an event.
	}
	input := extension.InputPayload{Text: p.Text}
	call := inference.Call{Purpose: extension.PurposeChat, Model: p.Model}
	for _, attachment := range p.Attachments {
		text, err := a.attach(ctx, g, attachment)
		if err != nil {
			return nil, err
		}
		input.Text, call.URI = input.Text+"\n\n"+text, string(p.Attachments[0].URI)
	}
	if _, err := host.InputReceive.Fire(ctx, g, &input); err != nil {
		return nil, err
	}
	call.Request.Messages = []extension.Message{{Role: extension.RoleSystem, Content: system}, {Role: extension.RoleUser, Content: input.Text}}
	call.OnChunk = func(chunk extension.Chunk) { show(Event{Kind: chunk.Type, Text: chunk.Text}) }
	result, err := a.Models.Run(ctx, g, call)
	if err != nil {
		return nil, err
	}
	if result.Replaced {
		show(Event{Kind: EventReplace, Text: result.Text})
	}
	return &Answer{Text: result.Text, Model: result.Model, Usage: result.Used}, nil
}

func (a *Agent) attach(ctx context.Context, g *host.Generation, at Attachment) (string, error) {
	file, err := a.Workspace.AdmitAs(ctx, at.URI, at.Snapshot, workspace.ByUser)
	if err != nil {
		return "", err
	}
	span, title := file.All(), display.Line(file.Name, 1024)
	if at.Range != nil {
		if start, end := file.Offsets(*at.Range, a.Workspace.Encoding); start < end {
			span = file.Span(start, end)
			title += fmt.Sprintf(", lines %d-%d", span.First+1, span.End)
		} else if !at.Range.Empty() && file.Len() > 0 {
			return "", fmt.Errorf("the range selects nothing of %s", file.Name)
		}
	}
	excerpt, err := file.Load(ctx, g, extension.PurposeChat, span)
	if err != nil {
		return "", err
	}
	return "File " + title + ":\n" + display.Fenced(file.LanguageID, excerpt.Shown), nil
}
