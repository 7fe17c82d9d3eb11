package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
)

// fileValues holds the keys that a choice can override, as config.toml has them.
type fileValues struct {
	DefaultModel string `toml:"default_model"`
	Completion   struct{ Trigger string }
}

// readFileValues reads the text of a good file.
func readFileValues(text string) (w fileValues) {
	_, _ = toml.Decode(bom.Trim(text), &w)
	return w
}

// ChooseModel makes ref the default model, here at once and in other windows at
// their next Refresh, until default_model changes in config.toml. The caller
// checks a plugin's ref. With an error, nothing has changed.
func (s *Store) ChooseModel(ref string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	base := s.base()
	if _, _, err := base.Resolve(ref); err != nil && !base.knows(ref) {
		return err
	}
	ref = base.qualified(ref)
	return s.choose(func(c *choices) { c.Model = choice{ref, s.fileValues.DefaultModel} },
		func(to *settings, from settings) { to.DefaultModel = from.DefaultModel })
}

// ChooseTrigger is [Store.ChooseModel] for completion.trigger. The editor's
// settings can still lower it.
func (s *Store) ChooseTrigger(trigger string) error {
	if !slices.Contains(triggers, trigger) {
		return fmt.Errorf("trigger %q is not one of %s", trigger, strings.Join(triggers, ", "))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.choose(func(c *choices) { c.Trigger = choice{trigger, s.fileValues.Completion.Trigger} },
		func(to *settings, from settings) { to.Completion.Trigger = from.Completion.Trigger })
}

// choose stores a choice and adopts that one setting, so that what a Review made
// of the others stands.
func (s *Store) choose(set func(*choices), take func(to *settings, from settings)) error {
	next := *s.state.Load()
	if next.err != nil {
		return fmt.Errorf("no choice is stored while the configuration is broken: %w", next.err)
	}
	if err := s.storeChoices(set); err != nil {
		return fmt.Errorf("can't store the choice: %w", err)
	}
	set(&s.chosen)
	adopted, proposed := next.config.settings(), s.limited(s.base()).settings()
	take(&adopted, proposed)
	take(&s.proposed, proposed)
	next.config = next.config.with(adopted)
	s.state.Store(&next)
	// Another window may undo the choice before the next Refresh, which must then
	// not take the file for unchanged.
	last := *s.readings.Load()
	last.choices = &reading{}
	s.readings.Store(&last)
	return nil
}

func (s *Store) storeChoices(set func(*choices)) error {
	return updateChoices(s.paths, func(f *choiceFile) {
		c := f.Configs[s.paths.File]
		set(&c)
		f.Configs[s.paths.File] = c
	})
}

// Once reports true the first time that any of the user's windows asks about
// name, and false if that can't be recorded. "completion" is never true for a
// user who has set completion.trigger in any way.
func (s *Store) Once(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	offer := name == "completion"
	set := s.file == nil || s.fileValues.Completion.Trigger != "" || s.chosen.Trigger.Value != "" || s.editor.trigger != ""
	if offer && set || slices.Contains(s.asked, name) {
		return false
	}
	s.asked = append(s.asked, name)
	first := false
	err := updateChoices(s.paths, func(f *choiceFile) {
		if !slices.Contains(f.Once, name) {
			first = !offer || f.Configs[s.paths.File].Trigger.Value == ""
			f.Once = append(f.Once, name)
		}
	})
	return first && err == nil
}

// dropOutdated forgets the choices whose key has changed in the file, so that
// they don't return if it changes back.
func (s *Store) dropOutdated() {
	was := s.chosen
	if was.Model.Over != s.fileValues.DefaultModel {
		s.chosen.Model = choice{}
	}
	if was.Trigger.Over != s.fileValues.Completion.Trigger {
		s.chosen.Trigger = choice{}
	}
	if s.chosen == was {
		return
	}
	// If this fails, the next load drops them again.
	_ = s.storeChoices(func(stored *choices) {
		if *stored == was {
			*stored = s.chosen
		}
	})
}

// base returns the last good file with the user's choices on top. A model that
// is no longer configured is passed over.
func (s *Store) base() *Config {
	if s.file == nil {
		return Default()
	}
	c := *s.file
	if ref := s.chosen.Model.Value; c.knows(ref) {
		c.DefaultModel = ref
	}
	if trigger := s.chosen.Trigger.Value; slices.Contains(triggers, trigger) {
		c.Completion.Trigger = trigger
	}
	return &c
}
