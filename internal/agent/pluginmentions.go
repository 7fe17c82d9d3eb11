package agent

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// findPluginMention reads a name as "scheme:id", where a plugin has declared that scheme.
func (t *turn) findPluginMention(name string) (mention, bool) {
	before, id, _ := strings.Cut(name, ":")
	scheme, declared := t.gen.Scheme(before)
	return mention{scheme: scheme, id: id}, declared && id != ""
}

// loadPluginMention returns the block for "@scheme:id". Its text passes the
// loader as that of the file which the plugin names, or under the mention's own name.
func (t *turn) loadPluginMention(ctx context.Context, m mention, room int) (string, error) {
	name := display.Line("@"+m.scheme.Name+":"+m.id, 1024)
	leftOut := func(err error) (string, error) { return "", fmt.Errorf("%s is left out: %w", name, err) }
	resolved, err := t.gen.ResolveMention(ctx, m.scheme, m.id)
	if err != nil {
		return leftOut(err)
	}
	u, err := uri.ParseStrict(cmp.Or(resolved.URI, m.scheme.Name+":"+url.PathEscape(m.id)))
	if err != nil {
		return leftOut(fmt.Errorf("plugin %s gave %.200q as its uri, which is none", m.scheme.Plugin, resolved.URI))
	}
	loading := ctx
	if resolved.URI == "" {
		loading = sources.Ignore(ctx)
	}
	file, err := t.Workspace.AdmitAs(ctx, u, &workspace.Document{URI: u, LanguageID: "plaintext", Text: workspace.NewText(resolved.Text)}, workspace.ByUser)
	if err != nil {
		return leftOut(err)
	}
	excerpt, err := file.Load(loading, t.gen, extension.PurposeChat, file.All())
	if err == nil && len(excerpt.Shown) > room {
		err = errNoRoom
	}
	if err != nil {
		return leftOut(err)
	}
	if resolved.URI == "" {
		sources.NoteUnknown(ctx)
	}
	t.quoters = append(t.quoters, excerpt.Nearby())
	return attachmentLead + name + ", from the plugin " + m.scheme.Plugin + ":\n" + display.Fenced("text", cmp.Or(excerpt.Shown, "[none]")), nil
}
