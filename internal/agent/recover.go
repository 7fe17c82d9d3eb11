package agent

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// standing is how a conversation's latest request fared in this process.
type standing int

const (
	untried standing = iota
	answered
	refusedForGood // for something that it held
)

// refusedFor says why a request would fail again as long as it holds the same
// messages, as the end of "the request was ...". It returns "" for any other error.
func refusedFor(err error) string {
	switch inference.Classify(err).Cause {
	case providers.CauseTooLong:
		return "too long"
	case providers.CauseFiltered:
		return "stopped by a content filter"
	case providers.CauseBadRequest:
		return "refused by the model's server"
	}
	if blocked, ok := errors.AsType[*host.Blocked](err); ok && blocked.Point != extension.PointProviderResponse {
		return "blocked by " + blocked.Plugin
	}
	return ""
}

// nextAnswer makes the model call of one step. Where the history keeps that from
// being answered, it leaves some out, so that no conversation is stuck for good.
func (d *dialogue) nextAnswer(ctx context.Context) (*inference.Result, error) {
	result, err := d.stepWithinWindow(ctx)
	if d.suspectsHistory(err) {
		result, err = d.stepWithLess(ctx, err)
	}
	switch {
	case err == nil:
		d.conv.standing = answered
	case refusedFor(err) != "":
		d.conv.standing = refusedForGood
	}
	d.dropRefusedResults(ctx, err)
	return result, err
}

// suspectsHistory reports whether err may be mended by sending less. Unless the request
// was too long, the prompt itself is the likelier cause, until a second one fails too.
// The first may have failed in an earlier process.
func (d *dialogue) suspectsHistory(err error) bool {
	if refusedFor(err) == "" || d.interrupted {
		return false
	}
	_, blocked := errors.AsType[*host.Blocked](err)
	return overflowed(err) || d.conv.standing == refusedForGood || d.conv.standing == untried && d.conv.resumed && !blocked
}

// stepWithLess leaves out more and more until there is an answer, and tells the user
// what. Each request passes the guards anew. If none is answered, nothing is left out.
func (d *dialogue) stepWithLess(ctx context.Context, first error) (*inference.Result, error) {
	whole, err := *d, first
	for _, cut := range []struct {
		what string
		make func() bool // reports whether there was anything to leave out
	}{
		{"the latest tool results", func() bool { return d.dropResults(first, false) }},
		{"all tool results", func() bool { return d.dropResults(first, true) }},
		{"the older half of the messages, and all tool results", d.dropOlderHalf},
		{"all earlier messages", d.dropEarlier},
		{"all earlier messages, and the project's rules", d.dropRules},
	} {
		if !cut.make() {
			continue
		}
		var result *inference.Result
		result, err = d.step(ctx, false)
		if err == nil {
			d.show(ctx, ui.EventNotice, "The request was "+refusedFor(first)+", so the model no longer sees "+cut.what+".")
			return result, nil
		}
		if refusedFor(err) == "" || d.interrupted {
			break
		}
	}
	d.messages, d.added, d.start, d.tokens, d.unsent, d.compacted = whole.messages, whole.added, whole.start, whole.tokens, whole.unsent, whole.compacted
	if refusedFor(err) != "" {
		return nil, first
	}
	return nil, err
}

const droppedLead = "error: the call was made, but its result was dropped, as the request that held it was "

// dropResults empties the tool results of the latest step that has any, or of all steps.
func (d *dialogue) dropResults(cause error, all bool) (dropped bool) {
	messages := slices.Clone(d.messages)
	for i, m := range slices.Backward(messages) {
		if m.Role == extension.RoleTool && !strings.HasPrefix(m.Content, droppedLead) {
			messages[i].Content, dropped = droppedLead+refusedFor(cause), true
		} else if m.Role != extension.RoleTool && dropped && !all {
			break
		}
	}
	if dropped {
		d.replaceHistory(messages, d.start)
	}
	return dropped
}

// dropOlderHalf cuts before a prompt, so that no call loses its result.
func (d *dialogue) dropOlderHalf() bool {
	for i := max(d.start/2, 1); i < d.start; i++ {
		if d.messages[i].Role == extension.RoleUser && d.messages[i-1].Role != extension.RoleUser {
			head := d.rulesHead()
			kept := slices.DeleteFunc(slices.Clone(d.messages[i:d.start]), d.isRules)
			d.replaceHistory(slices.Concat(head, kept, d.messages[d.start:]), len(head)+len(kept))
			return true
		}
	}
	return false
}

func (d *dialogue) dropEarlier() bool {
	if len(d.earlier()) == 0 {
		return false
	}
	d.restartFrom(d.rulesHead())
	return true
}

func (d *dialogue) dropRules() bool {
	if d.start == 0 {
		return false
	}
	d.restartFrom(nil)
	return true
}

// dropRefusedResults empties the latest tool results if the request that first held
// them was blocked, filtered or too long. Stored, they would fail the next turn too.
func (d *dialogue) dropRefusedResults(ctx context.Context, err error) {
	why := refusedFor(err)
	if why == "" || inference.Classify(err).Cause == providers.CauseBadRequest {
		return
	}
	var names []string
	for _, list := range [][]extension.Message{d.messages, d.added} {
		for i := len(list) - 1; i >= 0 && list[i].Role == extension.RoleTool; i-- {
			list[i].Content, names = droppedLead+why, append(names, list[i].Name)
		}
	}
	if len(names) > 0 {
		slices.Sort(names)
		d.show(ctx, ui.EventNotice, "The request was "+why+", so the latest results of "+strings.Join(slices.Compact(names), ", ")+" are left out of the conversation.")
	}
}
