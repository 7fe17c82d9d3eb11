package mcp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

// repair returns a schema without the keywords whose values are of the wrong kind,
// and with those that some API insists on. Any value that is no schema allows everything.
func (r *repairer) repair(value json.RawMessage, depth int) *object {
	s := objectOf(value)
	if depth > maxSchemaDepth {
		r.err = fmt.Errorf("its schema is nested deeper than the limit of %d levels", maxSchemaDepth)
		return s
	}
	types := typesOf(s)
	for _, keyword := range s.names {
		if repaired := r.keyword(s, keyword, depth+1); repaired != nil {
			s.put(keyword, repaired)
		} else {
			s.remove(keyword)
		}
	}
	describeBounds(s)
	if slices.Contains(types, "array") && !s.has("items") {
		s.put("items", table{})
	}
	if slices.Contains(types, "object") && !s.has("properties") {
		s.put("properties", table{})
	}
	return s
}

// describeBounds moves into the description the keywords that an API compiles. OpenAI fails a
// request for a pattern in another dialect, and llama.cpp for one with no anchors or a large size.
func describeBounds(s *object) {
	var bounds []string
	for _, keyword := range []string{"pattern", "minLength", "maxLength", "minItems", "maxItems"} {
		if s.has(keyword) {
			bounds = append(bounds, keyword+": "+textOr(s.members[keyword], string(s.members[keyword])))
			s.remove(keyword)
		}
	}
	if len(bounds) > 0 && s.has("type") { // Older builds of llama.cpp take an empty schema, but not a description alone.
		s.put("description", display.Join(" ", s.text("description"), "("+strings.Join(bounds, ", ")+")"))
	}
}

// keyword returns the value that a keyword of s is to have, or nil to leave it out.
func (r *repairer) keyword(s *object, keyword string, depth int) any {
	value := s.members[keyword]
	keepIf := func(kinds string) any {
		if strings.ContainsRune(kinds, rune(jsontext.Value(value).Kind())) {
			return value
		}
		return nil
	}
	switch keyword {
	case "type":
		if types := typesOf(s); len(types) == 1 {
			return types[0]
		}
		return unlessEmpty(typesOf(s))
	case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas":
		byName := objectOf(value)
		for _, name := range byName.names {
			byName.put(name, r.repair(byName.members[name], depth))
		}
		return byName
	case "allOf", "anyOf", "oneOf", "prefixItems":
		return unlessEmpty(r.repairAll(s.list(keyword), depth))
	case "items":
		if tuple := r.repairAll(s.list(keyword), depth); len(tuple) > 0 {
			return table{"anyOf": tuple}
		}
		return r.repair(value, depth)
	case "additionalProperties", "unevaluatedProperties", "contains", "propertyNames":
		if jsonx.IsObject(value) {
			return r.repair(value, depth)
		}
		return keepIf("tf")
	case "required":
		return unlessEmpty(slices.DeleteFunc(s.texts(keyword), isMissingFrom(membersOf(s.members["properties"]))))
	case "$ref": // llama.cpp refuses one to the whole schema.
		if ref := s.text(keyword); ref == "#" || !jsonx.IsObject(r.resolve(ref)) {
			return nil
		}
	case "$schema", "$id", "id": // They would name another draft, or move what a $ref points to.
		return nil
	case "not", "if", "then", "else": // To loosen a condition can tighten its schema.
		return nil
	case "enum", "examples":
		return unlessEmpty(s.list(keyword))
	case "description", "title", "pattern", "format", "$comment":
		return keepIf(`"`)
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
		"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		return keepIf("0")
	case "uniqueItems", "deprecated", "readOnly", "writeOnly":
		return keepIf("tf")
	}
	return value
}

func isMissingFrom(properties members) func(name string) bool {
	return func(name string) bool { return properties[name] == nil }
}

func (r *repairer) repairAll(schemas []json.RawMessage, depth int) (repaired []*object) {
	for _, schema := range schemas {
		repaired = append(repaired, r.repair(schema, depth))
	}
	return repaired
}

func unlessEmpty[T any](list []T) any {
	if len(list) == 0 {
		return nil
	}
	return list
}
