// The plugin of test/sdk_conformance_test.go, in Go. Its two siblings do the same.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	ext "github.com/reasonix-ls/reasonix-ls/extension"
)

type plugin struct{ *ext.Client }

func main() {
	p := plugin{ext.NewClient(os.Stdin, os.Stdout)}
	p.OnInitialize(declare)
	p.OnInitialized(func(ctx context.Context) error {
		form := ext.Form{Fields: []ext.FormField{{Key: "town", Kind: ext.FieldInput}}}
		return errors.Join(
			p.ShowCard(ctx, "card", ext.Card{Title: "Started", Text: p.Session().WorkspaceRoot}),
			p.Publish(ctx, &ext.UIPublishParams{SurfaceID: "where", Kind: ext.SurfaceForm, Payload: form}),
		)
	})
	p.OnShutdown(func(context.Context) error { log.Print("cleaned up"); return nil })
	p.OnSubmit(func(ctx context.Context, form *ext.UISubmitParams) error {
		return p.Notify(ctx, ext.Notification{Title: fmt.Sprint("Town: ", form.Values["town"])})
	})
	p.OnIntercept(intercept)
	p.OnEvent(func(_ context.Context, event *ext.EventParams) error {
		if event.Event == ext.PointProviderResponse {
			log.Println("heard", len(decode[ext.ProviderResponsePayload](event.Payload).Text), "bytes")
		}
		return nil
	})
	p.OnInferenceDone(func(_ context.Context, call *ext.InferenceDonePayload) error {
		log.Println("ended:", call.Purpose, call.Model, call.Outcome)
		return nil
	})
	p.OnProvide(echo)
	p.OnTool(func(_ context.Context, call *ext.ToolCallParams) (*ext.ToolCallResult, error) {
		text := decode[ext.InputPayload](call.Arguments).Text
		if text == "" {
			return nil, errors.New("nothing to shout")
		}
		return &ext.ToolCallResult{Content: strings.ToUpper(text)}, nil
	})
	p.OnMentionSuggest(func(_ context.Context, m *ext.MentionSuggestParams) ([]ext.MentionItem, error) {
		return []ext.MentionItem{{ID: m.Query + "2"}}, nil
	})
	p.OnMentionResolve(func(_ context.Context, m *ext.MentionResolveParams) (*ext.MentionResolveResult, error) {
		return &ext.MentionResolveResult{Text: "Ticket " + m.ID}, nil
	})
	p.OnAction(func(ctx context.Context, action *ext.UIActionParams) (*ext.UIActionResult, error) {
		run := map[string]func(context.Context, map[string]string) (string, error){"ask": p.ask, "spell": p.spell}
		message, err := run[action.ActionID](ctx, action.Args)
		return &ext.UIActionResult{Accepted: true, Message: message}, err
	})
	if err := p.Serve(); err != nil {
		log.Fatal(err)
	}
}

func declare(context.Context, *ext.InitializeParams) (*ext.InitializeResult, error) {
	return &ext.InitializeResult{Capabilities: ext.ServerCapabilities{
		InterceptEvents: []string{ext.PointInputReceive, ext.PointInferenceRequest, ext.PointProviderResponse},
		Replaces:        []string{ext.SlotSystemPrompt},
		Providers:       []ext.ProviderDescriptor{{Ref: ext.ProviderRef("own", "echo")}},
		UIActions:       []ext.UIActionDecl{{ActionID: "ask", Label: "Ask"}, {ActionID: "spell", Label: "Spell"}},
		Tools:           []ext.ToolSpec{{Name: "shout", Description: "Shouts.", InputSchema: []byte(`{"type":"object"}`), ReadOnly: true}},
		Mentions:        []string{"ticket"},
	}}, nil
}

func decode[T any](payload []byte) T {
	value, err := ext.Decode[T](payload)
	if err != nil {
		panic(err)
	}
	return value
}

