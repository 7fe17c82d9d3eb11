// Package connect sets a model up by asking the user: a server, its address, a
// key and a model. Nothing is contacted until the user has picked it.
//
// It is part of reasonix-ls and not for outside use.
package connect

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// Options is what a run needs.
type Options struct {
	Dialog   ui.Dialog
	Config   *config.Store
	Keys     *config.Keys
	Backends providers.Registry
	// Check has a model answer one short request.
	Check func(ctx context.Context, spec providers.Spec, key providers.KeyFunc, model string) error

	Provider string // a configured one to give a new key; empty lets the user pick a server
	KeepsKey bool   // the caller stores the key, so it is only held in memory
}

// Result is the model that config.toml now has as its default.
type Result struct {
	Ref, Provider, Address string
	Key                    string // with KeepsKey, if the user typed one
	// Forgotten, if set, stands alone: it names the saved key that the user deleted instead.
	Forgotten string
}

// flow holds the answers so far, which outlast a failed step.
type flow struct {
	Options
	file   *config.OnDisk
	server server // zero for a provider that was picked from the config
	spec   providers.Spec
	key    string // as typed
	keyFor string // the origin that key was typed for
	model  string

	forgotten string
}

// The answers to whether a key that is at hand is to be used.
const (
	useKey   = "Use that key"
	otherKey = "Enter another key"
)

// A step returns the one that follows it, or nil after the last.
type step func(context.Context) (step, error)

// Run fails with [ui.ErrDismissed] if the user gives up.
func Run(ctx context.Context, o Options) (Result, error) {
	file, err := o.Config.ReadOnDisk()
	if err != nil {
		return Result{}, errors.New("mend the config first: " + err.Error())
	}
	f := &flow{Options: o, file: file}
	next := step(f.chooseServer)
	if o.Provider != "" {
		next = f.takeProvider
	}
	for next != nil {
		if next, err = next(ctx); err != nil {
			return Result{}, err
		}
	}
	if f.forgotten != "" {
		return Result{Forgotten: f.forgotten}, nil
	}
	result := Result{Ref: f.spec.Name + "/" + f.model, Provider: f.spec.Name, Address: f.spec.Address()}
	if o.KeepsKey {
		result.Key = f.key
	}
	return result, nil
}

func (f *flow) takeProvider(context.Context) (step, error) {
	i := slices.IndexFunc(f.file.Providers, func(p providers.Spec) bool { return p.Name == f.Provider })
	if i < 0 {
		return nil, errors.New("the config has no provider of that name")
	}
	f.spec = f.file.Providers[i]
	return f.askKey, nil
}

func (f *flow) chooseServer(ctx context.Context) (step, error) {
	var labels []string
	others := slices.Clone(f.file.Providers)
	for _, s := range servers {
		labels = append(labels, s.label)
		if s.hosted() {
			name := s.provider(s.address, f.file.Providers).Name
			others = slices.DeleteFunc(others, func(p providers.Spec) bool { return p.Name == name })
		}
	}
	for _, p := range others {
		labels = append(labels, display.Line(p.Name+", from your config", display.MaxTitle))
	}
	saved := f.Keys.Saved()
	if len(saved) > 0 {
		labels = append(labels, forgetKey)
	}
	i, err := f.Dialog.Pick(ctx, "Connect a model", "", labels...)
	if err != nil {
		return nil, err
	}
	if i == len(servers)+len(others) {
		return nil, f.forget(ctx, saved)
	}
	if i >= len(servers) {
		f.spec = others[i-len(servers)]
		return f.findKey, nil
	}
	f.server = servers[i]
	f.spec = f.server.provider(f.server.address, f.file.Providers)
	if f.server.hosted() {
		return f.findKey, nil
	}
	f.spec.BaseURL = f.server.address
	return f.askAddress, nil
}

// hasAddressStep reports whether the user types the address.
func (f *flow) hasAddressStep() bool { return f.server != server{} && !f.server.hosted() }

