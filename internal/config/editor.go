package config

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// editorSettings holds what an editor, or a project file, may set. A repository can supply these
// values, so each can only make the server do less.
type editorSettings struct {
	trigger    string
	debounceMS int
	exclude    []string
	require    []string

	nextEditTrigger string
	noRepeat        bool
}

const editorMay = "quieten completion.trigger and next_edit, lengthen completion.debounce_ms, and add to privacy.exclude and plugins.require"

// parseEditor reads the reasonix-ls section, bare or under its name. The warning
// names what has no effect on base.
func parseEditor(raw []byte, base *Config) (e editorSettings, warning string) {
	var section any
	if len(bytes.TrimSpace(raw)) > 0 && json.Unmarshal(raw, &section) != nil {
		return e, "Editor settings for reasonix-ls are not valid JSON and were ignored."
	}
	if outer, ok := section.(map[string]any); ok {
		if inner, ok := outer[appName]; ok {
			section = inner
		}
	}
	values := map[string]any{}
	flatten("", section, values)
	var ignored []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if !e.set(key, values[key], base) {
			ignored = append(ignored, strings.TrimSuffix(appName+"."+key, "."))
		}
	}
	var warnings []string
	if len(ignored) > 0 {
		warnings = append(warnings, "Ignored editor settings: "+strings.Join(ignored, ", ")+
			". An editor can only "+editorMay+"; the rest belongs in config.toml.")
	}
	for _, doubt := range (Privacy{e.exclude}).doubts() {
		warnings = append(warnings, "The editor's "+doubt.String()+".")
	}
	return e, oneLine(strings.Join(warnings, " "))
}

// flatten stores values under dotted keys. It drops empty ones, which is how
// editors spell "not set".
func flatten(key string, value any, into map[string]any) {
	switch v := value.(type) {
	case nil:
	case map[string]any:
		for name, member := range v {
			flatten(join(key, name), member, into)
		}
	case []any:
		if len(v) > 0 {
			into[key] = v
		}
	default:
		if v != "" {
			into[key] = v
		}
	}
}

// set reports whether the value is allowed on top of base. It keeps a well-formed
// value either way, since it may be allowed after the file changes.
func (e *editorSettings) set(key string, value any, base *Config) bool {
	switch key {
	case "completion.trigger":
		if trigger, _ := value.(string); slices.Contains(triggers, trigger) {
			e.trigger = trigger
			return !quieter(base.Completion.Trigger, trigger)
		}
	case "completion.debounce_ms":
		if ms, ok := value.(float64); ok && ms >= 0 {
			e.debounceMS = int(min(ms, maxDebounceMS))
			return e.debounceMS >= base.Completion.DebounceMS
		}
	case "next_edit.trigger":
		if trigger, _ := value.(string); slices.Contains(triggers, trigger) {
			e.nextEditTrigger = trigger
			return !quieter(base.NextEdit.Trigger, trigger)
		}
	case "next_edit.repeat":
		if repeat, ok := value.(bool); ok {
			e.noRepeat = !repeat
			return base.NextEdit.Repeat || !repeat
		}
	case "privacy.exclude":
		globs, all := textsIn(value)
		valid := slices.DeleteFunc(slices.Clone(globs), func(glob string) bool { return !validGlob(glob) })
		e.exclude = append(e.exclude, valid...)
		return all && len(valid) == len(globs)
	case "plugins.require":
		names, all := textsIn(value)
		e.require = append(e.require, names...)
		return all
	}
	return false
}

// textsIn returns the strings of a list, or a value that is one, and whether there was nothing else.
func textsIn(value any) (texts []string, all bool) {
	list, ok := value.([]any)
	if !ok {
		list = []any{value}
	}
	for _, entry := range list {
		if text, ok := entry.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts, len(texts) == len(list)
}

// withNames returns a copy of names with those of more that it lacks.
func withNames(names, more []string) []string {
	names = slices.Clone(names)
	for _, name := range more {
		if name = strings.TrimSpace(name); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func quieter(a, b string) bool { return slices.Index(triggers, a) < slices.Index(triggers, b) }

// over returns the file's settings with the editor's on top.
func (e editorSettings) over(file *Config) *Config {
	s := file.settings()
	if e.trigger != "" && quieter(e.trigger, s.Completion.Trigger) {
		s.Completion.Trigger = e.trigger
	}
	s.Completion.DebounceMS = max(s.Completion.DebounceMS, e.debounceMS)
	for _, glob := range e.exclude {
		if !slices.Contains(s.Privacy.Exclude, glob) {
			s.Privacy.Exclude = append(s.Privacy.Exclude, glob)
		}
	}
	c := file.with(s)
	c.NextEdit, c.Plugins.Require = e.nextEdit(file.NextEdit), withNames(file.Plugins.Require, e.require)
	return c
}

// nextEdit returns the file's [next_edit] table with the editor's settings on top.
func (e editorSettings) nextEdit(file NextEdit) NextEdit {
	if e.nextEditTrigger != "" && quieter(e.nextEditTrigger, file.Trigger) {
		file.Trigger = e.nextEditTrigger
	}
	file.Repeat = file.Repeat && !e.noRepeat
	return file
}
