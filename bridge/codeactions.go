package bridge

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/lsp"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// codeActions handles textDocument/codeAction.
type codeActions struct{ session }

type codeActionParams struct {
	TextDocument documentID      `json:"textDocument"`
	Range        workspace.Range `json:"range"`
	Context      jsonx.Table[struct {
		Diagnostics jsonx.Table[[]diagnostic] `json:"diagnostics"`
		Only        []string                  `json:"only"`
		TriggerKind int                       `json:"triggerKind"`
	}] `json:"context"`
}

func (c codeActions) list(p codeActionParams) (job[[]lsp.CodeAction], error) {
	doc := c.app.Workspace.Document(p.TextDocument.URI)
	if doc == nil {
		return ready([]lsp.CodeAction{}), nil
	}
	if c.client.BlockCursor && c.isOneCharacter(doc, p.Range) {
		p.Range.End = p.Range.Start
	}
	c.noteDiagnostics(doc, p.Context.V.Diagnostics.V)
	menu := c.presenter.Menu(doc.URI, p.Context.V.TriggerKind == lsp.CodeActionAutomatic)
	actions := append(c.quickFixes(doc, p.Range), c.selectionActions(doc, p.Range, p.Context.V.Diagnostics.V, menu.Short)...)
	if !menu.Short {
		actions = append(actions, c.completionActions(doc, p.Range)...)
		for _, job := range c.app.Agent.Jobs.Running() {
			menu.Last = append(menu.Last, client.Run("Stop "+job.ID+": "+job.Command, wire.CmdJobs, wire.JobsArgs{Do: wire.JobsStop, JobID: job.ID}))
		}
	}
	actions = slices.Concat(actions, c.pluginActions(doc, p.Range, menu.Short), menu.Last)
	nextEdit := nextEdits(c).actions(doc, p.Range.Start)
	return func(ctx context.Context) ([]lsp.CodeAction, error) {
		list := toCodeActions(slices.Concat(menu.First, nextEdit(ctx), actions), p.Context.V.Only)
		if c.client.SortsActions { // Kinds would put Accept and Allow below the rewrites.
			for i := range list {
				list[i].Kind, list[i].Diagnostics = "", nil
			}
		}
		return list, nil
	}, nil
}

func (c codeActions) isOneCharacter(doc *workspace.Document, r workspace.Range) bool {
	start, end := doc.Offsets(r, c.client.Encoding)
	if end-start > utf8.UTFMax {
		return false
	}
	text := doc.Slice(start, end)
	return text == "\r\n" || utf8.RuneCountInString(text) == 1
}

func (c codeActions) completionActions(doc *workspace.Document, at workspace.Range) []client.Action {
	if c.client.InlineCompletion || c.app.Workspace.IsPrivate(doc.URI) || c.app.Completions.Status().Trigger != config.TriggerManual {
		return nil
	}
	return []client.Action{client.Run("Complete here", wire.CmdComplete, wire.CompleteArgs{URI: doc.URI, Position: wire.Position(at.Start)})}
}

// pluginActions lists the cards' buttons, then the declared actions that have no button.
func (c codeActions) pluginActions(doc *workspace.Document, at workspace.Range, buttonsOnly bool) (actions []client.Action) {
	var args map[string]string
	if !c.app.Workspace.IsPrivate(doc.URI) {
		args = map[string]string{
			"uri": string(doc.URI), "startLine": strconv.Itoa(int(at.Start.Line)), "endLine": strconv.Itoa(int(at.End.Line)),
		}
	}
	surfaces := c.app.Surfaces.List()
	for _, plugin := range c.app.Host.Current().Plugins() {
		name, labels := plugin.Plugin.Name, map[string][]string{}
		var order []string
		offer := func(a extension.UIActionDecl) {
			known := labels[a.ActionID]
			if len(known) == 0 {
				order = append(order, a.ActionID)
			}
			if len(known) == 0 || a.Label != "" && !slices.Contains(known, a.Label) {
				labels[a.ActionID] = append(known, cmp.Or(a.Label, a.ActionID))
			}
		}
		var panels []client.Action
		for _, card := range surfaces {
			if card.Plugin == name && card.Card != nil {
				for _, button := range card.Card.Actions {
					offer(button)
				}
				panels = append(panels, client.Run(name+": Open the panel "+card.CardTitle(), wire.CmdPanel, wire.PanelArgs{Plugin: name, SurfaceID: card.ID}))
			}
		}
		for _, declared := range plugin.Actions {
			if !buttonsOnly {
				offer(declared)
			}
		}
		for _, id := range order {
			actions = append(actions, client.Run(name+": "+strings.Join(labels[id], " / "), wire.CmdAction,
				wire.ActionArgs{Plugin: name, ActionID: id, Args: args}))
		}
		if !buttonsOnly {
			actions = append(actions, panels...)
		}
	}
	return actions
}

// toCodeActions keeps the kinds in only, and numbers titles that would repeat.
func toCodeActions(actions []client.Action, only []string) []lsp.CodeAction {
	list, seen := []lsp.CodeAction{}, map[string]int{}
	for _, a := range actions {
		wanted := func(kind string) bool { return kind == "" || strings.HasPrefix(a.Kind+".", kind+".") }
		if len(only) > 0 && !slices.ContainsFunc(only, wanted) {
			continue
		}
		title := display.Line(a.Title, 2*display.MaxTitle)
		seen[title]++
		if seen[title] > 1 {
			title = fmt.Sprintf("%s (%d)", title, seen[title])
		}
		args, _ := jsonx.Marshal(a.Args)
		command := lsp.Command{Title: title, Command: a.Command, Arguments: []json.RawMessage{args}}
		list = append(list, lsp.CodeAction{Title: title, Kind: a.Kind, Diagnostics: a.Fixes, Command: command})
	}
	return list
}
