package extension

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"go.lsp.dev/jsonrpc2"
)

// Decode reads the payload of an intercept or an event, or a tool's arguments,
// as a T such as [InputPayload]. Members that T lacks are ignored.
func Decode[T any](payload []byte) (T, error) {
	var value T
	if err := json.Unmarshal(payload, &value, lenient); err != nil {
		return value, fmt.Errorf("decoding %T: %w", value, err)
	}
	return value, nil
}

// Allow returns the ruling that passes the payload on unchanged.
func Allow() *InterceptResult { return &InterceptResult{Decision: InterceptDecisionAllow} }

// Consume returns the ruling that stops the operation. The user sees reason.
func Consume(reason string) *InterceptResult {
	return &InterceptResult{Decision: InterceptDecisionConsume, Reason: reason}
}

// Modify returns the ruling that passes payload on instead. It must be the whole
// payload: members that it leaves out become empty.
func Modify(payload any) (*InterceptResult, error) {
	raw, err := json.Marshal(payload, lenient)
	if err != nil {
		return nil, fmt.Errorf("encoding the replacement: %w", err)
	}
	return &InterceptResult{Decision: InterceptDecisionModify, Replacement: raw}, nil
}

// admitIntercept registers the intercept on the reader, so a cancel right behind finds it.
func (c *Client) admitIntercept(call *jsonrpc2.Call) (func(), error) {
	p, err := decodeParams[InterceptParams](call.Params())
	if err != nil {
		return nil, err
	}
	id, seq := call.ID(), p.Seq
	ctx, cancel, answered := c.interceptContext(p.TimeoutMillis)
	c.intercepts.Store(seq, cancel)
	return func() {
		c.answer(id, MethodIntercept, func() (any, error) {
			defer answered()
			defer c.intercepts.Delete(seq)
			return c.intercept(ctx, p)
		})
	}, nil
}

// interceptContext is [Client.budget] for a request that the host may cancel.
func (c *Client) interceptContext(millis int) (ctx context.Context, cancel context.CancelFunc, answered func()) {
	if c.hasDeadline(millis) {
		ctx, cancel = c.budget(millis)
		return ctx, cancel, cancel
	}
	lasting := &lastingContext{Context: c.life}
	return lasting, lasting.cancel, lasting.answered
}

func (c *Client) cancelIntercept(params []byte) error {
	p, err := decodeParams[InterceptCancelParams](params)
	if err != nil {
		return err
	}
	if cancel, running := c.intercepts.Load(p.Seq); running {
		cancel.(context.CancelFunc)()
	}
	return nil
}

func (c *Client) intercept(ctx context.Context, p *InterceptParams) (*InterceptResult, error) {
	if c.on.intercept == nil {
		return Allow(), nil
	}
	payload, err := c.resolve(ctx, p.Payload, p.Externalized)
	if err != nil {
		return nil, err
	}
	p.Payload, p.Externalized = payload, nil
	result, err := c.on.intercept(ctx, p)
	switch {
	case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, ReasonInterceptTimeout.Errorf("%s: %v", p.Event, err)
	case err != nil:
		return nil, err
	case result == nil:
		return Allow(), nil
	}
	ruling := *result // the handler may share its result between calls
	ruling.Decision = cmp.Or(ruling.Decision, InterceptDecisionAllow)
	if len(ruling.Replacement) == 0 {
		ruling.Replacement = nil
	}
	return &ruling, nil
}

func (c *Client) tool(p *ToolCallParams) (*ToolCallResult, error) {
	ctx, cancel := c.budget(p.TimeoutMillis)
	defer cancel()
	result, err := c.on.tool(ctx, p)
	if err != nil {
		return &ToolCallResult{Content: errorText(err), IsError: true}, nil
	}
	return cmp.Or(result, &ToolCallResult{}), nil
}
