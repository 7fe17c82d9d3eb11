package bridge

import (
	"cmp"
	"context"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/internal/app"
)

func (c *commands) ask(args wire.AskArgs) (job[wire.Asked], error) {
	if strings.TrimSpace(args.Prompt) == "" {
		if args.Wait {
			return nil, client.InvalidParams("give a prompt")
		}
		return func(ctx context.Context) (wire.Asked, error) {
			id, err := c.openChat(ctx, args.ConversationID, false)
			return wire.Asked{ConversationID: id}, err
		}, nil
	}
	prompt := app.Prompt{Text: args.Prompt, Model: args.Model, ConversationID: args.ConversationID, Near: args.Near, Steer: args.Steer}
	if args.URI != "" {
		prompt.Attachments = []app.Attachment{{URI: args.URI, Range: args.Range.Value()}}
	}
	for _, at := range args.Attach {
		prompt.Attachments = append(prompt.Attachments, app.Attachment{URI: at.URI, Range: at.Range.Value(), Name: at.Name, Text: at.Text})
	}
	op, err := c.app.Chat.Ask(prompt)
	if err != nil {
		return nil, err
	}
	return turnJob(op, args.Wait), nil
}

func (c *commands) retry(args wire.RetryArgs) (job[wire.Asked], error) {
	find, err := c.app.Chat.Retry(app.RetryRequest{ConversationID: args.ConversationID, TurnID: args.TurnID, Prompt: args.Prompt, Model: args.Model})
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (wire.Asked, error) {
		op, err := find()
		if err != nil {
			return wire.Asked{}, err
		}
		return turnJob(op, args.Wait)(ctx)
	}, nil
}

// turnJob answers with a turn's ids at once or, with wait, at its end with its answer too.
func turnJob(op *app.Operation[app.Answer], wait bool) job[wire.Asked] {
	result := wire.Asked{TurnID: cmp.Or(op.JoinedID, op.ID), ConversationID: op.ConversationID}
	if !wait {
		return started(op, result)
	}
	return func(ctx context.Context) (wire.Asked, error) {
		answer, err := op.Wait(ctx)
		result.Text, result.Model, result.Usage = &answer.Text, answer.Model, new(wire.TotalsOf(answer.Usage))
		return result, err
	}
}

func (c *commands) send(args wire.SendArgs) (job[wire.Asked], error) {
	if err := c.app.Operations.CheckRoom(); err != nil { // before the draft is taken
		return nil, err
	}
	prompt, err := c.presenter.TakeDraft(args.ConversationID)
	if err != nil {
		return nil, err
	}
	prompt.Steer = args.Steer
	op, err := c.app.Chat.Ask(prompt)
	if err != nil {
		return nil, err
	}
	return turnJob(op, false), nil
}

func (c *commands) stop(args wire.StopArgs) (job[wire.Null], error) {
	c.app.Stop(args.TurnID)
	return ready[wire.Null](nil), nil
}

func (c *commands) chat(args wire.ChatArgs) (job[wire.ChatResult], error) {
	return func(ctx context.Context) (wire.ChatResult, error) {
		id, err := c.openChat(ctx, args.ConversationID, args.New)
		return wire.ChatResult{ConversationID: id}, err
	}, nil
}

func (c *commands) openChat(ctx context.Context, id string, leave bool) (string, error) {
	id, err := c.app.Conversations.Open(ctx, id, leave)
	if err != nil {
		return "", err
	}
	return id, c.presenter.ShowChat(ctx, id)
}
