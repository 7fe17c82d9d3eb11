package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

const (
	listLimit = 30 * time.Second
	// checkLimit leaves a local server time to load its model.
	checkLimit = 3 * time.Minute
	maxModels  = 1000
	maxName    = 256
)

func (f *flow) chooseModel(ctx context.Context) (step, error) {
	names, err := f.models(ctx)
	if err != nil {
		return f.offerAfterCall(ctx, "The server did not list its models", err, f.chooseModel, remedy{typeName, f.askModel})
	}
	if len(names) == 0 {
		return f.askModel, nil
	}
	i, err := f.Dialog.Pick(ctx, "Choose a model", "It is sent one short request, to check that it answers.", append(names, typeName)...)
	if err != nil || i == len(names) {
		return f.askModel, err
	}
	f.model = names[i]
	return f.check, nil
}

func (f *flow) askModel(ctx context.Context) (_ step, err error) {
	f.model, err = f.Dialog.Input(ctx, ui.Input{Title: "The model's name", Message: "Type it as the server spells it.",
		Default: cmp.Or(f.model, f.server.model), Check: checkName})
	return f.check, err
}

func checkName(name string) error {
	if name == "" || len(name) > maxName || !display.Printable(name) {
		return fmt.Errorf("a model's name is one line of at most %d bytes", maxName)
	}
	return nil
}

// models returns the configured models, the usual one, and then the rest of the server's list.
func (f *flow) models(ctx context.Context) ([]string, error) {
	names := slices.Clone(f.spec.Models)
	if f.file.FromReasonix(f.spec.Name) {
		return names, nil
	}
	defer f.Dialog.Progress("Listing the models", f.spec.Address())()
	listed, err := f.list(ctx, f.spec)
	if len(listed) == 0 && err == nil && f.hasAddressStep() && len(names) == 0 && strings.Count(f.spec.BaseURL, "/") == 2 {
		// A bare host was typed, and most servers have their API under /v1.
		versioned := f.server.provider(f.spec.BaseURL+"/v1", f.file.Providers)
		listed, err = f.list(ctx, versioned)
		if len(listed) > 0 {
			f.spec = versioned
		}
	}
	add := func(name string) {
		if len(names) < maxModels && checkName(name) == nil && name != typeName && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if _, found := providers.Find(listed, f.server.model); found {
		add(f.server.model)
	}
	for _, model := range listed {
		add(strings.TrimPrefix(model.ID, "models/")) // Gemini lists a prefix that its requests do without.
	}
	return names, err
}

// list returns nothing for a server that has no list.
func (f *flow) list(ctx context.Context, spec providers.Spec) ([]providers.Listed, error) {
	provider, err := f.Backends.Open(spec, f.keyFunc())
	lister, ok := provider.(providers.Lister)
	if !ok {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, listLimit)
	defer cancel()
	listed, err := lister.Models(ctx)
	refusal, refused := errors.AsType[*providers.Error](err)
	if errors.Is(err, providers.ErrNoList) || refused && refusal.Status == http.StatusNotFound {
		return nil, nil
	}
	return listed, timedOut(ctx, err, listLimit)
}

func (f *flow) check(ctx context.Context) (step, error) {
	timed, cancel := context.WithTimeout(ctx, checkLimit)
	defer cancel()
	end := f.Dialog.Progress("Checking the model", f.model)
	err := timedOut(timed, f.Check(timed, f.spec, f.keyFunc(), f.model), checkLimit)
	end()
	if err != nil {
		return f.offerAfterCall(ctx, "The model did not answer", err, f.check, remedy{otherModel, f.chooseModel}, remedy{saveAnyway, f.save})
	}
	return f.save, nil
}

func timedOut(ctx context.Context, err error, limit time.Duration) error {
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("no answer came in %g seconds", limit.Seconds())
	}
	return err
}
