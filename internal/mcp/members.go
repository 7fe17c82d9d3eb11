package mcp

import (
	"bytes"
	"encoding/json"
	"iter"
	"maps"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

// maxParts is how many members of an object, or items of a list, are read. A small
// value takes many times its size once it is decoded. No schema within its limit has more.
const maxParts = maxSchemaBytes / 2

// partsOf yields the members or the items of a value of that kind, as slices of it. An item has no name.
func partsOf(value json.RawMessage, kind jsontext.Kind) iter.Seq2[string, json.RawMessage] {
	return func(yield func(string, json.RawMessage) bool) {
		dec := jsontext.NewDecoder(bytes.NewBuffer(value), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		if opening, err := dec.ReadToken(); err != nil || opening.Kind() != kind {
			return
		}
		for range maxParts {
			name := ""
			if kind == '{' {
				token, err := dec.ReadToken()
				if err != nil || token.Kind() != '"' {
					return
				}
				name = token.String()
			}
			part, err := dec.ReadValue()
			end := int(dec.InputOffset())
			if err != nil || !yield(name, value[end-len(part):end:end]) {
				return
			}
		}
	}
}

// members is a JSON object. A member that is missing, or of another type than is asked for, reads as empty.
type members map[string]json.RawMessage

// membersOf returns nil for a value that is no object.
func membersOf(value json.RawMessage) members {
	if jsontext.Value(value).Kind() != '{' {
		return nil
	}
	return maps.Collect(partsOf(value, '{'))
}

func (m members) text(name string) string { return textOr(m[name], "") }
func (m members) flag(name string) bool   { return string(m[name]) == "true" }
func (m members) has(name string) bool    { return m[name] != nil && string(m[name]) != "null" }

func (m members) list(name string) (items []json.RawMessage) {
	for _, item := range partsOf(m[name], '[') {
		items = append(items, item)
	}
	return items
}

func (m members) set(name string, value any) {
	m[name], _ = jsonx.Marshal(value) // The values come from JSON.
}
