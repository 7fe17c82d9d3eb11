package services

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/consent"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
)

// maxStreak is how many calls a plugin that hears of model calls may make while
// the user does nothing. Such plugins can set each other off without end.
const maxStreak = 8

var errStopped = errors.New("the model call was stopped")

// Complete asks the user's model on a plugin's behalf.
func (p *process) Complete(ctx context.Context, call host.ModelCall, params extension.ModelCompleteParams) (extension.ModelCompleteResult, error) {
	ctx, _ = sources.Gather(host.CalledBy(ctx, p.plugin.Name))
	result, err := p.complete(ctx, call, params)
	switch {
	case ctx.Err() != nil:
		return extension.ModelCompleteResult{}, errStopped
	case err != nil:
		return extension.ModelCompleteResult{}, withReason(err)
	}
	return extension.ModelCompleteResult{Text: result.Text, Model: result.Model, Usage: *cmp.Or(result.Usage, &extension.Usage{})}, nil
}

func (p *process) complete(ctx context.Context, call host.ModelCall, params extension.ModelCompleteParams) (result *inference.Result, err error) {
	if err := checkCall(params); err != nil {
		return nil, invalid("%v", err)
	}
	first, err := p.checkFiles(ctx, params) // The user is not asked about a call that would be refused.
	if err != nil {
		return nil, err
	}
	if !call.InAction {
		if err := p.allowUnasked(ctx, call); err != nil {
			return nil, err
		}
		defer p.Presenter.ShowProgress(p.plugin.Name, "Asking the model", call.Stop)()
	}
	defer p.Presenter.StatusChanged() // for the usage
	err = p.WhenReady(ctx, func(g *host.Generation) error {
		messages, err := p.messagesFor(ctx, g, params)
		if err != nil {
			return err
		}
		result, err = p.Models.Run(ctx, g, inference.Call{Purpose: extension.PurposePlugin, Plugin: p.plugin.Name, URI: string(first),
			Request: extension.Request{Messages: messages, MaxTokens: params.MaxTokens, ResponseFormat: params.ResponseFormat}})
		if err == nil {
			p.rewritten.learn(messages, result.Sent.Messages, &p.Workspace.Masks)
		}
		return err
	})
	return result, err
}

// withReason tells a failure of the model's server from a refusal, which has no provider.
func withReason(err error) error {
	if inference.Classify(err).Provider == "" {
		return err
	}
	return extension.ReasonProviderFailed.Errorf("%s", redact.Known(err.Error()))
}

// allowUnasked rules on a call that no action of the user's asked for.
func (p *process) allowUnasked(ctx context.Context, call host.ModelCall) error {
	name := p.plugin.Name
	request := consent.Request{Subject: "model:" + name, Title: "Let the plugin " + name + " call your model by itself?",
		Message: "It may then send text to your model without an action of yours, such as when you save. That counts toward your usage and your budget."}
	asking, end := call.Asking(ctx)
	allowed := p.Consents.Ask(asking, request)
	end()
	if !allowed {
		return fmt.Errorf("the user has not allowed plugin %s to call the model outside its actions; after a Deny, this has them asked again: "+
			"reasonix-ls permissions forget %s", name, request.Subject)
	}
	if call.Hears && p.streak.extend(p.Workspace.Activity()+p.Models.UserCalls()) > maxStreak {
		return fmt.Errorf("plugin %s hears of model calls, and has made %d in a row while the user did nothing, which is the limit", name, maxStreak)
	}
	return nil
}

// streak counts the calls that were made while a measure of the user's activity stood still.
type streak struct {
	mu       sync.Mutex
	activity uint64
	calls    int
}

func (s *streak) extend(activity uint64) (calls int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if activity != s.activity {
		s.activity, s.calls = activity, 0
	}
	s.calls++
	return s.calls
}
