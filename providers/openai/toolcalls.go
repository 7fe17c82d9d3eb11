package openai

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/seal"
)

// toolCalls assembles calls from fragments. Servers variously leave out the index or
// the id, give every call the same one, change one in mid-call, or repeat a whole call.
// So a name and the end of the arguments count for more than either.
type toolCalls []*partialCall

type partialCall struct {
	index     *int
	id, name  string
	signature string
	arguments []byte
}

func (t *toolCalls) add(d toolDelta) {
	if d.ID == "null" { // Mistral's way to give none
		d.ID = ""
	}
	call, more := t.continued(d), string(d.Function.Arguments)
	if call == nil && d == (toolDelta{Index: d.Index}) {
		return
	}
	if object := strings.TrimSpace(unquoted(more)); call != nil && strings.HasPrefix(object, "{") && call.isWhole() {
		switch same := d.ID != "" || d.Function.Name == ""; {
		case same && (object == "{}" || sameJSON(call.arguments, object)):
			more = ""
		case same && sameJSON(call.arguments, "{}"): // It only held the place.
			call.arguments = nil
		default:
			d.Function.Name, call = cmp.Or(d.Function.Name, call.name), nil
		}
	}
	if call == nil {
		call = &partialCall{index: d.Index}
		*t = append(*t, call)
	}
	call.id = cmp.Or(call.id, d.ID)
	call.name = cmp.Or(call.name, d.Function.Name)
	call.signature = cmp.Or(call.signature, d.Extra.Google.Signature)
	call.arguments = append(call.arguments, more...)
}

// continued returns the call that d belongs to, or nil if d starts one.
func (t *toolCalls) continued(d toolDelta) *partialCall {
	var unfinished *partialCall
	for _, call := range slices.Backward(*t) {
		otherIndex := d.Index != nil && call.index != nil && *d.Index != *call.index
		otherID := d.ID != "" && call.id != "" && d.ID != call.id
		switch name := d.Function.Name; {
		case otherIndex && otherID:
		case otherIndex || otherID:
			if name == "" && d.Function.Arguments != "" && (unfinished == nil || otherID) && !call.isWhole() {
				unfinished = call
			}
		case name != "" && call.name != "" && name != call.name && call.isWhole():
			return nil
		default:
			return call
		}
	}
	return unfinished
}

// isWhole reports whether the call's arguments have come to their end.
func (c *partialCall) isWhole() bool {
	return bytes.HasSuffix(bytes.TrimSpace(c.arguments), []byte("}")) && validJSON(string(c.arguments))
}

// unquoted returns arguments that were encoded twice as they were meant, and others as they are.
func unquoted(arguments string) string {
	var inner string
	if strings.HasPrefix(arguments, `"{`) && json.Unmarshal([]byte(arguments), &inner) == nil {
		return inner
	}
	return arguments
}

func sameJSON(one []byte, other string) bool {
	a, b := jsontext.Value(slices.Clone(one)), jsontext.Value(other)
	return a.Canonicalize() == nil && b.Canonicalize() == nil && bytes.Equal(a, b)
}

func (t toolCalls) whole(signer seal.Signer) (calls []extension.ToolCall) {
	for _, c := range t {
		call := extension.ToolCall{ID: c.id, Name: c.name, Arguments: unquoted(string(c.arguments))}
		if c.signature != "" {
			call.ThoughtSignature = signer.Seal("", seal.Part{Type: partGoogle, Signature: c.signature})
		}
		calls = append(calls, call)
	}
	return calls
}
