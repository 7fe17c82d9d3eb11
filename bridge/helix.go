package bridge

import (
	"sync"
	"time"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// readingTime is how long a message has the right to Helix's one line.
const readingTime = 3 * time.Second

// lastMessage is locked while one is sent, so that a repeat never hides a newer one.
type lastMessage struct {
	sync.Mutex
	params *protocol.ShowMessageParams
	at     time.Time
}

// restoreMessage follows each $/progress, which in Helix overwrites or clears
// the message line. The outcome of a piece of work would never be seen.
func (s *server) restoreMessage() {
	s.lastMessage.Lock()
	defer s.lastMessage.Unlock()
	if s.client.helix && time.Since(s.lastMessage.at) < readingTime {
		s.notify(protocol.MethodWindowShowMessage, s.lastMessage.params)
	}
}

// isBlockCursor reports whether r is one character, which is how Helix sends a bare cursor.
func (s *server) isBlockCursor(doc *workspace.Document, r workspace.Range) bool {
	start, end := doc.Offsets(r, s.app.Workspace.Encoding)
	if end-start > utf8.UTFMax {
		return false
	}
	text := doc.Slice(start, end)
	return text == "\r\n" || utf8.RuneCountInString(text) == 1
}
