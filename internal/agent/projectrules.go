package agent

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const maxRulesBytes = 128 << 10

// loadRules returns the text of a folder's rules file, or "".
func (t *turn) loadRules(ctx context.Context, dir string) string {
	if t.Untrusted || dir == "" {
		return ""
	}
	ctx = sources.Via(ctx, extension.ViaRules)
	for _, name := range []string{"AGENTS.md", "REASONIX.md"} {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) && t.Workspace.Document(uri.File(path)) == nil {
			continue
		}
		file, err := t.Workspace.Admit(ctx, uri.File(path), workspace.ByServer)
		if err == nil && file.Len() > maxRulesBytes {
			err = fmt.Errorf("%s is larger than %d KiB", file.Name, maxRulesBytes>>10)
		}
		var excerpt *workspace.Excerpt
		if err == nil {
			excerpt, err = file.Load(ctx, t.gen, extension.PurposeChat, file.All())
		}
		if err == nil {
			return strings.TrimSpace(workspace.LF(excerpt.Shown))
		}
		if ctx.Err() == nil {
			t.user.Warn("The project's rules are left out: " + err.Error())
		}
	}
	return ""
}

func rulesMessage(rules string) extension.Message {
	if rules == "" {
		return userMessage("The project's rules that were given earlier no longer apply.")
	}
	return userMessage("The rules of this project, in place of any given earlier:\n\n" + rules)
}

// addFolderRules gives the model the rules files of the folders that it has
// come to work in, outermost first, unless its messages hold them already.
func (d *dialogue) addFolderRules(ctx context.Context) {
	for _, source := range d.sources.Added() {
		root, name := d.Workspace.RootOf(source.URI)
		if root == "" || root != d.root || !d.worksIn(source) {
			continue
		}
		for end := range len(name) {
			if name[end] == '/' && !slices.Contains(d.checkedFolders, name[:end]) {
				d.checkedFolders = append(d.checkedFolders, name[:end])
				d.addRulesOf(ctx, name[:end])
			}
		}
	}
}

// worksIn reports whether a source was attached, read or changed, rather than only found by a search.
func (d *dialogue) worksIn(source sources.Source) bool {
	if source.Via != extension.ViaTool {
		return source.Via != extension.ViaRules
	}
	return slices.ContainsFunc(d.added, func(m extension.Message) bool {
		return m.ToolCallID == source.CallID && strings.HasSuffix(m.Name, "_file")
	})
}

func (d *dialogue) addRulesOf(ctx context.Context, folder string) {
	rules := d.loadRules(ctx, filepath.Join(d.root, folder))
	message := userMessage("Further rules, for the files under " + display.Unambiguous(folder) + "/:\n\n" + rules)
	if rules != "" && !slices.ContainsFunc(d.messages, func(m extension.Message) bool { return m.Content == message.Content }) {
		d.add(message)
	}
}
