package anthropic

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/go-json-experiment/json"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// A seal travels as a message's ReasoningSignature, and says how to cut the
// message back into the blocks that the model sent. It holds none of their text,
// so what a guard removes from the message can't reach the model through it.
type seal struct {
	Signer string `json:"signer"`
	Digest string `json:"digest"` // of the reasoning
	Parts  []part `json:"parts"`
}

type part struct {
	Type      string `json:"type"`
	Length    int    `json:"length,omitzero"` // bytes of text or thinking
	Signature string `json:"signature,omitzero"`
	Data      string `json:"data,omitzero"`
}

func digest(reasoning string) string {
	sum := sha256.Sum256([]byte(reasoning))
	return hex.EncodeToString(sum[:])
}

// restore returns a message's blocks in their first order, or nil if its
// reasoning comes from another model or was changed.
func restore(m *extension.Message, signer string) (blocks []block) {
	var s seal
	if json.Unmarshal([]byte(m.ReasoningSignature), &s) != nil || s.Signer != signer || s.Digest != digest(m.ReasoningContent) {
		return nil
	}
	reasoning, content, uses := m.ReasoningContent, m.Content, toolUses(m.ToolCalls)
	written := 0
	for _, p := range s.Parts {
		if p.Type == "text" {
			written += p.Length
		}
	}
	for _, p := range s.Parts {
		switch {
		case p.Type == "thinking":
			thinking := take(&reasoning, p.Length)
			blocks = append(blocks, block{Type: p.Type, Thinking: &thinking, Signature: p.Signature})
		case p.Type == "redacted_thinking":
			blocks = append(blocks, block{Type: p.Type, Data: p.Data})
		case p.Type == "text" && written == len(m.Content):
			blocks = append(blocks, text(take(&content, p.Length))...)
		case p.Type == "text": // a sidecar replaced it, so the old cuts mean nothing
			blocks = append(blocks, text(take(&content, len(content)))...)
		case p.Type == "tool_use" && len(uses) > 0:
			blocks, uses = append(blocks, uses[0]), uses[1:]
		}
	}
	return append(append(blocks, text(content)...), uses...)
}

func take(from *string, n int) (head string) {
	n = min(max(n, 0), len(*from))
	head, *from = (*from)[:n], (*from)[n:]
	return head
}
