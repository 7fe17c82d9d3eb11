package app

import (
	"cmp"
	"context"
	"strings"
	"time"
	"unicode"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

const (
	maxSuggestions = 100
	suggestLimit   = 2 * time.Second
)

// Suggest completes a word of a prompt that starts with / or @. near picks the workspace folder.
func (a *App) Suggest(ctx context.Context, word string, near uri.URI) (items []ui.Suggestion) {
	if part, ok := strings.CutPrefix(word, "@"); ok {
		return a.suggestFiles(ctx, part, cmp.Or(near, a.Workspace.Nearby()))
	}
	if part, ok := strings.CutPrefix(strings.ToLower(word), "/"); ok {
		for _, c := range a.Agent.Commands(a.Host.Current()) {
			if strings.Contains(strings.ToLower(c.Name), part) && len(items) < maxSuggestions {
				detail := display.Line(display.Join(": ", c.ArgumentHint, c.Description), 2*display.MaxTitle)
				items = append(items, ui.Suggestion{Label: c.Name, InsertText: c.Name + " ", Detail: detail})
			}
		}
	}
	return items
}

// suggestFiles lists the files that the model's own search would find, and whose path holds part.
func (a *App) suggestFiles(ctx context.Context, part string, near uri.URI) (items []ui.Suggestion) {
	nearest, _ := a.Workspace.RootOf(near)
	root := cmp.Or(append([]string{nearest}, a.Workspace.Roots()...)...)
	if root == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, suggestLimit)
	defer cancel()
	env := tool.Env{Workspace: a.Workspace, Root: root}
	for _, name := range env.FindFiles(ctx, strings.TrimPrefix(strings.Trim(part, `"`), "./"), maxSuggestions) {
		mention := "@" + name
		if strings.ContainsFunc(name, unicode.IsSpace) {
			mention = `@"` + name + `"`
		}
		items = append(items, ui.Suggestion{Label: "@" + name, InsertText: mention + " "})
	}
	return items
}
