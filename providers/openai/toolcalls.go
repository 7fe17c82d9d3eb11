package openai

import (
	"cmp"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/seal"
)

// toolCalls assembles calls from fragments. Servers variously leave out the
// index, leave out the id, or give every call index 0.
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
	call := t.continued(d)
	if call == nil {
		call = &partialCall{index: d.Index}
		*t = append(*t, call)
	}
	call.id = cmp.Or(call.id, d.ID)
	call.name = cmp.Or(call.name, d.Function.Name)
	call.signature = cmp.Or(call.signature, d.Extra.Google.Signature)
	call.arguments = append(call.arguments, d.Function.Arguments...)
}

// continued returns the call that d belongs to, or nil if d starts one.
func (t *toolCalls) continued(d toolDelta) *partialCall {
	for _, call := range slices.Backward(*t) {
		switch {
		case d.Index != nil && call.index != nil && *d.Index != *call.index:
		case d.ID != "" && call.id != "" && d.ID != call.id:
		case d.ID == "" && d.Function.Name != "" && d.Function.Arguments != "" && call.name != "" && validJSON(string(call.arguments)):
			return nil // a second whole call, with nothing else to tell it by
		default:
			return call
		}
	}
	return nil
}

func (t toolCalls) whole(signer seal.Signer) (calls []extension.ToolCall) {
	for _, c := range t {
		call := extension.ToolCall{ID: c.id, Name: c.name, Arguments: string(c.arguments)}
		if c.signature != "" {
			call.ThoughtSignature = signer.Seal("", seal.Part{Type: partGoogle, Signature: c.signature})
		}
		calls = append(calls, call)
	}
	return calls
}
