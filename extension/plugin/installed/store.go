// Package installed keeps the list of the user's plugins, and adds those of
// their Reasonix home, which it never writes.
//
// It is part of reasonix-ls and not for outside use.
package installed

import (
	"fmt"
	"path/filepath"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
)

// Store is where plugins are installed. Neither folder has to exist, and
// ReasonixHome may be empty.
type Store struct{ DataDir, ReasonixHome string }

// Values of [Entry.Origin].
const (
	Copied   = "installed"
	Linked   = "linked"
	Reasonix = "reasonix"
)

// Entry is a plugin and where it came from.
type Entry struct {
	*plugin.Plugin
	Origin, Source, Commit string
	Repository             string // that a marketplace at Source named
	Replaces               bool   // while it awaits [Options.Confirm]: a plugin of its name is installed
}

func (s Store) listFile() string     { return filepath.Join(s.DataDir, "plugins.json") }
func (s Store) reasonixFile() string { return filepath.Join(s.ReasonixHome, "plugin-packages.json") }

// Files returns the lists whose change calls for a reload. They need not exist.
func (s Store) Files() []string {
	if s.ReasonixHome == "" {
		return []string{s.listFile()}
	}
	return []string{s.listFile(), s.reasonixFile()}
}

// Plugins loads what [Store.Entries] lists. A list of ours that can't be read
// may have named a guard, so it gives one required plugin that is down.
func (s Store) Plugins() (plugins []*plugin.Plugin, warnings []string) {
	entries, warnings, err := s.Entries()
	if err != nil {
		return []*plugin.Plugin{{Name: filepath.Base(s.listFile()), Root: s.DataDir, Required: true, Err: err}}, nil
	}
	for _, e := range entries {
		plugins = append(plugins, e.Plugin)
	}
	return plugins, warnings
}

// Entries loads our plugins, and then those of the Reasonix home that have
// other names. It fails only when our own list can't be read.
func (s Store) Entries() (entries []Entry, warnings []string, err error) {
	ours, err := readList(s.listFile())
	if err != nil {
		return nil, nil, err
	}
	for _, r := range ours.Plugins {
		origin := Copied
		if filepath.IsAbs(r.Root) {
			origin = Linked
		}
		entries = append(entries, r.load(s.DataDir, origin))
	}
	theirs, err := s.reasonixList()
	if err != nil {
		warnings = append(warnings, "Reasonix's plugins are left out: "+err.Error())
	}
	for _, r := range theirs.Plugins {
		if enabled, chosen := ours.Reasonix[r.Name]; chosen {
			r.Enabled = enabled
		}
		if ours.index(r.Name) < 0 {
			entries = append(entries, r.load(s.ReasonixHome, Reasonix))
		}
	}
	return entries, warnings, nil
}

func (s Store) reasonixList() (list, error) {
	if s.ReasonixHome == "" {
		return list{}, nil
	}
	return readList(s.reasonixFile())
}

func (r record) load(base, origin string) Entry {
	root := filepath.FromSlash(r.Root)
	if !filepath.IsAbs(root) {
		root = filepath.Join(base, root)
	}
	p := plugin.LoadListed(root, r.Entry)
	if r.Required && p.Format != plugin.Native { // Another program's manifest must not hide the loss of a guard.
		p = &plugin.Plugin{Root: root, Err: fmt.Errorf("%s is missing", filepath.Join(root, plugin.ManifestName))}
	}
	p.Name, p.Disabled, p.InPlace = r.Name, !r.Enabled, filepath.IsAbs(filepath.FromSlash(r.Root))
	p.Required = p.Required || r.Required && p.Err != nil
	p.Agreed = origin != Reasonix && r.Agreed != "" && r.Agreed == p.Terms()
	return Entry{Plugin: p, Origin: origin, Source: r.Source, Commit: r.Commit, Repository: r.Repository}
}
