package agent

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
)

// loadRules returns the user's rules and then the project's, as one text.
func (t *turn) loadRules(ctx context.Context) string {
	r := t.newRulesReader()
	r.addUsers(ctx)
	if !t.Untrusted && t.root != "" {
		r.addFolder(ctx, t.root)
		r.addRuleFiles(ctx, filepath.Join(t.root, ".claude", "rules"), true)
	}
	t.scopedRules = r.scoped
	return r.text()
}

func rulesMessage(rules string) extension.Message {
	if rules == "" {
		return userMessage("The project's rules that were given earlier no longer apply.")
	}
	return userMessage("The rules of this project, in place of any given earlier:\n\n" + rules)
}

// addFolderRules gives the model the rules files of the folders that it has
// come to work in, outermost first, and the rules for those files, unless its messages hold them already.
func (d *dialogue) addFolderRules(ctx context.Context) {
	for _, source := range d.sources.Added() {
		root, name := d.Workspace.RootOf(source.URI)
		if d.Untrusted || root == "" || root != d.root || !d.worksIn(source) {
			continue
		}
		for end := range len(name) {
			if name[end] == '/' && !slices.Contains(d.checkedRules, name[:end]) {
				d.checkedRules = append(d.checkedRules, name[:end])
				r := d.newRulesReader()
				r.below = true
				r.addFolder(ctx, filepath.Join(d.root, name[:end]))
				d.addRules("under "+display.Unambiguous(name[:end])+"/", r.text())
			}
		}
		for _, rule := range d.scopedRules {
			if rule.covers(name) && !slices.Contains(d.checkedRules, rule.Path) {
				d.checkedRules = append(d.checkedRules, rule.Path)
				r := d.newRulesReader()
				r.add(ctx, rule.Path, rule.ofProject)
				d.addRules("that its paths name", r.text())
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

func (d *dialogue) addRules(where, rules string) {
	message := userMessage("Further rules, for the files " + where + ":\n\n" + rules)
	if rules != "" && !slices.ContainsFunc(d.messages, func(m extension.Message) bool { return m.Content == message.Content }) {
		d.add(message)
	}
}
