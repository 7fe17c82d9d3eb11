// Package jsonx holds the JSON options that every part of the server shares.
// File text may hold invalid UTF-8 and lone surrogates, so neither is an error.
//
// It is part of reasonix-ls and not for outside use.
package jsonx

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var (
	lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.Deterministic(true))
	strict  = json.JoinOptions(lenient, json.RejectUnknownMembers(true))
)

// Marshal encodes v on one line, with map keys in order.
func Marshal(v any) ([]byte, error) { return json.Marshal(v, lenient) }

// Indent encodes v for people to read.
func Indent(v any) ([]byte, error) { return json.Marshal(v, lenient, jsontext.WithIndent("  ")) }

// Unmarshal decodes data and ignores members that v lacks.
func Unmarshal(data []byte, v any) error { return plain(json.Unmarshal(data, v, lenient)) }

// Strict decodes data and refuses members that v lacks.
func Strict(data []byte, v any) error { return plain(json.Unmarshal(data, v, strict)) }

// IsObject reports whether data is one valid JSON object.
func IsObject(data []byte) bool {
	value := jsontext.Value(data)
	return value.Kind() == '{' && value.IsValid(lenient)
}

// Table is a JSON object or array that may arrive as the other when it is
// empty, since Lua can't tell them apart.
type Table[T any] struct{ V T }

// UnmarshalJSON decodes data into V.
func (t *Table[T]) UnmarshalJSON(data []byte) error { return UnmarshalTable(data, &t.V) }

// UnmarshalTable is [Unmarshal] for a value that may come as either kind of empty table.
func UnmarshalTable(data []byte, v any) error {
	err := Unmarshal(data, v)
	if slices.Contains([]string{"{}", "[]", "{ }", "[ ]"}, string(data)) {
		return nil
	}
	return err
}

// ErrUnknownMember is wrapped by the error that [Strict] gives for such a member.
var ErrUnknownMember = errors.New("unknown member")

// plain rewords a decoding error in terms of the JSON rather than of Go types.
func plain(err error) error {
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return err
	}
	member := strings.TrimPrefix(string(semantic.JSONPointer), "/")
	switch {
	case errors.Is(err, json.ErrUnknownName):
		return fmt.Errorf("%w %q", ErrUnknownMember, member)
	case member == "":
		return errors.New("the value has the wrong type")
	default:
		return fmt.Errorf("%q has the wrong type or is out of range", member)
	}
}
