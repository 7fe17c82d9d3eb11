package installed

import (
	"context"
	"fmt"
	"slices"
)

// SetEnabled turns a plugin on or off. For one of the Reasonix home, the choice
// goes in our list.
func (s Store) SetEnabled(ctx context.Context, name string, enabled bool) error {
	return s.update(ctx, func(l *list) error {
		if i := l.index(name); i >= 0 {
			l.Plugins[i].Enabled = enabled
			return nil
		}
		if err := s.findInReasonix(name); err != nil {
			return err
		}
		if l.Reasonix == nil {
			l.Reasonix = map[string]bool{}
		}
		l.Reasonix[name] = enabled
		return nil
	})
}

// Remove takes a plugin off the list and deletes its copy, unless that is held. A linked folder stays.
func (s Store) Remove(ctx context.Context, name string) error {
	var old record
	err := s.update(ctx, func(l *list) error {
		if i := l.index(name); i >= 0 {
			old = l.Plugins[i]
			l.Plugins = slices.Delete(l.Plugins, i, i+1)
			return nil
		}
		if err := s.findInReasonix(name); err != nil {
			return err
		}
		return fmt.Errorf("%s belongs to Reasonix; remove it there, or run: reasonix-ls plugin disable %[1]s", name)
	})
	if err != nil {
		return err
	}
	if err := s.discard(old); err != nil {
		return fmt.Errorf("%s is off the list, but its files remain: %w", name, err)
	}
	return nil
}

func (s Store) findInReasonix(name string) error {
	theirs, err := s.reasonixList()
	switch {
	case err != nil:
		return fmt.Errorf("no plugin %q is installed here, and Reasonix's list can't be read: %w", name, err)
	case theirs.index(name) < 0:
		return fmt.Errorf("no plugin %q is installed; see: reasonix-ls plugin list", name)
	}
	return nil
}
