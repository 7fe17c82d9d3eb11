// Package inference is the one way to a model. It runs the hook points around
// each call, routes it to a back end, and counts what it used.
//
// It is part of reasonix-ls and not for outside use.
package inference

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// Service makes model calls. It is safe for concurrent use.
type Service struct {
	// Warn tells the user that a model lacks a capability. It is set before the first call.
	Warn func(text string)

	config   *config.Store
	keys     *config.Keys
	registry providers.Registry
	meter    meter
	ledger   ledger
	learned  learnedByRef
	last     atomic.Pointer[Sent]
	byUser   atomic.Uint64
}

// New returns a service for the back ends in registry and for sidecar models.
// Each day's usage is kept under dataDir.
func New(store *config.Store, keys *config.Keys, registry providers.Registry, dataDir string) *Service {
	return &Service{Warn: func(string) {}, config: store, keys: keys, registry: registry, ledger: ledger{dir: filepath.Join(dataDir, "usage")}}
}

// Call is one request to a model.
type Call struct {
	Purpose        string
	Model          string // a ref; empty for the default
	URI            string // the document that it is about, if any
	Request        extension.Request
	ConversationID string
	// Plugin is set for a plugin's own call, which skips that plugin's intercepts.
	Plugin string
	// Form is the kind of prompt of a completion.
	Form providers.Form
	// Routed, if set, is told which model will answer, and may refuse the call.
	Routed func(*Model) error
	// Approve, if set, sees the request after the hooks. It may refuse it, or
	// take something out.
	Approve func(*Model, *extension.Request) error
	// OnChunk, if set, gets each piece of text and reasoning, and each tool call, as it comes.
	OnChunk func(extension.Chunk)
	// TextCalls takes an answer that is one tool call written as text as that call.
	// The caller must then check [Result.CallFromText].
	TextCalls bool
	// OnRetry, if set, is called as each wait for a busy server begins.
	OnRetry func(providers.Retry)
	// Enough, if set, sees the text so far, and may end the stream as a success.
	Enough func(text string) bool

	unlisted *Model // what Model names, if the config need not have it
}

// Result is a whole answer.
type Result struct {
	extension.ProviderResponsePayload
	Model    string            // the ref that answered
	Sent     extension.Request // after every hook
	Replaced bool              // a sidecar changed the answer after it was streamed
	Used     Totals
	// CallFromText says that the model wrote its call as text. It may have been quoting a file.
	CallFromText bool
	// ResemblesCall says that the text holds something like a call, which was not taken as one.
	ResemblesCall bool
}

// CutOff reports whether the answer ended at the output limit.
func (r *Result) CutOff() bool {
	return r.Usage != nil && r.Usage.FinishReason == extension.FinishLength
}

// WhyEmpty says why an answer has neither text nor calls, or returns "" if it has some.
func (r *Result) WhyEmpty() string {
	reasoned := r.Reasoning != "" || r.Used.ReasoningTokens > 0
	switch {
	case strings.TrimSpace(r.Text) != "" || len(r.Calls) > 0:
		return ""
	case r.Replaced:
		return "a plugin emptied the model's answer"
	case reasoned && r.CutOff():
		return "the model used up its output limit on reasoning"
	case reasoned:
		return "the model reasoned, but gave no answer"
	case r.CutOff():
		return "the model reached its output limit before it had written any text"
	}
	return "the model's answer was empty"
}

// CheckPrompt refuses a prompt or an instruction that is too large to take.
func CheckPrompt(text string) error {
	const maxPromptBytes = 4 << 20
	if len(text) > maxPromptBytes {
		return fmt.Errorf("the prompt is larger than %d MiB", maxPromptBytes>>20)
	}
	return nil
}

// UserCalls counts the calls that have begun, apart from the plugins' own.
func (s *Service) UserCalls() uint64 { return s.byUser.Load() }

// Run makes a call under the guards of g. Its sources are those of ctx; see package sources.
func (s *Service) Run(ctx context.Context, g *host.Generation, call Call) (*Result, error) {
	if call.Plugin != "" {
		ctx = host.CalledBy(ctx, call.Plugin)
	} else {
		s.byUser.Add(1)
	}
	record := newRecord(call)
	result, err := s.run(ctx, g, call, record)
	record.announce(ctx, g, err)
	return result, err
}

