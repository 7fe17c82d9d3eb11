package tool

import (
	"bytes"
	"fmt"
	"strings"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// endBytes is how much is kept of each end of a command's output.
const endBytes = 16 << 10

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
	room := min(len(data), endBytes-len(e.head))
	e.head, e.tail = append(e.head, data[:room]...), append(e.tail, data[room:]...)
	if extra := len(e.tail) - endBytes; extra > 0 {
		e.tail = append(e.tail[:0], e.tail[extra:]...)
	}
	return len(data), nil
}

// String is valid UTF-8, with the keys that the server knows masked.
func (e *ends) String() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	head, tail, gap := e.head, e.tail, ""
	if e.total > 2*endBytes {
		// Cut between words where there are any: no guard knows half a secret.
		if i := bytes.LastIndexAny(head, " \t\r\n"); i >= 0 {
			head = head[:i]
		}
		tail = tail[bytes.IndexAny(tail, " \t\r\n")+1:]
		gap = fmt.Sprintf("\n[%d bytes cut]\n", e.total-int64(len(head)+len(tail)))
	}
	return redact.Known(strings.ToValidUTF8(string(head)+gap+string(tail), "\uFFFD"))
}
