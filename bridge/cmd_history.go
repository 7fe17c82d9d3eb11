package bridge

import (
	"context"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
)

func (c *commands) history(args wire.HistoryArgs) (job[*wire.HistoryResult], error) {
	id := args.ConversationID
	switch {
	case args.Do == "" || args.Do == wire.HistoryList:
		return func(context.Context) (*wire.HistoryResult, error) {
			list, err := c.app.Conversations.List()
			if err == nil && args.Do == "" {
				c.presenter.OfferHistory(list)
			}
			return &wire.HistoryResult{Conversations: wire.ConversationsOf(list)}, err
		}, nil
	case args.Do != wire.HistoryRead && args.Do != wire.HistoryResume && args.Do != wire.HistoryDelete:
		return nil, client.InvalidParams("do is list, read, resume or delete")
	case id == "":
		return nil, client.InvalidParams("give a conversationId")
	case args.Do == wire.HistoryRead:
		return func(context.Context) (*wire.HistoryResult, error) {
			turns, err := c.app.Conversations.Read(id)
			return &wire.HistoryResult{Turns: wire.StoredTurnsOf(turns)}, err
		}, nil
	case args.Do == wire.HistoryResume:
		return func(ctx context.Context) (*wire.HistoryResult, error) {
			_, err := c.openChat(ctx, id, false)
			return &wire.HistoryResult{ConversationID: id}, err
		}, nil
	case args.Confirm:
		c.offerDeletion(id)
		return ready[*wire.HistoryResult](nil), nil
	}
	c.app.Conversations.StopTurns(id)
	return func(ctx context.Context) (*wire.HistoryResult, error) { return nil, c.deleteConversation(ctx, id) }, nil
}

// offerDeletion lists the harmless answer first, where a second Enter lands.
func (c *commands) offerDeletion(id string) {
	c.app.Pick("Delete the conversation? This can't be undone", []string{"Keep it", "Delete it"}, func(ctx context.Context, i int) error {
		if i == 0 {
			return nil
		}
		c.app.Conversations.StopTurns(id)
		return c.deleteConversation(ctx, id)
	})
}

func (c *commands) deleteConversation(ctx context.Context, id string) error {
	if err := c.app.Conversations.Delete(ctx, id); err != nil {
		return err
	}
	c.presenter.ForgetChat(ctx, id)
	return nil
}
