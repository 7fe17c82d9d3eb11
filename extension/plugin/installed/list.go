package installed

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/natefinch/atomic"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/filelock"
)

const (
	listVersion  = 1
	maxListBytes = 4 << 20
	lockWait     = 30 * time.Second
)

// list is plugins.json. Reasonix's plugin-packages.json has a subset of its keys.
type list struct {
	Version int      `json:"version"`
	Plugins []record `json:"plugins"`
	// Reasonix overrides "enabled" for plugins of the Reasonix home, by name.
	Reasonix map[string]bool `json:"reasonixEnabled,omitempty"`
	Unknown  jsontext.Value  `json:",embed"` //nolint:staticcheck // The JSON package has this option; the linter predates it.
}

type record struct {
	Name    string `json:"name"`
	Root    string `json:"root"` // relative to the list's folder for a copy, absolute for a link
	Source  string `json:"source,omitempty"`
	Commit  string `json:"commit,omitempty"`
	Enabled bool   `json:"enabled"`
	// Plugin is its name in the marketplace at Source, and Entry what that said of it.
	Plugin string         `json:"plugin,omitempty"`
	Entry  jsontext.Value `json:"entry,omitzero"`
	// Repository is where that entry led, if to another one. Commit is then of that.
	Repository string `json:"repository,omitempty"`
	// Required is what the manifest said when installed, for when it can't be read.
	Required bool `json:"required,omitzero"`
	// Agreed is the digest of the hooks and MCP servers that the install showed.
	Agreed string `json:"agreed,omitempty"`
	// InstalledAt makes linking a folder again change the list, and so reload it.
	InstalledAt string         `json:"installedAt,omitempty"`
	Unknown     jsontext.Value `json:",embed"` //nolint:staticcheck // The JSON package has this option; the linter predates it.
}

func (l *list) index(name string) int {
	return slices.IndexFunc(l.Plugins, func(r record) bool { return r.Name == name })
}

// readList reads a missing file as an empty list.
func readList(path string) (list, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return list{}, nil
	case err != nil:
		return list{}, err
	case !info.Mode().IsRegular() || info.Size() > maxListBytes:
		return list{}, fmt.Errorf("%s: not a regular file of at most %d MiB", path, maxListBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return list{}, err
	}
	l, err := parseList(bom.Trim(data))
	if err != nil {
		return list{}, fmt.Errorf("%s: %w", path, err)
	}
	return l, nil
}

func parseList(data []byte) (list, error) {
	// The version is read alone, since a later format may give other keys new shapes.
	var head struct {
		Version int `json:"version"`
	}
	if json.Unmarshal(data, &head) == nil && head.Version > listVersion {
		return list{}, fmt.Errorf("format version %d is later than %d, which this reasonix-ls reads; update reasonix-ls", head.Version, listVersion)
	}
	var l list
	if err := json.Unmarshal(data, &l); err != nil {
		return list{}, fmt.Errorf("not a valid plugin list; repair or delete it: %w", err)
	}
	for i, r := range l.Plugins {
		if r.Name == "" || r.Root == "" || l.index(r.Name) != i {
			return list{}, fmt.Errorf("plugins[%d] needs a root and a name of its own", i)
		}
	}
	return l, nil
}

// update changes our list while holding a lock that other processes respect.
// Readers take no lock: the file is replaced in one step.
func (s Store) update(ctx context.Context, change func(*list) error) error {
	unlock, err := filelock.Acquire(ctx, s.DataDir, "plugins.lock", lockWait)
	if err != nil {
		return err
	}
	defer unlock()

	l, err := readList(s.listFile())
	if err != nil {
		return err
	}
	if err := change(&l); err != nil {
		return err
	}
	l.Version = listVersion
	slices.SortFunc(l.Plugins, func(a, b record) int { return strings.Compare(a.Name, b.Name) })
	data, err := json.Marshal(l, jsontext.WithIndent("  "), json.Deterministic(true))
	if err != nil {
		return err
	}
	return atomic.WriteFile(s.listFile(), bytes.NewReader(append(data, '\n')))
}