func (f *flow) askAddress(ctx context.Context) (step, error) {
	var address string
	_, err := f.Dialog.Input(ctx, ui.Input{Title: "The server's address", Message: "It often ends in /v1.", Default: f.spec.BaseURL,
		Check: func(typed string) (err error) {
			address, err = baseURL(typed)
			return err
		}})
	f.spec = f.server.provider(address, f.file.Providers)
	return f.findKey, err
}

// findKey asks for a key unless there is one, or the server seldom wants one.
func (f *flow) findKey(ctx context.Context) (step, error) {
	if f.key != "" {
		return f.keepKey(ctx)
	}
	found, err := f.Keys.For(f.spec)(ctx)
	switch {
	case found.Value != "":
		i, err := f.Dialog.Pick(ctx, f.keyTitle(), "There is one in "+found.Source+".", useKey, otherKey)
		if i == 1 {
			return f.askKey, nil
		}
		return f.chooseModel, err
	case err != nil:
		return f.askKey, nil
	case f.hasAddressStep() && f.server.address == "":
		return f.chooseModel, f.readKey(ctx, true)
	}
	return f.chooseModel, nil
}

// keepKey asks before a key that was typed for one server goes to another.
func (f *flow) keepKey(ctx context.Context) (step, error) {
	if origin(f.spec) == f.keyFor {
		return f.chooseModel, nil
	}
	i, err := f.Dialog.Pick(ctx, f.keyTitle(), display.Line("You typed one for "+f.keyFor+".", display.MaxMessage), otherKey, useKey)
	if err == nil && i == 0 {
		err = f.readKey(ctx, true)
	}
	f.keyFor = origin(f.spec)
	return f.chooseModel, err
}

func (f *flow) keyTitle() string {
	return display.Line("The API key for "+f.spec.Name+" at "+f.spec.Address(), display.MaxMessage)
}

func (f *flow) askKey(ctx context.Context) (step, error) {
	err := f.readKey(ctx, false)
	if f.model != "" {
		return f.check, err
	}
	// A new key for the default model's provider needs no other answer.
	if spec, model, unknown := f.inForce().Resolve(""); f.Provider != "" && unknown == nil && spec.Name == f.Provider {
		f.model = model
		return f.check, err
	}
	return f.chooseModel, err
}

func (f *flow) inForce() *config.Config {
	cfg, _ := f.Config.Current()
	return cfg
}

func (f *flow) readKey(ctx context.Context, optional bool) (err error) {
	in := ui.Input{Title: f.keyTitle(), Secret: true, Optional: optional, Check: func(key string) error {
		if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
			return errors.New("paste the key alone; it has no spaces, line breaks or accents")
		}
		return nil
	}}
	if optional {
		in.Message = "Leave it empty if the server needs none."
	}
	f.key, err = f.Dialog.Input(ctx, in)
	f.key, f.keyFor = strings.Trim(f.key, `"'`), origin(f.spec)
	redact.Remember(f.key)
	return err
}

func (f *flow) keyFunc() providers.KeyFunc {
	if f.key == "" {
		return f.Keys.For(f.spec)
	}
	return func(context.Context) (providers.Key, error) {
		return providers.Key{Value: f.key, Source: "your answer"}, nil
	}
}

func (f *flow) save(ctx context.Context) (step, error) {
	var err error
	if f.key != "" && !f.KeepsKey { // First, so that other windows never see the model without it.
		err = f.Keys.Save(f.spec, f.key)
	}
	if err == nil {
		err = f.Config.AddModel(f.spec, f.model)
	}
	if err != nil {
		return f.offer(ctx, "The model could not be saved", err, remedy{tryAgain, f.save})
	}
	if f.key != "" && f.KeepsKey {
		f.Keys.Set(f.spec.Name, f.spec.Address(), f.key)
	}
	return nil, nil
}
