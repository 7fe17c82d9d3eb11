package agent

import (
	"context"
	"fmt"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

const (
	// resultsUpTo is the share of the window up to which results may fill it. The rest is for the answer.
	resultsUpTo = 0.75
	// denseBytesPerToken is a cautious figure for numbered code and logs.
	denseBytesPerToken = 3
	// minRoom is the size of a result that is never cut.
	minRoom = 1 << 10
)

// room returns how many of the bytes wanted for the call's result fit the model's
// window. What a summary could free counts as free, and the calls of one message share it.
func (c *call) room(ctx context.Context, wanted int) int {
	if c.called == nil || wanted <= minRoom {
		return wanted
	}
	window := c.called.Window()
	if window == 0 && wanted >= askWindowAt {
		window = c.called.FindWindow(ctx)
	}
	if window == 0 {
		return wanted
	}
	free := int(resultsUpTo*float64(window)) - c.estimate() + inference.SizeOf(c.foldable()...)/inference.BytesPerToken
	free = min(max(free, window/16), window/2) * denseBytesPerToken
	sharing := 0
	for _, other := range c.together {
		if other != nil && other.finished {
			free -= len(other.result)
		} else {
			sharing++
		}
	}
	return min(wanted, max(free/sharing, minRoom))
}

// fitted cuts the middle out of a result that the window has no room for.
func (c *call) fitted(ctx context.Context, result string) string {
	room := c.room(ctx, len(result))
	if room == len(result) {
		return result
	}
	const note = "%s\n[%d bytes cut here to fit the model's window; ask for less at a time]\n%s"
	room -= len(note)
	head, tail := redact.Head(result, room/2), redact.Tail(result, room/2)
	return fmt.Sprintf(note, strings.TrimSuffix(head, "\n"), len(result)-len(head)-len(tail), tail)
}
