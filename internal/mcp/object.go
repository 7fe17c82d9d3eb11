package mcp

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

// object is a JSON object that keeps the order of its members, and their numbers as written.
type object struct {
	names []string
	members
}

// objectOf returns an empty object for any other value.
func objectOf(value json.RawMessage) *object {
	o := &object{members: members{}}
	for name, member := range partsOf(value, '{') {
		o.put(name, member)
	}
	return o
}

func (o *object) put(name string, value any) {
	if o.members[name] == nil {
		o.names = append(o.names, name)
	}
	o.set(name, value)
}

func (o *object) remove(names ...string) {
	for _, name := range names {
		delete(o.members, name)
	}
	o.names = slices.DeleteFunc(slices.Clone(o.names), func(name string) bool { return o.members[name] == nil })
}

// MarshalJSON writes the members in order.
func (o *object) MarshalJSON() ([]byte, error) {
	parts := make([][]byte, len(o.names))
	for i, name := range o.names {
		quoted, err := jsonx.Marshal(name)
		if err != nil {
			return nil, err
		}
		parts[i] = slices.Concat(quoted, []byte(":"), o.members[name])
	}
	return slices.Concat([]byte("{"), bytes.Join(parts, []byte(",")), []byte("}")), nil
}

// texts returns the strings of a list, each once.
func (o *object) texts(name string) (texts []string) {
	for _, item := range o.list(name) {
		if text := textOr(item, ""); text != "" && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}