func (s *Service) run(ctx context.Context, g *host.Generation, call Call, record *record) (*Result, error) {
	model, request, err := s.prepare(ctx, g, call, record)
	if err != nil {
		return nil, err
	}
	result := &Result{Model: model.Ref, Sent: request}
	s.last.Store(&Sent{time.Now(), call.Purpose, model.Ref, request})
	answer, err := s.stream(ctx, model, call, request)
	result.ProviderResponsePayload = answer.response()
	// A cancelled call may be billed for its prompt though no answer had begun.
	if err == nil || answer.begun() || ctx.Err() != nil {
		result.Used = priced(measure(request, answer, err == nil && !answer.enough), answer.cacheWrites, model.price)
		result.Usage = reported(result.Used, result.Usage)
		record.used(result)
		s.meter.add(call.Purpose, result.Used)
		s.ledger.add(time.Now(), result.Used)
	}
	if err == nil && call.TextCalls {
		result.takeTextCall(request.Tools, model.learned.memory.Taken(request.Tools))
	}
	if !result.CallFromText {
		answer.release()
	}
	if providers.CauseOf(err) == providers.CauseKeyRefused {
		s.keys.Forget(model.Provider)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		model.noteWindow(err)
		return nil, providerError{err, model.Provider}
	}
	outcome, err := host.ProviderResponse.Fire(ctx, g, &result.ProviderResponsePayload)
	if err != nil {
		return nil, err
	}
	result.Replaced = outcome.Replaced
	return result, nil
}

// prepare runs the hooks that come before a call, and finds its model.
func (s *Service) prepare(ctx context.Context, g *host.Generation, call Call, record *record) (*Model, extension.Request, error) {
	fail := func(err error) (*Model, extension.Request, error) { return nil, extension.Request{}, err }
	if call.Model == "" {
		cfg, _ := s.config.Current()
		record.Model = cfg.DefaultModel
	}
	if err := g.Ready(ctx); err != nil {
		return fail(err)
	}
	if err := g.RequiredHooksRun(call.Purpose); err != nil {
		return fail(err)
	}
	cfg, err := s.config.Usable()
	if err != nil {
		return fail(providers.WithCause(CauseConfig, err))
	}
	routing := extension.InferenceRequestPayload{Purpose: call.Purpose, Model: call.Model, URI: call.URI, Request: call.Request,
		ConversationID: call.ConversationID, Plugin: call.Plugin}
	if routing.Model == "" {
		routing.Model = cfg.DefaultModel
	}
	// An unknown model is not yet an error: a router may replace it.
	model, unknown := s.Model(g, routing.Model)
	if call.unlisted != nil {
		model, unknown = call.unlisted, nil
	}
	if unknown == nil {
		routing.Model = model.Ref
	}
	asked := routing.Model
	routing.Request = withoutKeys(ctx, model, routing.Request)
	err = record.route(ctx, g, &routing)
	if err != nil {
		return fail(err)
	}
	if routing.Model != asked {
		model, unknown = s.Model(g, routing.Model)
		if unknown != nil {
			unknown = fmt.Errorf("a plugin rerouted the request: %w", unknown)
		}
	}
	if unknown != nil {
		return fail(providers.WithCause(providers.CauseUnknownModel, unknown))
	}
	record.Model = model.Ref
	if err := s.checkBudget(cfg.Budget, model); err != nil {
		return fail(err)
	}
	if call.Routed != nil {
		if err := call.Routed(model); err != nil {
			return fail(err)
		}
	}
	final := extension.ProviderRequestPayload{Request: routing.Request}
	if _, err := host.ProviderRequest.Fire(ctx, g, &final); err != nil {
		return fail(err)
	}
	// A hook may have added a key, or chosen a model whose key was not yet known.
	final.Request = withoutKeys(ctx, model, final.Request)
	if call.Approve != nil {
		if err := call.Approve(model, &final.Request); err != nil {
			return fail(err)
		}
	}
	return model, final.Request, ctx.Err()
}
