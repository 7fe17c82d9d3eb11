package extension_test

import (
	"context"
	"errors"
	"reflect"
	"runtime"
	"strings"
	"testing"

	ext "github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/extensiontest"
)

func expect(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// ready returns a client that may call its host.
func ready(t *testing.T, start func(testing.TB, func(*ext.Client)) *extensiontest.Host) (*ext.Client, *extensiontest.Host) {
	clients := make(chan *ext.Client, 1)
	host := start(t, func(c *ext.Client) {
		c.OnInitialize(func(context.Context, *ext.InitializeParams) (*ext.InitializeResult, error) {
			return &ext.InitializeResult{Capabilities: ext.ServerCapabilities{Mentions: []string{"ticket"}}}, nil
		})
		c.OnInferenceDone(func(ctx context.Context, done *ext.InferenceDonePayload) error {
			return c.Notify(ctx, ext.Notification{Title: done.CallID})
		})
		c.OnMentionResolve(func(_ context.Context, p *ext.MentionResolveParams) (*ext.MentionResolveResult, error) {
			return &ext.MentionResolveResult{Text: "about " + p.ID}, nil
		})
		c.OnInitialized(func(context.Context) error { clients <- c; return nil })
	})
	return <-clients, host
}

func TestReasonixIsOfferedAndAskedNothingThatItLacks(t *testing.T) {
	c, host := ready(t, extensiontest.NewReasonix)
	expect(t, len(host.Declaration.Subscriptions)+len(host.Declaration.Mentions), 0)
	_, complete := c.Complete(t.Context(), ext.ModelCompleteParams{})
	_, read := c.ReadDocument(t.Context(), ext.DocumentReadParams{})
	_, propose := c.ProposeEdit(t.Context(), ext.EditProposeParams{})
	_, publish := c.PublishDiagnostics(t.Context(), ext.DiagnosticsPublishParams{})
	for _, err := range []error{complete, read, propose, publish} {
		if !errors.Is(err, ext.ErrUnsupported) || !strings.Contains(err.Error(), "this host lacks the feature") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAnOlderHostIsNotAskedForInferenceDone(t *testing.T) {
	t.Setenv(ext.EnvHostFeatures, "")
	p := connect(t, ext.HostName, func(c *ext.Client) {
		c.OnInferenceDone(func(context.Context, *ext.InferenceDonePayload) error { return nil })
	})
	p.same(p.call(ext.MethodInitialize, `{"protocolVersion":"1"}`).Result, `{"protocolVersion":"1","name":"p","version":"0.0.0","stateSchemaVersion":0}`)
}

func TestTheFakeHostServesWhatATestGivesIt(t *testing.T) {
	c, host := ready(t, extensiontest.New)
	ctx := t.Context()
	expect(t, host.Declaration.Subscriptions, []string{ext.PointInferenceDone})
	expect(t, must(host.Mention("ticket", "7")).Text, "about 7")
	host.Event(ext.PointInferenceDone, ext.InferenceDonePayload{CallID: "c1"})
	expect(t, extensiontest.Next[ext.UIPublishParams](host, ext.MethodUIPublish).Payload, map[string]any{"title": "c1"})

	host.SetDocument("file:///a", "x\n")
	expect(t, must(c.ReadDocument(ctx, ext.DocumentReadParams{URI: "file:///a", Changes: true})).Changes, []ext.Range{{End: ext.Position{Line: 1}}})
	host.SetDocument("file:///a", "caf\xe9\n")
	expect(t, must(c.ReadDocument(ctx, ext.DocumentReadParams{URI: "file:///a"})), ext.Document{Text: "caf\uFFFD\n", Version: 2, LanguageID: "plaintext"})
	host.Reply("one")
	expect(t, must(c.Complete(ctx, ext.ModelCompleteParams{MaxTokens: 3})).Text, "one")
	expect(t, extensiontest.Sent[ext.ModelCompleteParams](host, ext.MethodModelComplete)[0].MaxTokens, 3)
	host.Answer(true)
	expect(t, must(c.Confirm(ctx, "Sure?")), true)
	_, err := c.Confirm(ctx, "Again?")
	expect(t, err, ext.ErrDismissed)

	extensiontest.Serve(host, ext.MethodEditPropose, func(ext.EditProposeParams) (any, error) {
		return nil, ext.ReasonStaleVersion.Errorf("too old")
	})
	_, err = c.ProposeEdit(ctx, ext.EditProposeParams{})
	expect(t, ext.ReasonOf(err), ext.ReasonStaleVersion)
}

func TestACancelRightBehindItsInterceptEndsOnlyThatOne(t *testing.T) {
	p := start(t, func(c *ext.Client) {
		c.OnIntercept(func(ctx context.Context, in *ext.InterceptParams) (*ext.InterceptResult, error) {
			<-ctx.Done()
			return ext.Consume(in.Event), nil
		})
	})
	for _, seq := range []string{"1", "2"} {
		p.request(ext.MethodIntercept, `{"event":"`+seq+`","seq":`+seq+`,"payload":{}}`)
	}
	for _, seq := range []string{"2", "1"} {
		p.notify(ext.MethodInterceptCancel, `{"seq":`+seq+`}`)
		p.same(p.next().Result, `{"decision":"block","reason":"`+seq+`"}`)
	}
}

func TestAHandlersContextOutlastsItsAnswerUntilTheSidecarStops(t *testing.T) {
	contexts := make(chan context.Context, 1)
	p := start(t, func(c *ext.Client) {
		c.OnIntercept(func(ctx context.Context, _ *ext.InterceptParams) (*ext.InterceptResult, error) {
			contexts <- ctx
			return nil, nil
		})
		c.OnTool(func(ctx context.Context, _ *ext.ToolCallParams) (*ext.ToolCallResult, error) {
			contexts <- ctx
			return nil, nil
		})
	})
	var kept []context.Context
	for _, method := range []string{ext.MethodIntercept, ext.MethodToolCall} {
		p.call(method, `{"seq":1,"timeoutMillis":5000}`)
		kept = append(kept, <-contexts)
	}
	p.notify(ext.MethodInterceptCancel, `{"seq":1}`) // too late
	p.call(ext.MethodCatalog, `{}`)
	runtime.GC()
	for _, ctx := range kept {
		expect(t, ctx.Err(), nil)
	}
	p.call(ext.MethodShutdown, `{}`)
	for _, ctx := range kept {
		<-ctx.Done()
		expect(t, ctx.Err(), context.Canceled)
	}
}

func TestAChannelKeptWithoutItsContextClosesWhenTheSidecarStops(t *testing.T) {
	early, contexts := make(chan (<-chan struct{}), 1), make(chan context.Context, 1)
	p := start(t, func(c *ext.Client) {
		c.OnIntercept(func(ctx context.Context, p *ext.InterceptParams) (*ext.InterceptResult, error) {
			if p.Seq == 1 {
				early <- ctx.Done()
			} else {
				contexts <- ctx
			}
			return nil, nil
		})
	})
	p.call(ext.MethodIntercept, `{"seq":1}`)
	p.call(ext.MethodIntercept, `{"seq":2}`)
	before, after := <-early, (<-contexts).Done()
	for range 3 {
		runtime.GC()
	}
	select {
	case <-before:
		t.Error("the channel taken before the answer is closed already")
	case <-after:
		t.Error("the channel taken after the answer is closed already")
	default:
	}
	p.call(ext.MethodShutdown, `{}`)
	<-before
	<-after
}

func TestRangeOfCountsUTF16AndEveryLineEnding(t *testing.T) {
	text := "a\r\nb\rc\né🙂 here"
	want := ext.Range{Start: ext.Position{Line: 3, Character: 4}, End: ext.Position{Line: 3, Character: 8}}
	expect(t, ext.RangeOf(text, strings.Index(text, "here"), len(text)), want)
}
