// Package inference is the one way to a model. It runs the hook points around
// each call, routes it to a back end, and counts what it used.
//
// It is part of reasonix-ls and not for outside use.
package inference

import (
	"context"
	"errors"
	"fmt"
	"net/http"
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
	config   *config.Store
	keys     *config.Keys
	registry providers.Registry
	meter    meter
	ledger   ledger
	last     atomic.Pointer[Sent]
}

// New returns a service for the back ends in registry and for sidecar models.
// Each day's usage is kept under dataDir.
func New(store *config.Store, keys *config.Keys, registry providers.Registry, dataDir string) *Service {
	return &Service{config: store, keys: keys, registry: registry, ledger: ledger{dir: filepath.Join(dataDir, "usage")}}
}

// Call is one request to a model.
type Call struct {
	Purpose string
	Model   string // a ref; empty for the default
	URI     string // the document that it is about, if any
	Request extension.Request
	// Approve, if set, sees the request after the hooks. It may refuse it, or
	// take something out.
	Approve func(*Model, *extension.Request) error
	// OnChunk, if set, gets each piece of text and reasoning, and each tool call, as it comes.
	OnChunk func(extension.Chunk)
	// Enough, if set, sees the text so far, and may end the stream as a success.
	Enough func(text string) bool
}

// Result is a whole answer.
type Result struct {
	extension.ProviderResponsePayload
	Model    string            // the ref that answered
	Sent     extension.Request // after every hook
	Replaced bool              // a sidecar changed the answer after it was streamed
	Used     Totals
}

// CheckPrompt refuses a prompt or an instruction that is too large to take.
func CheckPrompt(text string) error {
	const maxPromptBytes = 4 << 20
	if len(text) > maxPromptBytes {
		return fmt.Errorf("the prompt is larger than %d MiB", maxPromptBytes>>20)
	}
	return nil
}

// Run makes a call under the guards of g.
func (s *Service) Run(ctx context.Context, g *host.Generation, call Call) (*Result, error) {
	model, request, err := s.prepare(ctx, g, call)
	if err != nil {
		return nil, err
	}
	result := &Result{Model: model.Ref, Sent: request}
	s.last.Store(&Sent{time.Now(), call.Purpose, model.Ref, request})
	answer, err := stream(ctx, model, call, request)
	result.ProviderResponsePayload = answer.response()
	// A cancelled call may be billed for its prompt though no answer had begun.
	if err == nil || answer.begun() || ctx.Err() != nil {
		result.Used = priced(measure(request, answer, err == nil && !answer.enough), model.price)
		s.meter.add(call.Purpose, result.Used)
		s.ledger.add(time.Now(), result.Used)
	}
	if refusal, ok := errors.AsType[*providers.Error](err); ok && refusal.Status == http.StatusUnauthorized {
		s.keys.Forget(model.Provider)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	outcome, err := host.ProviderResponse.Fire(ctx, g, &result.ProviderResponsePayload)
	if err != nil {
		return nil, err
	}
	result.Replaced = outcome.Replaced
	return result, nil
}

func stream(ctx context.Context, model *Model, call Call, request extension.Request) (*assembly, error) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	answer := &assembly{}
	err := model.provider.Stream(ctx, providers.Call{Model: model.name, Purpose: call.Purpose, Request: request},
		func(chunk extension.Chunk) {
			if answer.enough && chunk.Type != extension.ChunkUsage || !answer.add(chunk) {
				return
			}
			if call.OnChunk != nil {
				call.OnChunk(chunk)
			}
			if call.Enough != nil && chunk.Type == extension.ChunkText && call.Enough(answer.text.String()) {
				answer.enough = true
				hangUp()
			}
		})
	if answer.enough {
		return answer, nil
	}
	if err == nil {
		err = providers.CheckAnswer(0, len(answer.rest.Calls)) // The host limits only the bytes of a sidecar's.
	}
	return answer, err
}

// prepare runs the hooks that come before a call, and finds its model.
func (s *Service) prepare(ctx context.Context, g *host.Generation, call Call) (*Model, extension.Request, error) {
	fail := func(err error) (*Model, extension.Request, error) { return nil, extension.Request{}, err }
	if err := g.Ready(ctx); err != nil {
		return fail(err)
	}
	cfg, err := s.config.Current()
	if err != nil {
		return fail(fmt.Errorf("no model is called while the configuration is broken: %w", err))
	}
	routing := extension.InferenceRequestPayload{Purpose: call.Purpose, Model: call.Model, URI: call.URI, Request: call.Request}
	if routing.Model == "" {
		routing.Model = cfg.DefaultModel
	}
	// An unknown model is not yet an error: a router may replace it.
	model, unknown := s.Model(g, routing.Model)
	if unknown == nil {
		routing.Model = model.Ref
	}
	asked := routing.Model
	routing.Request = withoutKeys(ctx, model, routing.Request)
	if _, err := host.InferenceRequest.Fire(ctx, g, &routing); err != nil {
		return fail(err)
	}
	if routing.Model != asked {
		if model, unknown = s.Model(g, routing.Model); unknown != nil {
			unknown = fmt.Errorf("a plugin rerouted the request: %w", unknown)
		}
	}
	if unknown != nil {
		return fail(unknown)
	}
	if err := s.checkBudget(cfg.Budget, model); err != nil {
		return fail(err)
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

// assembly joins a stream's chunks into one answer.
type assembly struct {
	text, reasoning strings.Builder
	callBytes       int  // of whole tool calls
	argumentBytes   int  // of tool arguments as they streamed
	enough          bool // the caller ended the stream
	rest            extension.ProviderResponsePayload
}

// add reports whether the chunk has something to show.
func (a *assembly) add(chunk extension.Chunk) bool {
	switch chunk.Type {
	case extension.ChunkText:
		a.text.WriteString(chunk.Text)
		return chunk.Text != ""
	case extension.ChunkReasoning:
		a.reasoning.WriteString(chunk.Text)
		if chunk.Signature != "" {
			a.rest.Signature = chunk.Signature
		}
		return chunk.Text != ""
	case extension.ChunkToolCall:
		a.rest.Calls = append(a.rest.Calls, *chunk.ToolCall)
		a.callBytes += len(chunk.ToolCall.Name) + len(chunk.ToolCall.Arguments)
		return true
	case extension.ChunkToolCallArgsDelta:
		a.argumentBytes = max(a.argumentBytes, chunk.ArgChars)
	case extension.ChunkUsage:
		a.rest.Usage = chunk.Usage
	}
	return false
}

func (a *assembly) size() int {
	return a.text.Len() + a.reasoning.Len() + max(a.callBytes, a.argumentBytes)
}

func (a *assembly) begun() bool { return a.size() > 0 || a.rest.Usage != nil }

func (a *assembly) response() extension.ProviderResponsePayload {
	response := a.rest
	response.Text, response.Reasoning = a.text.String(), a.reasoning.String()
	return response
}
