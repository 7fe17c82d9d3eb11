package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// use makes one request of the server for the tool or prompt name, and never repeats it.
// A process that lets the time limit pass is ended, and the next request starts it again.
func use[R any](ctx context.Context, s *server, name string, send func(context.Context, *link) (R, error)) (none R, _ error) {
	l, err := s.connected(ctx)
	if err != nil {
		return none, cmp.Or(ctx.Err(), s.explain(err))
	}
	limit := cmp.Or(s.ToolTimeouts[name], s.CallTimeout, callLimit)
	tooSlow := fmt.Errorf("timed out: it did not answer within its limit of %v", limit)
	timed, cancel := context.WithTimeoutCause(ctx, limit, tooSlow)
	defer cancel()
	result, err := request(timed, l, func(ctx context.Context) (R, error) { return send(ctx, l) })
	if err == nil || ctx.Err() != nil {
		return result, ctx.Err()
	}
	if errors.Is(err, tooSlow) && !s.overHTTP() {
		l.end(err)
	}
	if !l.alive() {
		return none, fmt.Errorf("%w. The call may or may not have taken effect, and was not repeated; the next one connects again", s.explain(err))
	}
	return none, s.explain(err)
}

// needsInput is the error of a result that, in the newest revision, asks the client for more.
func needsInput(l *link, requests sdk.InputRequestMap) error {
	for _, asked := range requests {
		feature := "sampling or roots"
		if _, ok := asked.(*sdk.ElicitParams); ok {
			feature = "elicitation"
		}
		l.refuse(feature)
	}
	refused := l.refused.Swap(nil)
	if refused != nil {
		return unanswered(*refused)
	}
	return unanswered("is busy, and asked for the call to be made again")
}

// unanswered says what a server did in place of answering.
type unanswered string

func (u unanswered) Error() string { return string(u) }

func textOf(content sdk.Content) string {
	if text, ok := content.(*sdk.TextContent); ok { // simplified leaves no other kind.
		return text.Text
	}
	return ""
}
