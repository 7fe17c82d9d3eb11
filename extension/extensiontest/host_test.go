package extensiontest_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	ext "github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/extensiontest"
)

func declare(c *ext.Client, capabilities ext.ServerCapabilities) {
	c.OnInitialize(func(context.Context, *ext.InitializeParams) (*ext.InitializeResult, error) {
		return &ext.InitializeResult{Capabilities: capabilities}, nil
	})
}

// failing keeps the message that would have ended the test.
type failing struct {
	testing.TB
	message string
}

func (f *failing) Fatalf(format string, args ...any) {
	f.message = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestAStepThatTheRealHostWouldNeverTakeFails(t *testing.T) {
	type host = *extensiontest.Host
	for want, row := range map[string]struct {
		start func(testing.TB, func(*ext.Client)) host
		step  func(host)
	}{
		"no point \"tool.befor\"":  {extensiontest.New, func(h host) { h.Intercept("tool.befor", nil) }},
		"declared InterceptEvents": {extensiontest.New, func(h host) { h.Intercept(ext.PointInferenceRequest, nil) }},
		"only an event":            {extensiontest.New, func(h host) { h.Intercept(ext.PointInferenceDone, nil) }},
		"ResourceLoad has no":      {extensiontest.New, func(h host) { h.Event(ext.PointResourceLoad, nil) }},
		"input.receive has no":     {extensiontest.New, func(h host) { h.Event(ext.PointInputReceive, nil) }},
		"declared UIActions":       {extensiontest.New, func(h host) { h.Action("run", nil) }},
		"only a-z":                 {extensiontest.New, func(h host) { h.Action("countWords", nil) }},
		"declared Tools":           {extensiontest.New, func(h host) { h.Tool("look", nil) }},
		"declared Mentions":        {extensiontest.New, func(h host) { _, _ = h.Mention("ticket", "1") }},
		"Reasonix has no point":    {extensiontest.NewReasonix, func(h host) { h.Intercept(ext.PointResourceLoad, nil) }},
		"Reasonix cancels no":      {extensiontest.NewReasonix, host.Cancel},
	} {
		test := &failing{TB: t}
		h := row.start(test, func(c *ext.Client) {
			declare(c, ext.ServerCapabilities{
				InterceptEvents: []string{ext.PointResourceLoad, ext.PointInferenceDone},
				UIActions:       []ext.UIActionDecl{{ActionID: "countWords"}},
			})
		})
		var step sync.WaitGroup
		step.Go(func() { row.step(h) })
		step.Wait()
		if !strings.Contains(test.message, want) {
			t.Errorf("got %q, want %q in it", test.message, want)
		}
	}
}

func TestCancelEndsAHandlerThatWaitsForTheModel(t *testing.T) {
	ended := make(chan error, 1)
	host := extensiontest.New(t, func(c *ext.Client) {
		c.OnIntercept(func(ctx context.Context, _ *ext.InterceptParams) (*ext.InterceptResult, error) {
			_, err := c.Complete(ctx, ext.ModelCompleteParams{})
			ended <- err
			return nil, err
		})
		declare(c, ext.ServerCapabilities{UIActions: []ext.UIActionDecl{{ActionID: "ping"}}})
		c.OnAction(func(context.Context, *ext.UIActionParams) (*ext.UIActionResult, error) { return nil, nil })
	})
	extensiontest.Serve(host, ext.MethodModelComplete, func(any) (any, error) {
		<-t.Context().Done()
		return nil, t.Context().Err()
	})
	ruling := make(chan ext.InterceptResult)
	go func() { ruling <- host.Intercept(ext.PointInputReceive, ext.InputPayload{Text: "hi"}) }()
	extensiontest.Next[any](host, ext.MethodModelComplete)
	if !host.Action("ping", nil).Accepted {
		t.Error("the action was refused")
	}
	host.Cancel()
	if got, err := <-ruling, <-ended; got.Decision != "" || !errors.Is(err, context.Canceled) {
		t.Errorf("got %+v, and the handler %v", got, err)
	}
}

func TestRequestsCarryWhatTheRealHostsDo(t *testing.T) {
	ref := ext.ProviderRef("p", "m")
	host := extensiontest.NewReasonix(t, func(c *ext.Client) {
		declare(c, ext.ServerCapabilities{Providers: []ext.ProviderDescriptor{{Ref: ref, Model: "large"}}})
		c.OnProvide(func(_ context.Context, p *ext.ProvideParams) (*ext.ProvideResult, error) {
			return &ext.ProvideResult{Text: p.Model}, nil
		})
		c.OnIntercept(func(ctx context.Context, p *ext.InterceptParams) (*ext.InterceptResult, error) {
			_, limited := ctx.Deadline()
			input, err := ext.Decode[ext.InputPayload](p.Payload)
			return ext.Consume(fmt.Sprint(limited, " ", input.Text)), err
		})
	})
	if got, err := host.Provide(ref, ext.Request{}); got.Text != "large" || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	if got := host.Intercept(ext.PointInputReceive, ext.InputPayload{Text: "caf\xe9"}); got.Reason != "true caf\uFFFD" {
		t.Errorf("got %+v", got)
	}
}
