package editor

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/test/kit/await"
)

// Received lists what the server sent with that method, oldest first, keeping
// those whose JSON holds every part. The empty method lists responses.
func (e *Editor) Received(method string, parts ...string) []Message {
	e.mu.Lock()
	defer e.mu.Unlock()
	var found []Message
	for _, m := range e.received {
		if m.Method == method && (len(parts) == 0 || hasAll(m.String(), parts)) {
			found = append(found, m)
		}
	}
	return found
}

// WaitFor returns the first message that [Editor.Received] would list.
func (e *Editor) WaitFor(method string, parts ...string) Message {
	e.t.Helper()
	e.Until(method+" with "+quote(parts), func() bool { return len(e.Received(method, parts...)) > 0 })
	return e.Received(method, parts...)[0]
}

// String is the message as JSON.
func (m Message) String() string {
	var out strings.Builder
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(m) // it was decoded from JSON
	return strings.TrimSpace(out.String())
}

// Types of a [Popup], numbered as in LSP.
const (
	TypeError = iota + 1
	TypeWarning
	TypeInfo
)

// Popup is a window/showMessage.
type Popup struct {
	Type    int
	Message string
}

// Popups lists the messages shown to the user that hold every part.
func (e *Editor) Popups(parts ...string) []Popup {
	var found []Popup
	for _, m := range e.Received("window/showMessage") {
		var p Popup
		if json.Unmarshal(m.Params, &p) == nil && hasAll(p.Message, parts) {
			found = append(found, p)
		}
	}
	return found
}

// WaitPopup returns the first message shown to the user that holds every part.
func (e *Editor) WaitPopup(parts ...string) Popup {
	e.t.Helper()
	e.Until("a popup with "+quote(parts), func() bool { return len(e.Popups(parts...)) > 0 })
	return e.Popups(parts...)[0]
}

// Shown lists the buffers opened by window/showDocument, oldest first.
func (e *Editor) Shown() []*Buffer {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.shown)
}

// WaitShown waits until a buffer that the server asked to show holds every part.
func (e *Editor) WaitShown(parts ...string) *Buffer {
	e.t.Helper()
	var found *Buffer
	e.Until("a shown document with "+quote(parts), func() bool {
		for _, found = range slices.Backward(e.Shown()) {
			if hasAll(found.Text(), parts) {
				return true
			}
		}
		return false
	})
	return found
}

// WaitText waits until the buffer holds every part.
func (b *Buffer) WaitText(parts ...string) {
	b.e.t.Helper()
	b.e.Until(b.URI+" to hold "+quote(parts), func() bool { return hasAll(b.Text(), parts) })
}

// WaitDisk waits until the buffer's file holds every part. The fake editor never
// rereads a file, so the buffer may not.
func (b *Buffer) WaitDisk(parts ...string) {
	b.e.t.Helper()
	file, err := diskPath(b.URI)
	b.e.check(err)
	b.e.Until(file+" to hold "+quote(parts), func() bool {
		text, err := os.ReadFile(file)
		return err == nil && hasAll(string(text), parts)
	})
}

// Log is the server's stderr so far.
func (e *Editor) Log() string { return e.stderr.String() }

// WaitLog waits for one line of the server's stderr that holds every part.
func (e *Editor) WaitLog(parts ...string) {
	e.t.Helper()
	e.Until("a log line with "+quote(parts), func() bool {
		return slices.ContainsFunc(strings.Split(e.Log(), "\n"), func(line string) bool { return hasAll(line, parts) })
	})
}

// Until waits for cond. what completes the phrase "waited in vain for".
func (e *Editor) Until(what string, cond func() bool) {
	e.t.Helper()
	if !await.True(cond) {
		e.fail("waited in vain for %s", what)
	}
}

// Faults lists the server's breaches of rules that hold in every session, such
// as stray output, a second reply or a code action listed twice.
func (e *Editor) Faults() []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.faults)
}

func (e *Editor) fault(format string, args ...any) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.faults = append(e.faults, fmt.Sprintf(format, args...))
}

// Transcript describes the server's latest messages and log lines.
func (e *Editor) Transcript() string {
	const keep = 30
	var lines []string
	e.mu.Lock()
	for _, m := range e.received {
		if m.Method == "" {
			m.ID = nil // so that the replies to a poll collapse into one
		}
		lines = append(lines, fmt.Sprintf("  %.400s", m))
	}
	e.mu.Unlock()
	lines = slices.Compact(lines)
	log := strings.Split(strings.TrimSpace(e.Log()), "\n")
	return fmt.Sprintf("the server sent:\n%s\nand logged:\n  %.8000s",
		strings.Join(lines[max(0, len(lines)-keep):], "\n"), strings.Join(log[max(0, len(log)-keep):], "\n  "))
}

func (e *Editor) fail(format string, args ...any) {
	e.t.Helper()
	e.t.Fatalf("%s\n%s", fmt.Sprintf(format, args...), e.Transcript())
}

func hasAll(text string, parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
}

func quote(parts []string) string { return fmt.Sprintf("%q", parts) }
