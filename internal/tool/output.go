package tool

import (
	"fmt"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

const (
	endBytes  = 16 << 10                         // shown of each end of a command's output
	heldBytes = endBytes + redact.MaxSecretBytes // what lies past a cut shows whether it splits a secret
)

// ends keeps only the start and the end of the text that it is given.
type ends struct {
	head, tail []byte
	total      int64
}

func (e *ends) add(text string) {
	e.total += int64(len(text))
	room := min(len(text), heldBytes-len(e.head))
	e.head, e.tail = append(e.head, text[:room]...), append(e.tail, text[room:]...)
	if len(e.tail) > 2*heldBytes {
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-heldBytes:]...)
	}
}

// String is valid UTF-8, with the keys that the server knows masked.
func (e *ends) String() string {
	text := redact.Known(strings.ToValidUTF8(string(e.head)+string(e.tail), "\uFFFD"))
	if e.total <= 2*endBytes {
		return text
	}
	head := redact.Head(text, endBytes)
	tail := redact.Tail(text, min(endBytes, len(text)-len(head)))
	return fmt.Sprintf("%s\n[%d bytes cut]\n%s", strings.TrimSuffix(head, "\n"), max(0, e.total-int64(len(head)+len(tail))), tail)
}
