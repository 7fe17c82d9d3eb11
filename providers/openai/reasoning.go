package openai

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers/adapt"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/httpcall"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/seal"
)

// The types of this format's parts of a seal. A server gets back what it sent, in
// the same form, whatever its address is.
const (
	partDetails    = "reasoning_details" // OpenRouter's list, in Data
	partThinkChunk = "think_chunk"       // the reasoning came as Mistral's parts of the content
	partGoogle     = "thought_signature" // Gemini's, on a tool call
)

// placeholderSignature is what Gemini takes on a call that it did not make itself.
const placeholderSignature = "skip_thought_signature_validator"

// extraContent holds Gemini's signature of a call.
type extraContent struct {
	Google struct {
		Signature string `json:"thought_signature"`
	} `json:"google"`
}

// detail is an entry of OpenRouter's reasoning_details.
type detail struct {
	Type      string         `json:"type"`
	Text      string         `json:"text,omitzero"`
	Summary   string         `json:"summary,omitzero"`
	Signature string         `json:"signature,omitzero"`
	Format    string         `json:"format,omitzero"`
	Rest      jsontext.Value `json:",embed"` //nolint:staticcheck // The linter knows only the option's older name, inline.
}

func (d *detail) size() int {
	return len(d.Type) + len(d.Text) + len(d.Summary) + len(d.Signature) + len(d.Format) + len(d.Rest) + 1
}

// joinDetails joins each run of reasoning.text pieces, as OpenRouter's SDK does:
// the signature comes with the last piece and covers them all.
func joinDetails(pieces []detail) jsontext.Value {
	var joined []detail
	for i := 0; i < len(pieces); {
		first, text := pieces[i], []string{pieces[i].Text}
		for i++; i < len(pieces) && first.Type == "reasoning.text" && pieces[i].Type == first.Type; i++ {
			text = append(text, pieces[i].Text)
			first.Signature, first.Format = cmp.Or(first.Signature, pieces[i].Signature), cmp.Or(first.Format, pieces[i].Format)
		}
		first.Text = strings.Join(text, "")
		joined = append(joined, first)
	}
	list, _ := json.Marshal(joined, httpcall.Lenient()) // they were decoded from JSON
	return list
}

// replay puts an earlier answer's reasoning where the server looks for it.
func (m messages) replay(to *message, from *extension.Message) {
	if !m.changes.Has(adapt.NoReasoning) && (m.dialect == deepSeek || m.changes.Has(adapt.AllReasoning)) {
		// Even when empty: with tools, a message that lacks the member is refused.
		to.ReasoningContent = &from.ReasoningContent
	}
	for _, part := range m.signer.Open(from.ReasoningSignature, from.ReasoningContent) {
		switch {
		case part.Type == partDetails && validJSON(part.Data):
			to.ReasoningDetails = jsontext.Value(part.Data)
		case part.Type == partThinkChunk:
			thinking := object{"type": "thinking", "thinking": []object{{"type": "text", "text": from.ReasoningContent}}}
			if part.Signature != "" {
				thinking["signature"] = part.Signature
			}
			to.parts = []object{thinking}
		}
	}
	unsealed := unsealedDetails(from)
	switch {
	case to.ReasoningDetails != nil:
	case m.dialect == openRouter && unsealed != nil:
		to.ReasoningDetails = joinDetails(unsealed)
	case from.ReasoningSignature != "": // It goes back in the form above, or is another model's.
	case m.changes.Has(adapt.NoReasoning):
	case m.dialect == openRouter:
		to.Reasoning = from.ReasoningContent
	case m.dialect == local && len(from.ToolCalls) > 0 && from.ReasoningContent != "":
		to.Reasoning, to.ReasoningContent = from.ReasoningContent, &from.ReasoningContent
	}
}

// unsealedDetails returns the reasoning_details that an older release stored as a
// message's signature, unless they hold text that a guard took out of its reasoning.
func unsealedDetails(m *extension.Message) (details []detail) {
	if !seal.IsOpenRouterList(m.ReasoningSignature) || json.Unmarshal([]byte(m.ReasoningSignature), &details) != nil {
		return nil
	}
	for _, d := range details {
		if !strings.Contains(m.ReasoningContent, d.Text+d.Summary) {
			return nil
		}
	}
	return details
}

// signatureOf returns what Gemini wants back with a call. Of the calls in one
// answer, it signs only the first.
func (m messages) signatureOf(call extension.ToolCall, first bool) (extra extraContent) {
	if first && m.changes.Has(adapt.PlaceholderSignatures) {
		extra.Google.Signature = placeholderSignature
	}
	for _, part := range m.signer.Open(call.ThoughtSignature, "") {
		extra.Google.Signature = part.Signature
	}
	return extra
}

// signature returns the seal of the answer, if the server wants anything back.
func (d *decoder) signature() string {
	var parts []seal.Part
	if len(d.details) > 0 {
		parts = append(parts, seal.Part{Type: partDetails, Data: string(joinDetails(d.details))})
	}
	if d.thinkChunk != nil {
		parts = append(parts, *d.thinkChunk)
	}
	return d.signer.Seal(d.reasoning.String(), parts...)
}