func hang(ctx context.Context, what string) {
	log.Println(what, "waits")
	<-ctx.Done()
	log.Println(what, "was cancelled")
}

func intercept(ctx context.Context, p *ext.InterceptParams) (*ext.InterceptResult, error) {
	switch p.Event {
	case ext.PointInputReceive:
		switch text := decode[ext.InputPayload](p.Payload).Text; {
		case text == "block":
			return ext.Consume("not today"), nil
		case text == "fail":
			return nil, errors.New("the handler broke")
		case text == "hang":
			hang(ctx, "the intercept")
		case strings.Contains(text, "thw"):
			return ext.Modify(ext.InputPayload{Text: strings.ReplaceAll(text, "thw", "the")})
		}
	case ext.PointSystemPromptBuild:
		built := decode[ext.SystemPromptPayload](p.Payload)
		built.Prompt = "Owned prompt"
		return ext.Modify(built)
	case ext.PointInferenceRequest:
		call := decode[ext.InferenceRequestPayload](p.Payload)
		if slices.ContainsFunc(call.Sources, func(s ext.Source) bool { return strings.Contains(s.URI, "payments") }) {
			call.Model, call.Pin = "mock/small", true
			return ext.Modify(call)
		}
	}
	return ext.Allow(), nil
}

func echo(ctx context.Context, call *ext.ProvideParams) (*ext.ProvideResult, error) {
	prompt := call.Request.Messages[len(call.Request.Messages)-1].Content
	if err := call.SendText("echo: "); err != nil {
		return nil, err
	}
	if strings.Contains(prompt, "quota") {
		return nil, errors.New("the quota is used up")
	}
	if strings.Contains(prompt, "stall") {
		hang(ctx, "the stream")
	}
	return &ext.ProvideResult{Text: strings.Repeat("é🙂", 1000), Usage: &ext.Usage{PromptTokens: 12}}, nil
}

func (p plugin) ask(ctx context.Context, _ map[string]string) (string, error) {
	sure, err := p.Confirm(ctx, "Sure?")
	if errors.Is(err, ext.ErrDismissed) {
		return "dismissed", nil
	}
	name, nameErr := p.Input(ctx, "Name?")
	way, wayErr := p.Select(ctx, "Way?", "north", "south")
	days, daysErr := p.Multiselect(ctx, "Days?", "mon", "tue")
	answers := append([]string{map[bool]string{true: "yes", false: "no"}[sure], name, way}, days...)
	return strings.Join(answers, " "), errors.Join(err, nameErr, wayErr, daysErr)
}

func (p plugin) spell(ctx context.Context, args map[string]string) (string, error) {
	uri := args["uri"]
	document, err := p.ReadDocument(ctx, ext.DocumentReadParams{URI: uri})
	if err != nil {
		return "", fmt.Errorf("reason %s", ext.ReasonOf(err))
	}
	start := strings.Index(document.Text, "thw")
	at := ext.RangeOf(document.Text, start, start+3)
	answer, err := p.Complete(ctx, ext.ModelCompleteParams{
		Messages: []ext.Message{{Role: ext.RoleUser, Content: "Spell it"}}, Attach: []ext.Attachment{{URI: uri, Range: &at}}, MaxTokens: 9,
	})
	if err != nil {
		return "", err
	}
	edits := []ext.TextEdit{{Range: at, NewText: answer.Text}}
	if args["propose"] != "" {
		_, err = p.ProposeEdit(ctx, ext.EditProposeParams{URI: uri, Version: document.Version, Title: "Spelling", Edits: edits})
		return answer.Model, err
	}
	typo := ext.Diagnostic{Range: at, Severity: ext.SeverityWarn, Message: "typo", Fix: &ext.Fix{Title: "Respell", Edits: edits}}
	_, err = p.PublishDiagnostics(ctx, ext.DiagnosticsPublishParams{URI: uri, Version: document.Version, Items: []ext.Diagnostic{typo}})
	return answer.Model, err
}
