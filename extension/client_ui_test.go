package extension_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	ext "github.com/reasonix-ls/reasonix-ls/extension"
)

func TestPublish(t *testing.T) {
	errs := make(chan error, 3)
	p := connect(t, "", func(c *ext.Client) {
		c.OnInitialized(func(ctx context.Context) error {
			errs <- c.Notify(ctx, ext.Notification{Title: "hi"})
			errs <- c.Publish(ctx, &ext.UIPublishParams{SurfaceID: "p", Kind: ext.SurfacePanel, Payload: &ext.Card{Actions: []ext.UIActionDecl{{ActionID: "go"}}}})
			errs <- c.SetStatus(ctx, "st", ext.Status{Label: "busy", Progress: new(0.0)})
			return nil
		})
	}).handshake()
	for i, want := range []string{
		`"surfaceId":"notification","kind":"notification","payload":{"title":"hi"}`,
		`"surfaceId":"p","kind":"card","payload":{"actions":[{"actionId":"go","label":"go"}]}`,
		`"surfaceId":"st","kind":"status","payload":{"label":"busy","progress":0}`,
	} {
		f, accepted := p.next(), i < 2
		p.same(f.Params, `{"sessionId":"s","generation":7,`+want+`}`)
		p.answer(f, fmt.Sprintf(`{"accepted":%t}`, accepted))
		if err := <-errs; (err == nil) != accepted {
			t.Errorf("accepted %t gave error %v", accepted, err)
		}
	}
}

func TestQuestionsInsideAnAction(t *testing.T) {
	p := start(t, func(c *ext.Client) {
		c.OnAction(func(ctx context.Context, a *ext.UIActionParams) (_ *ext.UIActionResult, err error) {
			var answer any
			switch a.ActionID {
			case "confirm":
				answer, err = c.Confirm(ctx, "q")
			case "input":
				answer, err = c.Input(ctx, "q")
			case "select":
				answer, err = c.Select(ctx, "q", "a", "b")
			case "multiselect":
				answer, err = c.Multiselect(ctx, "q", "a", "b")
			default:
				return nil, nil
			}
			return &ext.UIActionResult{Accepted: true, Message: fmt.Sprint(answer)}, err
		})
	})
	p.same(p.call(ext.MethodUIAction, `{}`).Result, `{"accepted":true}`)
	const options = `,"options":["a","b"]`
	for _, c := range []struct{ kind, options, answer, want string }{
		{"confirm", "", `{"values":{"value":false}}`, `{"accepted":true,"message":"false"}`},
		{"confirm", "", `{"cancelled":true}`, `{"accepted":false,"message":"the question was dismissed"}`},
		{"confirm", "", `{"values":{"value":"yes"}}`, `{"accepted":false,"message":"the host answered with string, not bool"}`},
		{"input", "", `{"values":{"value":"x"}}`, `{"accepted":true,"message":"x"}`},
		{"select", options, `{"values":{"value":"b"}}`, `{"accepted":true,"message":"b"}`},
		{"multiselect", options, `{"values":{"value":["a","b"]}}`, `{"accepted":true,"message":"[a b]"}`},
	} {
		f := p.call(ext.MethodUIAction, `{"actionId":"`+c.kind+`"}`)
		p.same(f.Params, fmt.Sprintf(`{"surfaceId":"question","sessionId":"s","generation":7,"kind":%q,
			"payload":{"message":"q","fields":[{"key":"value","kind":%[1]q,"label":"q"%s}]}}`, c.kind, c.options))
		p.answer(f, c.answer)
		p.same(p.next().Result, c.want)
	}
}

func TestSubmit(t *testing.T) {
	p := start(t, func(c *ext.Client) {
		c.OnSubmit(func(_ context.Context, form *ext.UISubmitParams) error {
			if form.Values["name"] == nil {
				return errors.New("no name")
			}
			return nil
		})
	})
	p.same(p.call(ext.MethodUISubmit, `{"values":{"name":"x"}}`).Result, `{"accepted":true}`)
	p.fails(p.call(ext.MethodUISubmit, `{"values":{}}`), ext.ReasonInternal)
}
