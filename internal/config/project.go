package config

import (
	"errors"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/git"
	"github.com/reasonix-ls/reasonix-ls/internal/realpath"
)

// ProjectFile holds a repository's settings, which are those that an editor may set.
const ProjectFile = ".reasonix-ls.toml"

// SetFolders names the workspace folders. The next [Store.Refresh] reads the project
// file of each, and that of its git repository, so that opening a folder further down loses nothing.
func (s *Store) SetFolders(folders []string) {
	var files []string
	for _, folder := range folders {
		folder = realpath.Of(folder)
		for _, dir := range []string{git.Top(folder), folder} {
			if file := filepath.Join(dir, ProjectFile); dir != "" && !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	s.projectFiles.Store(&files)
}

// loadProjects takes the settings of the project files. One that can't be used may
// have required a guard, so it is an error.
func (s *Store) loadProjects(files []*reading) (warnings []string, err error) {
	s.projects = nil
	for _, r := range files {
		settings, warning, fault := parseProject(r)
		s.projects, warnings = append(s.projects, settings), append(warnings, warning)
		if err == nil {
			err = fault
		}
	}
	return warnings, err
}

func parseProject(r *reading) (e editorSettings, warning string, err error) {
	if r.failure != "" {
		return e, "", errors.New(r.failure)
	}
	text := bom.Trim(r.text)
	var tree map[string]any
	if _, err := toml.Decode(text, &tree); err != nil {
		return e, "", syntaxError(r.file, err)
	}
	var s shape
	s.check("", tree, reflect.TypeFor[Config]())
	values := map[string]any{}
	flatten("", tree, values)
	// A project's value counts as allowed whatever this user's own is.
	loudest := &Config{Completion: Completion{Trigger: TriggerAuto}, NextEdit: NextEdit{Trigger: TriggerAuto, Repeat: true}}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value, name := values[key], strings.ToLower(key)
		if whole, ok := value.(int64); ok {
			value = float64(whole) // as JSON has it
		}
		reported := func(f finding) bool {
			return strings.HasPrefix(key+".", f.key+".") || strings.HasPrefix(f.key, key+"[")
		}
		taken := e.set(name, value, loudest)
		switch {
		case taken || slices.ContainsFunc(s.unknown, reported) || slices.ContainsFunc(s.wrong, reported):
		case name == "privacy.exclude":
			s.wrong = append(s.wrong, finding{key, "holds an entry that is not a valid glob"})
		default:
			s.unknown = append(s.unknown, finding{key, "ignored, since a project can only " + editorMay})
		}
	}
	if len(s.wrong) > 0 {
		return e, "", errors.New(describe(r.file, text, s.wrong))
	}
	return e, describe(r.file, text, append(s.unknown, Privacy{e.exclude}.doubts()...)), nil
}
