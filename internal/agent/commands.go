package agent

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// Command is something that the user can type at the start of a prompt.
type Command struct {
	Name         string // with its slash
	Description  string
	ArgumentHint string
}

// Commands lists the commands, skills, agents and actions, with those of the project in root.
func (a *Agent) Commands(g *host.Generation, root string) (commands []Command) {
	templates, _ := a.findTemplates(g, root)
	for _, t := range templates {
		if !t.Unlisted {
			commands = append(commands, Command{t.command(), t.Description, t.ArgumentHint})
		}
	}
	for _, status := range g.Plugins() {
		for _, action := range status.Actions {
			commands = append(commands, Command{Name: "/" + status.Plugin.Name + ":" + action.ActionID, Description: action.Label})
		}
	}
	for _, prompt := range a.Servers.Prompts() {
		commands = append(commands, Command{prompt.Command, prompt.Description, prompt.ArgumentHint()})
	}
	return commands
}

// command is a prompt after expansion.
type command struct {
	text   string
	agent  *plugin.Template
	action *extension.UIActionPayload
}

// parse finds an action in "/plugin:name args". [turn.expand] looks at any other text.
func (a *Agent) parse(g *host.Generation, text string) command {
	name, args := splitCommand(text)
	owner, id, qualified := strings.Cut(strings.TrimPrefix(name, "/"), ":")
	if !strings.HasPrefix(name, "/") || !qualified {
		return command{text: text}
	}
	if g.HasAction(owner, id) {
		return command{action: &extension.UIActionPayload{Plugin: owner, ActionID: id, Args: actionArguments(args)}}
	}
	return command{text: text}
}

// expand finds the turn's commands, skills and agents, and puts the one that a prompt names in its place.
func (t *turn) expand(ctx context.Context, c command) (command, error) {
	var warnings []string
	t.templates, warnings = t.findTemplates(t.gen, t.root)
	t.warnOnce("Skills and commands", warnings)
	name, args := splitCommand(c.text)
	matches := named(t.templates, name)
	if len(matches) == 0 {
		return t.expandServerPrompt(ctx, c)
	}
	if len(matches) > 1 {
		return c, ambiguous(name, matches)
	}
	found, err := t.load(ctx, matches[0])
	if err != nil {
		return c, err
	}
	c.text = found.Expand(args)
	if found.Subagent {
		c.text, c.agent = cmp.Or(c.text, "Carry out your instructions."), &found.Template
	}
	return c, nil
}

// named returns the templates that a typed word may stand for. An agent needs no "agent:",
// and what a Claude Code package has needs no "plugin:".
func named(all []template, word string) (matches []template) {
	for _, is := range []func(template) bool{
		func(t template) bool { return t.command() == word },
		func(t template) bool { return "/"+display.Join(":", t.Owner, t.Name) == word },
		func(t template) bool { return t.Claude && t.Kind != plugin.KindAgent && "/"+t.Name == word },
	} {
		for _, t := range all {
			if is(t) {
				matches = append(matches, t)
			}
		}
		if matches != nil {
			break
		}
	}
	return matches
}

func ambiguous(word string, matches []template) error {
	commands := make([]string, len(matches))
	for i, t := range matches {
		commands[i] = t.command()
	}
	return fmt.Errorf("%s has more than one meaning; type %s", word, strings.Join(commands, " or "))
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
