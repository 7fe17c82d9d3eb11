package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

const (
	maxSchemaBytes = 64 << 10
	maxSchemaDepth = 32
)

var (
	combiners = []string{"allOf", "anyOf", "oneOf"}
	typeNames = []string{"object", "array", "string", "number", "integer", "boolean", "null"}
	// argumentName is what Anthropic takes as the name of a top-level property.
	argumentName = lazy.Regexp(`^[A-Za-z0-9_.-]{1,64}$`)
)

// repairer makes one tool's schema acceptable to every model API. It only ever loosens
// a schema, since the server checks the arguments itself.
type repairer struct {
	root json.RawMessage // what a $ref points into
	err  error
}

// repairSchema also returns the arguments that it had to rename, by their new names.
func repairSchema(written json.RawMessage) (schema json.RawMessage, renamed map[string]string, err error) {
	switch {
	case len(written) > maxSchemaBytes:
		return nil, nil, fmt.Errorf("its schema is larger than the limit of %d KiB", maxSchemaBytes>>10)
	case !jsonx.IsObject(written) && !slices.Contains([]string{"", "null", "true", "[]"}, string(written)):
		return nil, nil, errors.New("its schema is not an object")
	}
	r := &repairer{root: written}
	top := objectOf(written)
	if types := typesOf(top); len(types) > 0 && !slices.Contains(types, "object") {
		return nil, nil, errors.New("its arguments are not an object")
	}
	properties := &object{members: members{}}
	required := r.gather(top, properties, map[string]bool{}, 0)
	top.remove(append([]string{"$ref", "enum", "const", "required"}, combiners...)...)
	renamed = rename(properties, required)
	top.put("type", "object")
	top.put("properties", properties)
	if len(required) > 0 {
		top.put("required", required)
	}
	r.root, _ = top.MarshalJSON()
	schema, err = r.repair(r.root, 0).MarshalJSON()
	return schema, renamed, errors.Join(r.err, err)
}

// gather adds the properties of s and of the schemas that it combines, which the
// APIs refuse at the top. It returns those that every valid call has.
func (r *repairer) gather(s, into *object, followed map[string]bool, depth int) (required []string) {
	if depth > maxSchemaDepth {
		return nil
	}
	own := objectOf(s.members["properties"])
	for _, name := range own.names {
		if earlier := into.members[name]; earlier == nil {
			into.put(name, own.members[name])
		} else if string(earlier) != string(own.members[name]) {
			into.put(name, table{"anyOf": append(alternatives(earlier), own.members[name])})
		}
	}
	required = s.texts("required")
	if ref := s.text("$ref"); ref != "" && !followed[ref] {
		followed[ref] = true
		required = append(required, r.gather(objectOf(r.resolve(ref)), into, followed, depth+1)...)
	}
	for _, combiner := range combiners {
		for _, branch := range s.list(combiner) {
			if inBranch := r.gather(objectOf(branch), into, followed, depth+1); combiner == "allOf" {
				required = append(required, inBranch...)
			}
		}
	}
	return required
}

func alternatives(schema json.RawMessage) []json.RawMessage {
	if s := membersOf(schema); len(s) == 1 && s.has("anyOf") {
		return s.list("anyOf")
	}
	return []json.RawMessage{schema}
}

// resolve returns what a reference within the schema points to, or nil.
func (r *repairer) resolve(ref string) json.RawMessage {
	path, local := strings.CutPrefix(ref, "#")
	path, err := url.PathUnescape(path)
	if !local || err != nil || !jsontext.Pointer(path).IsValid() {
		return nil
	}
	value := r.root
	for token := range jsontext.Pointer(path).Tokens() {
		items := members{"": value}.list("")
		if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(items) {
			value = items[i]
		} else {
			value = membersOf(value)[token]
		}
	}
	return value
}

// rename changes the names that an API would refuse, in properties and in required.
func rename(properties *object, required []string) (renamed map[string]string) {
	renamed = map[string]string{}
	for i, name := range properties.names {
		if argumentName().MatchString(name) {
			continue
		}
		as := marked(strings.TrimLeft(foreign().ReplaceAllString(name, "_"), "_"), name, maxName)
		renamed[as], properties.names[i], properties.members[as] = name, as, properties.members[name]
		for j := range required {
			if required[j] == name {
				required[j] = as
			}
		}
	}
	return renamed
}

// withOwnNames gives renamed arguments the names that the server knows.
func withOwnNames(arguments json.RawMessage, renamed map[string]string) json.RawMessage {
	given, sent := objectOf(arguments), &object{members: members{}}
	for _, name := range given.names {
		if own, ok := renamed[name]; ok {
			sent.put(own, given.members[name])
		} else {
			sent.put(name, given.members[name])
		}
	}
	arguments, _ = sent.MarshalJSON()
	return arguments
}

func typesOf(s *object) []string {
	var types []string
	for _, name := range append(s.texts("type"), s.text("type")) {
		if name = strings.ToLower(name); slices.Contains(typeNames, name) && !slices.Contains(types, name) {
			types = append(types, name)
		}
	}
	return types
}
