package agent

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/providers"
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
		return refusedByServer
	}
	if blocked, ok := errors.AsType[*host.Blocked](err); ok && blocked.Point != extension.PointProviderResponse {
		return "blocked by " + blocked.Plugin
	}
	return ""
}

const refusedByServer = "refused by the model's server"

// unexplained reports a failure that may lie with the model's server or with the
// messages, such as a chat template's HTTP 500 or a firewall's 403.
func unexplained(err error) bool {
	failure := inference.Classify(err)
	return failure.Provider != "" && slices.Contains([]providers.Cause{providers.CauseServerFault, providers.CauseForbidden, ""}, failure.Cause)
}

func mayBeMessages(err error) bool { return refusedFor(err) != "" || unexplained(err) }

// nextAnswer makes the model call of one step. Where the history keeps that from
// being answered, it leaves some out, so that no conversation is stuck for good.
func (d *dialogue) nextAnswer(ctx context.Context) (*inference.Result, error) {
	result, err := d.stepWithinWindow(ctx)
	switch {
	case d.suspectsHistory(err):
		result, err = d.stepWithLess(ctx, err)
	case d.failedBefore && unexplained(err) && !d.interrupted && len(d.messages) > 1:
		result, err = d.stepIfServerIsUp(ctx, err)
	}
	if err == nil || mayBeMessages(err) {
		d.failed = err != nil
	}
	d.dropRefusedResults(ctx, err)
	return result, err
}

// suspectsHistory reports whether a refusal may be mended by sending less. Unless the request
// was too long, the prompt itself is the likelier cause, until a second one fails too.
func (d *dialogue) suspectsHistory(err error) bool {
	_, blocked := errors.AsType[*host.Blocked](err)
	return overflowed(err) || refusedFor(err) != "" && (d.failedBefore || d.conv.byOlderRelease && !blocked)
}

// stepIfServerIsUp blames the messages for an unexplained failure only if the server
// answers a request without them, and then fails on them again. So an outage costs none.
func (d *dialogue) stepIfServerIsUp(ctx context.Context, first error) (*inference.Result, error) {
	probe, err := d.Models.Run(ctx, d.gen, inference.Call{Purpose: extension.PurposeChat, Model: d.model, URI: string(d.subject()), ConversationID: d.conv.id, OnRetry: d.showRetry,
		Request: extension.Request{Messages: []extension.Message{userMessage("Say OK.")}, MaxTokens: 16}})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, first
	}
	d.usage = d.usage.Plus(probe.Used)
	result, err := d.step(ctx, false)
	if !mayBeMessages(err) {
		return result, err
	}
	return d.stepWithLess(ctx, err)
}

// stepWithLess tries each cut until there is an answer, and tells the user what was left
// out. Each request passes the guards anew. If none is answered, nothing is left out.
func (d *dialogue) stepWithLess(ctx context.Context, first error) (*inference.Result, error) {
	whole, why := *d, refusedFor(first)
	if why == "" {
		why = refusedByServer
	}
	tried := [][]extension.Message{d.messages}
	for _, cut := range d.cuts(why, overflowed(first)) {
		cut.make()
		if slices.ContainsFunc(tried, func(earlier []extension.Message) bool { return reflect.DeepEqual(earlier, d.messages) }) {
			d.restoreHistory(&whole)
			continue
		}
		tried = append(tried, d.messages)
		result, err := d.step(ctx, false)
		if err == nil {
			d.show(ctx, ui.EventNotice, "The request was "+why+", so the model no longer sees "+cut.what+".")
			return result, nil
		}
		d.restoreHistory(&whole)
		if refusedFor(err) == "" && (!unexplained(err) || !unexplained(first)) {
			return nil, err
		}
	}
	return nil, first
}

// dropRefusedResults empties the latest tool results if the request that first held
// them was blocked, filtered or too long. Stored, they would fail the next turn too.
func (d *dialogue) dropRefusedResults(ctx context.Context, err error) {
	why := refusedFor(err)
	if why == "" || why == refusedByServer {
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
