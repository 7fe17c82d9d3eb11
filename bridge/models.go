package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// pick lets the user choose among options in the background, as a command must
// answer before Helix gives up on it.
func (s *server) pick(title string, options []string, chosen func(ctx context.Context, index int) error) job {
	return s.waitable(false, nil, func(ctx context.Context) (any, error) {
		asking, cancel := context.WithTimeout(ctx, host.QuestionLimit)
		defer cancel()
		field := extension.FormField{Key: "value", Kind: extension.FieldSelect, Options: options, Required: true}
		answer, _ := s.ask(asking, &question{Form: extension.Form{Title: title, Fields: []extension.FormField{field}}})[field.Key].(string)
		if i := slices.Index(options, answer); i >= 0 {
			return nil, chosen(ctx, i)
		}
		return nil, nil
	})
}

type modelArgs struct {
	Ref string `json:"ref"`
}

func (s *server) chooseModel(args modelArgs) (job, error) {
	return func(ctx context.Context) (any, error) {
		g := s.app.Host.Current()
		if err := g.Settle(ctx); err != nil {
			return nil, err
		}
		choose := func(ref string) (string, error) {
			model, err := s.app.Models.Model(g, ref)
			if err != nil {
				return "", err
			}
			defer s.statusChanged()
			return model.Ref, s.app.Config.ChooseModel(model.Ref)
		}
		if args.Ref != "" {
			ref, err := choose(args.Ref)
			return modelArgs{ref}, err
		}
		cfg, _ := s.app.Config.Current()
		refs := s.app.Models.Refs(g)
		return s.pick("Choose a model in place of "+cmp.Or(cfg.DefaultModel, "none"), refs, func(_ context.Context, i int) error {
			ref, err := choose(refs[i])
			if err == nil && !s.client.rich {
				s.tell(extension.SeverityInfo, "The model is now "+ref)
			}
			return err
		})(ctx)
	}, nil
}

type keyArgs struct {
	Provider string `json:"provider"`
	Key      string `json:"key"`
}

func (s *server) setKey(args keyArgs) (job, error) {
	cfg, _ := s.app.Config.Current()
	if !slices.ContainsFunc(cfg.Providers, func(spec providers.Spec) bool { return spec.Name == args.Provider }) {
		// The name is left out, in case the two arguments were swapped.
		return nil, fmt.Errorf("no provider of that name is in %s", s.setup.Paths.File)
	}
	s.app.Keys.Set(args.Provider, args.Key)
	s.app.Completions.Resume()
	s.app.Host.Changed()
	return ready(nil), nil
}

type lastRequestResult struct {
	Time    time.Time         `json:"time"`
	Purpose string            `json:"purpose"`
	Model   string            `json:"model"`
	Request extension.Request `json:"request"`
	URI     uri.URI           `json:"uri"` // of the file that shows it
}

func (s *server) lastRequest(noArgs) (job, error) {
	return func(ctx context.Context) (any, error) {
		sent, ok := s.app.Models.Last()
		if !ok {
			return nil, errors.New("no request has been sent to a model yet")
		}
		text := fmt.Sprintf("# The last request\n\nSent to %s for %s at %s, after every plugin had seen it.\n",
			display.Inline(sent.Model), sent.Purpose, sent.Time.Format(time.TimeOnly))
		for _, m := range sent.Request.Messages {
			text += "\n## " + display.Inline(joined(": ", m.Role, m.Name)) + "\n\n" + display.Fenced("text", m.Content) + "\n"
		}
		whole, err := jsonx.Indent(sent.Request)
		if err != nil {
			return nil, err
		}
		u, err := s.showView(ctx, "last-request", text+"\n## As JSON\n\n"+display.Fenced("json", string(whole))+"\n")
		return lastRequestResult{sent.Time, sent.Purpose, sent.Model, sent.Request, u}, err
	}, nil
}
