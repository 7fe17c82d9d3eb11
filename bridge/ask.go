package bridge

import (
	"cmp"
	"context"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/agent"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

type askArgs struct {
	Prompt         string           `json:"prompt"`
	URI            uri.URI          `json:"uri,omitzero"`
	Range          *workspace.Range `json:"range,omitzero"`
	ConversationID string           `json:"conversationId,omitzero"`
	Model          string           `json:"model,omitzero"`
	Wait           bool             `json:"wait,omitzero"`
}

type askResult struct {
	TurnID         string            `json:"turnId"`
	ConversationID string            `json:"conversationId"`
	Text           *string           `json:"text,omitzero"`
	Model          string            `json:"model,omitzero"`
	Usage          *inference.Totals `json:"usage,omitzero"`
}

func (s *server) askModel(args askArgs) (job, error) {
	if strings.TrimSpace(args.Prompt) == "" {
		return nil, invalid("give a prompt")
	}
	prompt := agent.Prompt{Text: args.Prompt, Model: args.Model, ConversationID: cmp.Or(args.ConversationID, agent.NewConversationID())}
	if args.URI != "" {
		prompt.Attachments = []agent.Attachment{{URI: args.URI, Snapshot: s.app.Workspace.Document(args.URI), Range: args.Range}}
	}
	t := s.newTurn()
	started := askResult{TurnID: t.id, ConversationID: prompt.ConversationID}
	return s.waitable(args.Wait, started, t.run(func(ctx context.Context) (any, error) {
		if !args.Wait {
			defer s.beginProgress("reasonix-ls", "Answering", nil, t.stop).end()
		}
		feed := t.newFeed(prompt.ConversationID)
		feed.event(agent.Event{Kind: turnStart, Text: prompt.Text})
		var answer *agent.Answer
		err := s.app.Guarded(ctx, func(g *host.Generation) (err error) {
			answer, err = s.app.Agent.Ask(ctx, g, prompt, feed.event)
			return err
		})
		if err != nil {
			feed.finish(turnParams{}, err)
			return nil, err
		}
		feed.finish(turnParams{Model: answer.Model, Usage: &answer.Usage}, nil)
		if !args.Wait && !s.client.rich {
			_, err = s.showView(ctx, "answer-"+t.id, "# "+display.Inline(display.Clip(prompt.Text, maxTitleLen))+"\n\n"+answer.Text+"\n")
		}
		return askResult{t.id, prompt.ConversationID, &answer.Text, answer.Model, &answer.Usage}, err
	})), nil
}
