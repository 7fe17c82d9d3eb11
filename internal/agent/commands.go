package agent

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// Command is something that the user can type at the start of a prompt.
type Command struct {
	Name         string // with its slash
	Description  string
	ArgumentHint string
}

type template struct {
	plugin.Template
	owner string
}

func (t template) command() string {
	if t.Kind == plugin.KindAgent {
		return "/" + t.owner + ":agent:" + t.Name
	}
	return "/" + t.owner + ":" + t.Name
}

// templates caches what the plugins of the latest generation contribute.
type templates struct {
	mu   sync.Mutex
	gen  uint64
	list []template
}

func (all *templates) of(g *host.Generation) []template {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.gen != g.Number() {
		all.gen, all.list = g.Number(), nil
		for _, status := range g.Plugins() {
			if p := status.Plugin; !p.Disabled && p.Err == nil {
				found, _ := p.Templates() // "plugin show" has the warnings.
				for _, t := range found {
					all.list = append(all.list, template{t, p.Name})
				}
			}
		}
	}
	return all.list
}

// Commands lists the plugins' prompts, commands, skills, agents and actions.
func (a *Agent) Commands(g *host.Generation) (commands []Command) {
	for _, t := range a.templates.of(g) {
		commands = append(commands, Command{t.command(), t.Description, t.ArgumentHint})
	}
	for _, status := range g.Plugins() {
		for _, action := range status.Actions {
			commands = append(commands, Command{Name: "/" + status.Plugin.Name + ":" + action.ActionID, Description: action.Label})
		}
	}
	return commands
}

// command is a prompt after expansion.
type command struct {
	text   string
	agent  *plugin.Template
	action *extension.UIActionPayload
}

// parse expands "/plugin:name args". Any other text is an ordinary prompt.
func (a *Agent) parse(g *host.Generation, text string) command {
	name, args := splitCommand(text)
	owner, id, qualified := strings.Cut(strings.TrimPrefix(name, "/"), ":")
	if !strings.HasPrefix(name, "/") || !qualified {
		return command{text: text}
	}
	if g.HasAction(owner, id) {
		return command{action: &extension.UIActionPayload{Plugin: owner, ActionID: id, Args: actionArguments(args)}}
	}
	var match *template
	for _, t := range a.templates.of(g) {
		if t.command() == name {
			match = &t
			break
		}
		if t.owner == owner && t.Name == id { // an agent, without its "agent:"
			match = &t
		}
	}
	switch {
	case match == nil:
		return command{text: text}
	case match.Subagent:
		return command{text: cmp.Or(match.Expand(args), "Carry out your instructions."), agent: &match.Template}
	}
	return command{text: match.Expand(args)}
}

// splitCommand returns the first word of a prompt, and the rest.
func splitCommand(text string) (name, args string) {
	name = strings.TrimSpace(text)
	if at := strings.IndexFunc(name, unicode.IsSpace); at >= 0 {
		name, args = name[:at], strings.TrimSpace(name[at:])
	}
	return name, args
}

// actionArguments reads words of the form k=v, and numbers the others.
func actionArguments(words string) map[string]string {
	args, position := map[string]string{}, 0
	for word := range strings.FieldsSeq(words) {
		if key, value, named := strings.Cut(word, "="); named && key != "" {
			args[key] = value
		} else {
			position++
			args["arg"+strconv.Itoa(position)] = word
		}
	}
	return args
}

// act runs an action. Neither it nor its message becomes part of the conversation.
func (a *Agent) act(ctx context.Context, action extension.UIActionPayload, user User) (*Answer, error) {
	result, err := a.RunAction(ctx, action)
	if err != nil {
		return nil, err
	}
	if !result.Accepted {
		return nil, fmt.Errorf("%s: %s", action.Plugin, cmp.Or(result.Message, "the action was not accepted"))
	}
	user.Show(ui.Event{Kind: ui.EventNotice, Text: action.Plugin + ": " + cmp.Or(result.Message, "done")})
	return &Answer{Text: result.Message}, nil
}
