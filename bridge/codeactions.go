package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// action is a code action. Each runs a command, so that listing or resolving
// one never does any work. None has a source.* kind: editors run those on save.
type action struct {
	title   string
	kind    protocol.CodeActionKind
	command string
	args    any
}

type codeActionParams struct {
	TextDocument documentID      `json:"textDocument"`
	Range        workspace.Range `json:"range"`
	Context      table[struct {
		Diagnostics table[[]diagnostic]            `json:"diagnostics"`
		Only        []string                       `json:"only"`
		TriggerKind protocol.CodeActionTriggerKind `json:"triggerKind"`
	}] `json:"context"`
}

func (s *server) codeActions(p codeActionParams) (job, error) {
	doc := s.app.Workspace.Document(p.TextDocument.URI)
	if doc == nil {
		return ready([]protocol.CodeAction{}), nil
	}
	s.trail.visit(doc.URI)
	if s.client.helix && s.isBlockCursor(doc, p.Range) {
		p.Range.End = p.Range.Start
	}
	// A rich client asks at every move of the cursor, and lights a bulb for any answer.
	sparing := s.client.rich && p.Context.V.TriggerKind == protocol.CodeActionTriggerKindAutomatic
	var actions, offers []action
	if !sparing {
		actions, offers = s.questionActions(doc.URI)
		actions = append(actions, s.proposalActions(doc.URI)...)
	}
	if s.chats.at(doc.URI) != nil {
		actions = append(actions, s.chatActions(doc.URI)...)
	}
	actions = append(actions, s.selectionActions(doc, p.Range, p.Context.V.Diagnostics.V, sparing)...)
	if !sparing {
		actions = append(actions, s.completionActions(doc, p.Range)...)
	}
	actions = append(actions, s.pluginActions(doc, p.Range, sparing)...)
	if !s.client.rich && s.chats.at(doc.URI) == nil {
		actions = append(actions, s.chatActions(doc.URI)...)
	}
	list := toCodeActions(append(actions, offers...), p.Context.V.Only)
	if s.client.helix { // It sorts by kind, which would put Accept and Allow below the rewrites.
		for i := range list {
			list[i].Kind = nil
		}
	}
	return ready(list), nil
}

// pluginActions lists the cards' buttons, then the declared actions that have no button.
func (s *server) pluginActions(doc *workspace.Document, at workspace.Range, buttonsOnly bool) (actions []action) {
	var place map[string]string
	if !s.app.Workspace.IsPrivate(doc.URI) {
		place = map[string]string{
			"uri": string(doc.URI), "startLine": strconv.Itoa(int(at.Start.Line)), "endLine": strconv.Itoa(int(at.End.Line)),
		}
	}
	surfaces := s.surfaces.list()
	for _, plugin := range s.app.Host.Current().Plugins() {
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
		var panels []action
		for _, card := range surfaces {
			if card.Plugin == name && card.Card != nil {
				for _, button := range card.Card.Actions {
					offer(button)
				}
				panels = append(panels, action{title: name + ": Open the panel " + card.title(), command: cmdPanel, args: card.key()})
			}
		}
		for _, declared := range plugin.Actions {
			if !buttonsOnly {
				offer(declared)
			}
		}
		for _, id := range order {
			actions = append(actions, action{title: name + ": " + strings.Join(labels[id], " / "), command: cmdAction,
				args: actionRequest{Plugin: name, ActionID: id, Args: place}})
		}
		if !buttonsOnly {
			actions = append(actions, panels...)
		}
	}
	return actions
}

// toCodeActions keeps the kinds in only, and numbers titles that would repeat.
func toCodeActions(actions []action, only []string) []protocol.CodeAction {
	list, seen := []protocol.CodeAction{}, map[string]int{}
	for _, a := range actions {
		wanted := func(kind string) bool { return kind == "" || strings.HasPrefix(string(a.kind)+".", kind+".") }
		if len(only) > 0 && !slices.ContainsFunc(only, wanted) {
			continue
		}
		title := display.Line(a.title, 2*maxTitleLen)
		if seen[title]++; seen[title] > 1 {
			title = fmt.Sprintf("%s (%d)", title, seen[title])
		}
		args, _ := jsonx.Marshal(a.args)
		item := protocol.CodeAction{Title: title, Command: protocol.Command{Title: title, Command: a.command, Arguments: []protocol.LSPAny{args}}}
		if a.kind != "" {
			item.Kind = &a.kind
		}
		list = append(list, item)
	}
	return list
}
