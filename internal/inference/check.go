package inference

import (
	"context"
	"fmt"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// Check has a model, which need not be configured yet, start to answer one short request.
func (s *Service) Check(ctx context.Context, g *host.Generation, spec providers.Spec, key providers.KeyFunc, name string) error {
	model, err := s.open(spec, key, name)
	if err != nil {
		return err
	}
	ctx, _ = sources.Gather(ctx)
	_, err = s.Run(ctx, g, Call{Purpose: extension.PurposeChat, Model: model.Ref, unlisted: model,
		Request: extension.Request{Messages: []extension.Message{{Role: extension.RoleUser, Content: "Answer with the word OK."}}},
		Enough:  func(string) bool { return true },
		Routed: func(routed *Model) error {
			if routed != model {
				return fmt.Errorf("a plugin sends the request to %s instead, so this model can't be checked", routed.Ref)
			}
			return nil
		}})
	return err
}

// Unusable says why the default model can't be called, as far as that is known
// without contacting anything or running a key's command.
func (s *Service) Unusable() error {
	cfg, err := s.config.Usable()
	if err != nil {
		return providers.WithCause(CauseConfig, err)
	}
	if strings.HasPrefix(cfg.DefaultModel, host.RefPrefix) {
		return nil // The status of its plugin tells.
	}
	spec, _, err := cfg.Resolve("")
	if err != nil {
		return providers.WithCause(providers.CauseUnknownModel, err)
	}
	if len(spec.APIKeyCommand) > 0 {
		return nil
	}
	if _, err := s.keys.For(spec)(context.Background()); err != nil {
		return providerError{err, spec.Name}
	}
	return nil
}

// ConnectMends reports whether connecting a model is the way to mend a failure of that cause.
func ConnectMends(cause string) bool {
	switch providers.Cause(cause) {
	case providers.CauseNoKey, providers.CauseKeyRefused, providers.CauseUnknownModel, providers.CauseWrongAddress, providers.CauseNoServer:
		return true
	}
	return false
}
