package plain

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/plain/chatfile"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// showPage writes a view that is only for reading, and brings it up.
func (s *Standard) showPage(ctx context.Context, name, text string) (uri.URI, error) {
	u, err := s.views.write(name, text)
	if err != nil {
		return "", err
	}
	// Not every editor rereads a file that it has open.
	if doc := s.App.Workspace.Document(u); doc != nil {
		fresh, err := workspace.ReadDisk(u)
		switch {
		case err != nil || doc.String() == fresh.String():
		case s.Client.EditsStickToPages:
			return s.showPage(ctx, name+"-"+s.Client.NewID(""), text)
		default:
			_ = s.Client.Apply(ctx, "Refresh", doc, []workspace.Change{{Old: doc.String(), New: fresh.String()}}, false)
		}
	}
	s.Client.Reveal(ctx, u)
	return u, nil
}

// ShowStatus shows the status as a page.
func (s *Standard) ShowStatus(ctx context.Context, now ui.Status) error {
	row := func(parts ...string) string { return "- " + display.Inline(display.Join(": ", parts...)) + "\n" }
	text := "# reasonix-ls " + now.Version + "\n\n" + row("Model", cmp.Or(now.Model, "none"), display.Join(". ", now.Unusable, remedyFor(now.Cause))) +
		row("Completion", now.Completion.Trigger, now.Completion.Problem) + row("Config", now.Config, now.Problem) +
		row(chatfile.Cost("This session", now.Usage.Totals)) + row(chatfile.Cost("Today", now.Usage.Today))
	if len(now.Jobs) > 0 {
		text += "\n## Background jobs\n\n"
	}
	for _, job := range now.Jobs {
		text += row(job.ID, job.Command)
	}
	if len(now.Plugins) > 0 {
		text += "\n## Plugins\n\n"
	}
	for _, p := range now.Plugins {
		text += row(p.Name, p.State, p.Error)
		for _, warning := range p.Warnings {
			text += "  " + row(warning)
		}
		for _, h := range p.Hooks {
			text += "  " + row("Hook at "+display.Join(" of ", h.Event, h.Match), h.Command, h.State, h.Error)
			for _, line := range h.Log {
				text += "    " + row("Log", line)
			}
		}
		for _, shown := range now.Surfaces {
			if shown.Status != nil && shown.Plugin == p.Name {
				text += "  " + row(shown.Status.Label, shown.Status.Detail)
			}
		}
	}
	if len(now.MCP) > 0 {
		text += "\n## MCP servers\n\n"
	}
	for _, server := range now.MCP {
		text += row(server.Name+" ("+server.Origin+")", fmt.Sprintf("%s, %d tools", server.State, server.Tools), server.Error)
		for _, warning := range server.Warnings {
			text += "  " + row(warning)
		}
		for _, line := range server.Log {
			text += "  " + row("log", line)
		}
	}
	_, err := s.showPage(ctx, "status", redact.Known(text))
	return err
}

// ShowRequest shows a request to a model as a page.
func (s *Standard) ShowRequest(ctx context.Context, sent inference.Sent) (uri.URI, error) {
	text := fmt.Sprintf("# The last request\n\nSent to %s for %s at %s, after every plugin had seen it.\n",
		display.Inline(sent.Model), sent.Purpose, sent.Time.Format(time.TimeOnly))
	for _, m := range sent.Request.Messages {
		text += "\n## " + display.Inline(display.Join(": ", m.Role, m.Name)) + "\n\n" + display.Fenced("text", m.Content) + "\n"
	}
	whole, err := jsonx.Indent(sent.Request)
	if err != nil {
		return "", err
	}
	return s.showPage(ctx, "last-request", text+"\n## As JSON\n\n"+display.Fenced("json", string(whole))+"\n")
}

// ShowPanel shows a card as a page.
func (s *Standard) ShowPanel(ctx context.Context, card ui.Surface) (uri.URI, error) {
	return s.showPage(ctx, panelName(card), panelPage(card))
}

func panelName(s ui.Surface) string { return viewName("panel", s.Plugin+" "+s.ID) }

func panelPage(s ui.Surface) string {
	card := s.Card
	parts := []string{"# " + display.Inline(s.CardTitle()), "From the plugin " + display.Inline(s.Plugin) + "."}
	if card.Markdown != "" {
		parts = append(parts, strings.TrimSpace(card.Markdown))
	} else if card.Text != "" {
		parts = append(parts, display.Fenced("text", card.Text))
	}
	var rows, buttons []string
	for _, field := range card.Fields {
		rows = append(rows, "- "+display.Inline(field.Key)+": "+display.Inline(field.Value))
	}
	if card.Progress != nil {
		rows = append(rows, fmt.Sprintf("- Progress: %d%%", client.Percent(*card.Progress)))
	}
	for _, action := range card.Actions {
		buttons = append(buttons, display.Inline(action.Label))
	}
	parts = append(parts, strings.Join(rows, "\n"))
	if len(buttons) > 0 {
		parts = append(parts, "Code actions: "+strings.Join(buttons, ", ")+".")
	}
	return display.Join("\n\n", parts...) + "\n"
}
