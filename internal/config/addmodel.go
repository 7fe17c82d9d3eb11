package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/reasonix-ls/reasonix-ls/internal/realpath"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// OnDisk is config.toml as it is now, which may be newer than the settings in force.
type OnDisk struct {
	*Config
	paths    Paths
	reasonix reasonixSetup
	draft    *draft
}

// ReadOnDisk fails with the cause if the file is broken. A missing one is empty.
func (s *Store) ReadOnDisk() (*OnDisk, error) {
	s.mu.Lock()
	reasonix := s.reasonix
	s.mu.Unlock()
	r := read(s.paths.File, nil)
	if r.failure != "" {
		return nil, errors.New(r.failure)
	}
	c, _, err := parse(s.paths.File, r.text, reasonix)
	if err != nil {
		return nil, err
	}
	return &OnDisk{c, s.paths, reasonix, newDraft(r.text)}, nil
}

// FromReasonix reports whether a provider's table is in Reasonix's file, which is never written.
func (f *OnDisk) FromReasonix(name string) bool {
	return f.draft.values().provider(name) < 0 &&
		slices.ContainsFunc(f.reasonix.Providers, func(p providers.Spec) bool { return p.Name == name })
}

// AddModel makes a model of spec the default in config.toml, and adds the
// provider or the model if it is new. Every other byte of the file stays.
func (s *Store) AddModel(spec providers.Spec, model string) error {
	unlock, err := lockDataFile(s.paths, "config")
	if err != nil {
		return err
	}
	defer unlock()
	f, err := s.ReadOnDisk()
	if err != nil {
		return err
	}
	before := f.draft.String()
	if err := f.add(spec, model); err != nil {
		return fmt.Errorf("%s was not changed: %w", s.paths.File, err)
	}
	if f.draft.String() == before {
		return nil
	}
	if err := writeThrough(s.paths.File, f.draft.String()); err != nil {
		return fmt.Errorf("%s can't be written: %w", s.paths.File, err)
	}
	return nil
}

func (f *OnDisk) add(spec providers.Spec, model string) (err error) {
	known, own := f.provider(spec.Name), f.draft.values().provider(spec.Name)
	switch {
	case known < 0:
		err = f.draft.addProvider(providers.Spec{Name: spec.Name, Kind: spec.Kind, BaseURL: spec.BaseURL, Models: []string{model}, APIKeyEnv: spec.APIKeyEnv})
	case f.Providers[known].Address() != spec.Address():
		err = fmt.Errorf("the provider %q now has another address", spec.Name)
	case slices.Contains(f.Providers[known].Models, model):
	case own >= 0:
		err = f.draft.addToModels(own, f.Providers[known].Models, model)
	case f.FromReasonix(spec.Name):
		err = fmt.Errorf("the provider %q is Reasonix's; add the model in %s", spec.Name, f.paths.ReasonixFile())
	default: // The built-in provider takes its other keys as they are.
		err = f.draft.addProvider(providers.Spec{Name: spec.Name, Models: append(slices.Clone(f.Providers[known].Models), model)})
	}
	if err := cmp.Or(err, f.draft.setDefaultModel(spec.Name+"/"+model)); err != nil {
		return err
	}
	if len(f.draft.String()) > maxFileSize {
		return fmt.Errorf("it would pass the limit of %d KiB", maxFileSize>>10)
	}
	_, _, err = parse(f.paths.File, f.draft.String(), f.reasonix)
	return err
}

// writeThrough replaces in one step the file that path leads to, and keeps its mode.
func writeThrough(path, text string) error {
	path = realpath.Of(path)
	if realpath.IsLink(path) {
		return errors.New("it is in a loop of links")
	}
	// Replacing a file takes no right to write it, so a read-only one is tried first.
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	switch {
	case err == nil:
		err = file.Close()
	case errors.Is(err, fs.ErrNotExist):
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return err
	}
	return atomic.WriteFile(path, strings.NewReader(text))
}
