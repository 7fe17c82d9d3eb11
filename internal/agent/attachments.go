package agent

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	maxAttached    = 8 << 20 // bytes, of all of a prompt's files
	attachmentLead = "\n\nFile "
)

var errNoRoom = fmt.Errorf("a prompt's files may have %d MiB in all", maxAttached>>20)

// subject is the document that the turn is about, if any. It holds for later
// turns too, so that a router keeps the history with the model that it chose.
func (t *turn) subject() uri.URI {
	return cmp.Or(t.steeredTo, subjectOf(t.prompt), t.conv.subject)
}

func subjectOf(p Prompt) uri.URI {
	for _, at := range p.Attachments {
		if !at.Pasted {
			return at.URI
		}
	}
	return ""
}

// chooseRoot picks the folder of what is attached, else the conversation's own,
// else the one that the user is working in.
func (t *turn) chooseRoot() string {
	roots := t.Workspace.Roots()
	if root, _ := t.Workspace.RootOf(t.subject()); root != "" {
		return root
	}
	if slices.Contains(roots, t.conv.root) {
		return t.conv.root
	}
	if root, _ := t.Workspace.RootOf(t.prompt.Near); root != "" || len(roots) == 0 {
		return root
	}
	if len(roots) > 1 {
		for _, doc := range t.Workspace.Recent() {
			if root, _ := t.Workspace.RootOf(doc.URI); root != "" {
				return root
			}
		}
	}
	return roots[0]
}

// attachments returns the text that follows the prompt. An attached file that
// is withheld refuses the turn; one that is only mentioned is left out.
func (t *turn) attachments(ctx context.Context, p Prompt) (string, error) {
	var blocks []string
	var whole []uri.URI
	room := maxAttached
	for _, at := range p.Attachments {
		if at.Pasted { // It is no file, and may be any command's output.
			sources.NoteUnknown(ctx)
		}
		block, err := t.attach(sources.Via(ctx, extension.ViaAttachment), at, workspace.ByUser, room)
		if err != nil {
			return "", err
		}
		blocks, room = append(blocks, block), room-len(block)
		if at.Range == nil || at.Range.Empty() {
			whole = append(whole, at.URI)
		}
	}
	mentioned, err := t.mentioned(sources.Via(ctx, extension.ViaMention), p.Text, whole, room)
	for i, at := range p.Attachments {
		if at.Pasted { // Only now are all the prompt's files known.
			blocks[i] = t.quote(blocks[i])
		}
	}
	return strings.Join(blocks, "") + mentioned, err
}

// attach returns the block for one file or folder, whose text may take room bytes.
func (t *turn) attach(ctx context.Context, at Attachment, origin workspace.Origin, room int) (string, error) {
	if info, err := os.Stat(workspace.PathOf(at.URI)); err == nil && info.IsDir() {
		return t.attachFolder(ctx, at.URI, room)
	}
	file, err := t.Workspace.AdmitAs(ctx, at.URI, at.Snapshot, origin)
	if err != nil {
		return "", err
	}
	if file.OutOfSync {
		t.user.Warn("A change to " + file.Name + " did not reach the server, so the model may see older text; close and reopen it")
	}
	span, title := file.All(), display.Line(file.Name, 1024)
	if at.Range != nil {
		if start, end := file.Offsets(*at.Range, t.Workspace.Encoding); start < end {
			span = file.Span(start, end)
			title += fmt.Sprintf(", lines %d-%d", span.First+1, span.End)
		} else if !at.Range.Empty() && file.Len() > 0 {
			return "", fmt.Errorf("the range selects nothing of %s", file.Name)
		}
	}
	excerpt, err := file.Load(ctx, t.gen, extension.PurposeChat, span)
	if err != nil {
		return "", err
	}
	if len(excerpt.Shown) > room {
		return "", fmt.Errorf("%s does not fit: %w", file.Name, errNoRoom)
	}
	t.seen.Read(excerpt)
	t.quoters = append(t.quoters, excerpt.Nearby())
	return attachmentLead + title + ":\n" + display.Fenced(file.LanguageID, excerpt.Shown), nil
}

// quote takes out of a prompt what the guards hide in its files: it may hold a pasted error.
func (t *turn) quote(prompt string) string { return redact.Known(t.quoters.Quote(prompt)) }

// withoutFiles returns the prompt's part of the message that guards made of a prompt and
// its files. The prompt may hold the words that begin a file too. In doubt, less is kept.
func withoutFiles(message, prompt, files string) string {
	parts := strings.Split(message, attachmentLead)
	own := min(strings.Count(prompt, attachmentLead)+1, len(parts)-strings.Count(files, attachmentLead))
	return strings.Join(parts[:max(own, 1)], attachmentLead)
}

// userChanges shows the model how the user has changed the files that it wrote.
// They count as shown only once the turn is stored.
func (t *turn) userChanges(ctx context.Context) string {
	var note strings.Builder
	for _, u := range slices.Sorted(maps.Keys(t.seen.Written)) {
		file, err := t.Workspace.Admit(ctx, u, workspace.ByServer)
		if err != nil || file.Root != t.root {
			continue
		}
		if lines := tool.ChangedLines(ctx, t.gen, t.seen, t.seen.Written[u], file, extension.PurposeChat); lines != "" {
			fmt.Fprintf(&note, "%s%s, which the user has changed since your last edit, now has:\n%s", attachmentLead, display.Line(file.Name, 1024), lines)
		}
		t.seen.Written[u] = file.Detached()
	}
	return note.String()
}
