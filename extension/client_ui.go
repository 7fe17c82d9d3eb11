package extension

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// ErrDismissed reports that the user left a question unanswered, or that nobody
// could answer it. "No" to [Client.Confirm] is an answer, not this error.
var ErrDismissed = errors.New("the question was dismissed")

// answerKey is the field key of a single question.
const answerKey = "value"

// call sends a request to the host, if the protocol allows one now.
func (c *Client) call(ctx context.Context, method string, params, result any) error {
	if !c.ready.Load() {
		return fmt.Errorf("%s: the handshake is not over; call the host from OnInitialized or later", method)
	}
	if err := cmp.Or(ctx.Err(), c.life.Err()); err != nil {
		return err
	}
	return c.link.call(ctx, c.life, method, params, result)
}

// Publish shows a surface, or replaces the one with the same id. The client fills
// in SessionID and Generation. An empty SurfaceID defaults to the kind, a button
// without a label shows its id, and under Reasonix a panel is sent as a card.
func (c *Client) Publish(ctx context.Context, params *UIPublishParams) error {
	p, session := *params, c.Session()
	p.SessionID, p.Generation = session.SessionID, session.Generation
	p.SurfaceID = cmp.Or(p.SurfaceID, p.Kind)
	if p.Kind == SurfacePanel && !c.editor {
		p.Kind = SurfaceCard
	}
	switch card := p.Payload.(type) {
	case Card:
		p.Payload = labelled(card)
	case *Card:
		p.Payload = labelled(*card)
	}
	var result Accepted
	if err := c.call(ctx, MethodUIPublish, p, &result); err != nil {
		return err
	}
	if !result.Accepted {
		return fmt.Errorf("the host did not accept surface %q", p.SurfaceID)
	}
	return nil
}

func labelled(card Card) Card {
	card.Actions = slices.Clone(card.Actions)
	for i, action := range card.Actions {
		card.Actions[i].Label = cmp.Or(action.Label, action.ActionID)
	}
	return card
}

// Notify shows a message once.
func (c *Client) Notify(ctx context.Context, n Notification) error {
	return c.Publish(ctx, &UIPublishParams{Kind: SurfaceNotification, Payload: n})
}

// ShowCard shows a card, or replaces the one with the same id.
func (c *Client) ShowCard(ctx context.Context, id string, card Card) error {
	return c.Publish(ctx, &UIPublishParams{SurfaceID: id, Kind: SurfaceCard, Payload: card})
}

// SetStatus shows a status, or replaces the one with the same id.
func (c *Client) SetStatus(ctx context.Context, id string, status Status) error {
	return c.Publish(ctx, &UIPublishParams{SurfaceID: id, Kind: SurfaceStatus, Payload: status})
}

// Ask puts a form to the user and returns the answers by field key. Unanswered
// fields are absent; if none was answered the error is [ErrDismissed].
func (c *Client) Ask(ctx context.Context, form Form) (map[string]any, error) {
	session, kind := c.Session(), FieldInput
	if len(form.Fields) == 1 {
		kind = form.Fields[0].Kind
	}
	params := UIRequestParams{SurfaceID: "question", SessionID: session.SessionID, Generation: session.Generation, Kind: kind, Payload: form}
	var result UIRequestResult
	if err := c.call(ctx, MethodUIRequest, params, &result); err != nil {
		return nil, err
	}
	if result.Cancelled || len(result.Values) == 0 {
		return nil, ErrDismissed
	}
	return result.Values, nil
}

// Confirm asks a yes-or-no question.
func (c *Client) Confirm(ctx context.Context, question string) (bool, error) {
	return askOne[bool](ctx, c, FieldConfirm, question, nil)
}

// Input asks for text.
func (c *Client) Input(ctx context.Context, question string) (string, error) {
	return askOne[string](ctx, c, FieldInput, question, nil)
}

// Select asks for one of options, and returns its text.
func (c *Client) Select(ctx context.Context, question string, options ...string) (string, error) {
	return askOne[string](ctx, c, FieldSelect, question, options)
}

// Multiselect asks for any number of options, and returns their texts.
func (c *Client) Multiselect(ctx context.Context, question string, options ...string) ([]string, error) {
	values, err := askOne[[]any](ctx, c, FieldMultiselect, question, options)
	if err != nil {
		return nil, err
	}
	chosen := make([]string, len(values))
	for i, value := range values {
		if chosen[i], err = answerAs[string](value); err != nil {
			return nil, err
		}
	}
	return chosen, nil
}

func askOne[T any](ctx context.Context, c *Client, kind, question string, options []string) (answer T, err error) {
	field := FormField{Key: answerKey, Kind: kind, Label: question, Options: options}
	values, err := c.Ask(ctx, Form{Message: question, Fields: []FormField{field}})
	if err != nil {
		return answer, err
	}
	return answerAs[T](values[answerKey])
}

func answerAs[T any](value any) (T, error) {
	answer, ok := value.(T)
	if !ok {
		return answer, fmt.Errorf("the host answered with %T, not %T", value, answer)
	}
	return answer, nil
}

func (c *Client) action(p *UIActionParams) (*UIActionResult, error) {
	result, err := c.on.action(c.life, p)
	if err != nil {
		return &UIActionResult{Message: errorText(err)}, nil
	}
	return cmp.Or(result, &UIActionResult{Accepted: true}), nil
}

func (c *Client) submit(p *UISubmitParams) (Accepted, error) {
	return Accepted{true}, c.on.submit(c.life, p)
}
