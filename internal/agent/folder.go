package agent

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// maxFolderBytes is how much of the files' text comes with a folder.
const maxFolderBytes = 64 << 10

// attachFolder returns the names of a folder's files, as a search finds them,
// and then the text of as many as fit.
func (t *turn) attachFolder(ctx context.Context, folder uri.URI, room int) (string, error) {
	env := t.readEnv()
	names, listing, err := env.Folder(ctx, workspace.PathOf(folder))
	if err != nil {
		return "", err
	}
	_, title := t.Workspace.RootOf(folder)
	var text strings.Builder
	fmt.Fprintf(&text, "%slist of %s/:\n%s", attachmentLead, display.Line(title, 1024), display.Fenced("text", listing))
	if text.Len() > room {
		return "", fmt.Errorf("%s is left out: %w", title, errNoRoom)
	}
	room = min(room, text.Len()+maxFolderBytes)
	for _, name := range names {
		u, _ := env.Resolve(name)
		file, err := t.Workspace.Admit(ctx, u, workspace.ByServer)
		if err == nil && file.Len() <= room-text.Len() {
			block, _ := t.attach(ctx, Attachment{URI: u, Snapshot: file.Document}, workspace.ByServer, room-text.Len())
			text.WriteString(block)
		}
	}
	return text.String(), ctx.Err()
}
