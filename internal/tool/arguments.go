package tool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

var (
	// remarks are arguments that change no result. Some ask things of a sandbox, and there is none.
	remarks = []string{"description", "explanation", "justification", "reason", "intent", "-n",
		"denial_id", "sandbox_permissions", "additional_write_dirs"}
	// tolerated are Reasonix's arguments that have no effect here. They never stop a call.
	tolerated = []string{"preserve_background_processes"}
	// aliases are other programs' names for an argument. What guards and permission
	// rules read, such as path and command, must have none.
	aliases = map[string]string{"-i": "ignore_case", "-C": "context", "include": "glob", "subagent_type": "profile", "skill": "name", "args": "arguments"}

	wholeNumber = lazy.Regexp(`^-?(0|[1-9]\d*)(\.0+)?$`)
)

// fitted is a call's arguments, as the schema of a built-in tool has them.
type fitted struct {
	json    []byte
	known   []string // the schema's names
	unknown []string // given, but neither in the schema nor remarks
}

// fit renames aliases, takes values out of needless quotes, and finds what the schema lacks.
func fit(schema extension.ToolSchema, arguments []byte) (fitted, error) {
	var declared struct {
		Properties map[string]struct {
			Type string `json:"type"`
		} `json:"properties"`
	}
	if err := jsonx.Unmarshal(schema.Parameters, &declared); err != nil {
		return fitted{}, err
	}
	var given map[string]json.RawMessage
	if err := decode(arguments, &given); err != nil {
		return fitted{}, err
	}
	f, taken := fitted{json: arguments, known: slices.Sorted(maps.Keys(declared.Properties))}, map[string]json.RawMessage{}
	changed := false
	for _, name := range slices.Sorted(maps.Keys(given)) {
		as, value := name, given[name]
		if usual := aliases[name]; usual != "" && given[usual] == nil {
			as = usual
		}
		if property, ok := declared.Properties[as]; ok {
			taken[as] = asType(property.Type, value)
			changed = changed || as != name || !bytes.Equal(taken[as], value)
		} else if string(value) != "null" && !slices.Contains(remarks, name) {
			f.unknown = append(f.unknown, name)
		}
	}
	if !changed {
		return f, nil
	}
	var err error
	f.json, err = jsonx.Marshal(taken)
	return f, err
}

// asType returns value as the JSON type named, if it can mean nothing else.
func asType(kind string, value json.RawMessage) json.RawMessage {
	var text string
	if kind == "string" {
		return value
	}
	if jsonx.Unmarshal(value, &text) != nil {
		text = string(value)
	}
	text = strings.TrimSpace(text)
	switch lower := strings.ToLower(text); {
	case kind == "integer" && wholeNumber().MatchString(text):
		whole, _, _ := strings.Cut(text, ".")
		return []byte(whole)
	case kind == "boolean" && (lower == "true" || lower == "false"):
		return []byte(lower)
	case kind == "array" && strings.HasPrefix(text, "[") && json.Valid([]byte(text)):
		return []byte(text)
	}
	return value
}

// forgetAdded drops the unknown arguments that are not in what the model wrote.
// A plugin added those, for other plugins to read.
func (f *fitted) forgetAdded(written string) {
	var own map[string]json.RawMessage
	if len(f.unknown) > 0 && jsonx.Unmarshal([]byte(written), &own) == nil {
		f.unknown = slices.DeleteFunc(f.unknown, func(name string) bool { return own[name] == nil })
	}
}

// stops reports whether an unknown argument must keep a call with this effect from running.
func (f *fitted) stops(effect Effect) bool {
	return effect != Reads && slices.ContainsFunc(f.unknown, func(name string) bool { return !slices.Contains(tolerated, name) })
}

func (f *fitted) complaint(tool string) string {
	return fmt.Sprintf("%s has no argument %s; it takes %s", tool, display.Line(strings.Join(f.unknown, ", "), 200), strings.Join(f.known, ", "))
}

// decode reads a call's arguments. Models send none at all for an empty object.
func decode(arguments []byte, into any) error {
	if len(bytes.TrimSpace(arguments)) == 0 {
		return nil
	}
	if err := jsonx.Unmarshal(arguments, into); err != nil {
		return fmt.Errorf("the arguments don't fit the tool's schema: %w", err)
	}
	return nil
}
