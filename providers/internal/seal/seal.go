// Package seal wraps what a vendor wants back with an answer, such as signatures
// and encrypted reasoning, so that it returns only to the model that wrote it.
// A seal travels as a message's ReasoningSignature or a call's ThoughtSignature,
// and is stored with the conversation.
//
// It is part of reasonix-ls and not for outside use.
package seal

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// The types of [Part] that every format shares. A part of any other type takes its
// Length from the reasoning.
const (
	Text    = "text"
	ToolUse = "tool_use"
)

type envelope struct {
	Signer string `json:"signer"`
	Digest string `json:"digest"` // of the reasoning
	Parts  []Part `json:"parts"`
}

// Part is one piece of an answer, in the vendor's order. It gives its text by length
// alone, so what a guard removes from the message can't reach the model through it.
type Part struct {
	Type      string `json:"type"`
	Length    int    `json:"length,omitzero"` // bytes of text or reasoning
	ID        string `json:"id,omitzero"`
	Signature string `json:"signature,omitzero"`
	Data      string `json:"data,omitzero"`
}

// Signer names a model of a provider.
type Signer string

// By returns the signer for a model.
func By(spec providers.Spec, model string) Signer { return Signer(spec.Name + "/" + model) }

// Seal returns the signature for an answer with this reasoning, or "" for no parts.
func (s Signer) Seal(reasoning string, parts ...Part) string {
	if len(parts) == 0 {
		return ""
	}
	data, _ := json.Marshal(envelope{string(s), digest(reasoning), parts}, jsontext.AllowInvalidUTF8(true)) // strings and numbers always encode
	return string(data)
}

// Open returns a signature's parts, or nil if it is another model's or the
// reasoning was changed.
func (s Signer) Open(signature, reasoning string) []Part {
	var e envelope
	if !Is(signature) || json.Unmarshal([]byte(signature), &e) != nil || e.Signer != string(s) || e.Digest != digest(reasoning) {
		return nil
	}
	return e.Parts
}

// Is reports whether a signature is a seal.
func Is(signature string) bool { return strings.HasPrefix(signature, `{"signer":`) }

// IsOpenRouterList reports whether a signature is OpenRouter's reasoning_details,
// which an older release stored without a seal.
func IsOpenRouterList(signature string) bool {
	return strings.HasPrefix(signature, "[") && strings.Contains(signature, `"reasoning.`)
}

func digest(reasoning string) string {
	sum := sha256.Sum256([]byte(reasoning))
	return hex.EncodeToString(sum[:])
}

// Piece is a part with its content.
type Piece struct {
	Part
	Text string
	Call extension.ToolCall // of a ToolUse
}

// Restore cuts a message back into the pieces that the model sent. A message whose
// seal does not open gives its text and then its calls, and sealed is false.
func (s Signer) Restore(m *extension.Message) (pieces []Piece, sealed bool) {
	parts := s.Open(m.ReasoningSignature, m.ReasoningContent)
	reasoning, content, calls := m.ReasoningContent, m.Content, m.ToolCalls
	written := 0
	for _, p := range parts {
		if p.Type == Text {
			written += p.Length
		}
	}
	for _, p := range parts {
		switch {
		case p.Type == Text && written == len(m.Content):
			pieces = append(pieces, Piece{Part: p, Text: take(&content, p.Length)})
		case p.Type == Text: // A sidecar replaced it, so the old cuts mean nothing.
			pieces = append(pieces, Piece{Part: p, Text: take(&content, len(content))})
		case p.Type != ToolUse:
			pieces = append(pieces, Piece{Part: p, Text: take(&reasoning, p.Length)})
		case len(calls) > 0:
			pieces, calls = append(pieces, Piece{Part: p, Call: calls[0]}), calls[1:]
		}
	}
	if content != "" {
		pieces = append(pieces, Piece{Part: Part{Type: Text}, Text: content})
	}
	for _, call := range calls {
		pieces = append(pieces, Piece{Part: Part{Type: ToolUse}, Call: call})
	}
	return pieces, parts != nil
}

func take(from *string, n int) (head string) {
	n = min(max(n, 0), len(*from))
	head, *from = (*from)[:n], (*from)[n:]
	return head
}
