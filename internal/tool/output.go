package tool

import (
	"fmt"
	"strings"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

const (
	endBytes  = 16 << 10                         // shown of each end of a command's output
	heldBytes = endBytes + redact.MaxSecretBytes // what lies past a cut shows whether it splits a secret
)

// ends is a writer that keeps only the start and the end of what it is given.
type ends struct {
	mu         sync.Mutex
	head, tail []byte
	total      int64
}

func (e *ends) Write(data []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.total += int64(len(data))
	room := min(len(data), heldBytes-len(e.head))
	e.head, e.tail = append(e.head, data[:room]...), append(e.tail, data[room:]...)
	if extra := len(e.tail) - heldBytes; extra > 0 {
		e.tail = append(e.tail[:0], e.tail[extra:]...)
	}
	return len(data), nil
}

// String is valid UTF-8, with the keys that the server knows masked.
func (e *ends) String() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	text := redact.Known(strings.ToValidUTF8(string(e.head)+string(e.tail), "\uFFFD"))
	if e.total <= 2*endBytes {
		return text
	}
	head := redact.Head(text, endBytes)
	tail := redact.Tail(text, min(endBytes, len(text)-len(head)))
	return fmt.Sprintf("%s\n[%d bytes cut]\n%s", strings.TrimSuffix(head, "\n"), max(0, e.total-int64(len(head)+len(tail))), tail)
}
