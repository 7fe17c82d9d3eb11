package app

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/agent"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

const (
	maxSuggestions = 100
	maxMentionID   = 512 // bytes
)

// Suggest completes a word of a prompt that starts with / or @. near picks the workspace folder.
func (ch *Chat) Suggest(ctx context.Context, word string, near uri.URI) (items []ui.Suggestion) {
	if part, ok := strings.CutPrefix(word, "@"); ok {
		return ch.suggestMentions(ctx, part, cmp.Or(near, ch.app.Workspace.Nearby()))
	}
	if part, ok := strings.CutPrefix(strings.ToLower(word), "/"); ok {
		for _, c := range ch.app.Agent.Commands(ch.app.Host.Current(), ch.rootNear(cmp.Or(near, ch.app.Workspace.Nearby()))) {
			if strings.Contains(strings.ToLower(c.Name), part) && len(items) < maxSuggestions {
				detail := display.Line(display.Join(": ", c.ArgumentHint, c.Description), 2*display.MaxTitle)
				items = append(items, ui.Suggestion{Label: c.Name, InsertText: c.Name + " ", Detail: detail})
			}
		}
	}
	return items
}

// suggestMentions lists the files and folders whose path holds part, and the other mentions that start with it.
func (ch *Chat) suggestMentions(ctx context.Context, part string, near uri.URI) []ui.Suggestion {
	plugins := ch.app.Host.Current()
	name, query, named := strings.Cut(strings.TrimPrefix(part, `"`), ":")
	if scheme, declared := plugins.Scheme(name); declared && named {
		items, _ := plugins.SuggestMentions(ctx, scheme, query) // The host reports a failure.
		return pluginSuggestions(scheme, items)
	}
	var others []ui.Suggestion
	offer := func(name, detail string) {
		if strings.HasPrefix(name, strings.ToLower(part)) {
			others = append(others, ui.Suggestion{Label: "@" + name, InsertText: "@" + name + " ", Detail: detail})
		}
	}
	if !ch.app.session.Untrusted {
		offer(agent.MentionDiff, "The uncommitted changes")
	}
	offer(agent.MentionDiagnostics, "The problems that the editor reports")
	for _, scheme := range plugins.Schemes() {
		if strings.HasPrefix(scheme.Name, strings.ToLower(part)) && len(others) < maxSuggestions/2 {
			others = append(others, ui.Suggestion{Label: "@" + scheme.Name + ":", InsertText: "@" + scheme.Name + ":", Detail: "From the plugin " + scheme.Plugin})
		}
	}
	paths := ch.suggestPaths(ctx, part, near, maxSuggestions-len(others))
	others = slices.DeleteFunc(others, func(other ui.Suggestion) bool { // A file or folder of that name wins.
		return slices.ContainsFunc(paths, func(path ui.Suggestion) bool { return strings.TrimSuffix(path.Label, "/") == other.Label })
	})
	if len(others) == 1 && strings.EqualFold(others[0].Label, "@"+part) {
		return append(others, paths...)
	}
	return append(paths, others...)
}

// pluginSuggestions leaves out the ids that a prompt can't hold.
func pluginSuggestions(scheme host.Scheme, items []extension.MentionItem) (list []ui.Suggestion) {
	for _, item := range items {
		if item.ID == "" || len(item.ID) > maxMentionID || !display.Printable(item.ID) || strings.Contains(item.ID, `"`) || len(list) == maxSuggestions {
			continue
		}
		name := scheme.Name + ":" + item.ID
		mention := "@" + name
		if strings.Contains(name, " ") || strings.TrimRight(name, agent.MentionEndings) != name {
			mention = `@"` + name + `"`
		}
		list = append(list, ui.Suggestion{Label: "@" + name, InsertText: mention + " ", Detail: display.Line(redact.Text(item.Detail), 2*display.MaxTitle)})
	}
	return list
}

// rootNear returns the workspace folder of a file, or else the first one.
func (ch *Chat) rootNear(near uri.URI) string {
	nearest, _ := ch.app.Workspace.RootOf(near)
	return cmp.Or(append([]string{nearest}, ch.app.Workspace.Roots()...)...)
}

func (ch *Chat) suggestPaths(ctx context.Context, part string, near uri.URI, most int) (items []ui.Suggestion) {
	root := ch.rootNear(near)
	if root == "" {
		return nil
	}
	env := tool.Env{Workspace: ch.app.Workspace, Root: root}
	for _, name := range env.FindPaths(ctx, strings.TrimPrefix(strings.Trim(part, `"`), "./"), most) {
		mention := "@" + name
		if strings.ContainsFunc(name, unicode.IsSpace) {
			mention = `@"` + name + `"`
		}
		items = append(items, ui.Suggestion{Label: "@" + name, InsertText: mention + " "})
	}
	return items
}
