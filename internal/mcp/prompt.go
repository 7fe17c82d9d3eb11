package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// Prompt is a server's prompt, which the user types as a command.
type Prompt struct {
	Command     string // with its slash
	Description string

	server    *server
	name      string // the server's own
	arguments []*sdk.PromptArgument
}

// newPrompt returns nil for one that has no name of its own.
func newPrompt(s *server, listed *sdk.Prompt, names namer) *Prompt {
	if listed.Name == "" || len(listed.Name) > maxOwnName {
		return nil
	}
	name := names.name(listed.Name)
	if name == "" {
		return nil
	}
	return &Prompt{Command: "/" + name, Description: display.Line(listed.Description, maxKeptLine), server: s, name: listed.Name, arguments: listed.Arguments}
}

// ArgumentHint names the arguments in order, the optional ones in square brackets.
func (p *Prompt) ArgumentHint() string {
	var names []string
	for _, argument := range p.arguments {
		if argument.Required {
			names = append(names, argument.Name)
		} else {
			names = append(names, "["+argument.Name+"]")
		}
	}
	return strings.Join(names, " ")
}

// Prompts lists those of the servers that have started, each once.
func (s *Service) Prompts() (prompts []*Prompt) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var listed []string
	for _, server := range s.servers {
		if !server.retired && !slices.Contains(listed, server.Name) {
			listed, prompts = append(listed, server.Name), append(prompts, server.current().prompts...)
		}
	}
	return prompts
}

// Prompt returns the prompt that is typed as command, or nil.
func (set *Set) Prompt(command string) *Prompt {
	for _, c := range set.catalogs {
		if i := slices.IndexFunc(c.prompts, func(p *Prompt) bool { return p.Command == command }); i >= 0 {
			return c.prompts[i]
		}
	}
	return nil
}

// Expand asks the server for the prompt's text. typed is what follows the command.
func (p *Prompt) Expand(ctx context.Context, typed string) (string, error) {
	values, rest, err := p.fill(typed)
	if err != nil {
		return "", err
	}
	result, err := use(ctx, p.server, p.name, func(ctx context.Context, l *link) (*sdk.GetPromptResult, error) {
		result, err := l.session.GetPrompt(ctx, &sdk.GetPromptParams{Name: p.name, Arguments: values})
		if err == nil && result.NeedsInput() {
			return nil, needsInput(l, result.InputRequests)
		}
		return result, err
	})
	if err != nil {
		return "", err
	}
	if len(result.Messages) > maxItems {
		return "", fmt.Errorf("the MCP server gave more than the limit of %d messages for %s", maxItems, p.Command)
	}
	var parts []string
	for _, m := range result.Messages {
		if m.Role == "assistant" {
			parts = append(parts, "Assistant: "+textOf(m.Content))
		} else {
			parts = append(parts, textOf(m.Content))
		}
	}
	if display.Join("", parts...) == "" {
		return "", fmt.Errorf("the MCP server gave no text for %s", p.Command)
	}
	return redact.Known(strings.ToValidUTF8(display.Join("\n\n", append(parts, rest)...), "\uFFFD")), nil
}

// word matches one argument: an optional name and =, and a value that quotes may group.
var word = lazy.Regexp(`(?:([\w.-]+)=)?(?:"([^"]*)"|'([^']*)'|(\S+))`)

// fill gives NAME=value to that argument, and other words to the remaining arguments
// in order. The last of those takes all that is left. With none, that is rest.
func (p *Prompt) fill(typed string) (values map[string]string, rest string, err error) {
	values = map[string]string{}
	var unnamed [][]string
	typed = word().ReplaceAllStringFunc(typed, func(text string) string {
		match := word().FindStringSubmatch(text)
		if match[1] != "" && slices.ContainsFunc(p.arguments, func(a *sdk.PromptArgument) bool { return a.Name == match[1] }) {
			values[match[1]] = match[2] + match[3] + match[4]
			return ""
		}
		unnamed = append(unnamed, match)
		return text
	})
	open := slices.DeleteFunc(slices.Clone(p.arguments), func(a *sdk.PromptArgument) bool { _, given := values[a.Name]; return given })
	rest = strings.TrimSpace(typed)
	for i, argument := range open {
		switch {
		case i >= len(unnamed) && argument.Required:
			return nil, "", fmt.Errorf("%s needs the argument %.80q; it takes: %s", p.Command, argument.Name, display.Line(p.ArgumentHint(), maxKeptLine))
		case i >= len(unnamed):
		case i == len(open)-1 && len(unnamed) > len(open):
			values[argument.Name], rest = rest, ""
		default:
			match := unnamed[i]
			values[argument.Name], rest = match[2]+match[3]+match[4], strings.TrimSpace(strings.TrimPrefix(rest, match[0]))
			if match[1] != "" { // It only looks like a name.
				values[argument.Name] = match[0]
			}
		}
	}
	return values, rest, nil
}
