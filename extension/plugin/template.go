package plugin

import (
	"strconv"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

// Kind is the list under contributes that a template came from.
type Kind string

// Values of [Template.Kind].
const (
	KindSkill   Kind = "skill"
	KindAgent   Kind = "agent"
	KindPrompt  Kind = "prompt"
	KindCommand Kind = "command"
)

// Template is a skill, agent, prompt or command: a Markdown file that a user or
// a model invokes by name.
type Template struct {
	Kind Kind
	// Name follows "/plugin:", or "/plugin:agent:" for an agent.
	Name         string
	Description  string // one line
	ArgumentHint string // one line
	Path         string // absolute
	// Body is the text after the front matter. A skill's also has its references
	// and the paths of its scripts. An agent's is its system prompt.
	Body string

	Model    string   // empty for the current one
	Tools    []string // by our names; nil allows all, and empty allows none
	ReadOnly bool
	Subagent bool // runs in a conversation of its own
	Manual   bool // runs only when the user asks; false only for a skill
}

// Expand returns the user's message for the text that was typed after the
// template's name. For an agent that is its task.
func (t Template) Expand(args string) string {
	args = strings.TrimSpace(args)
	switch t.Kind {
	case KindAgent:
		return args
	case KindSkill:
		return t.skillMessage(args)
	default:
		return substitute(t.Body, strings.Fields(args))
	}
}

func (t Template) skillMessage(args string) string {
	heading := "# Skill: " + t.Name
	if t.Description != "" {
		heading += "\n" + t.Description
	}
	message := heading + "\nFile: " + t.Path + "\n\n" + t.Body
	if args != "" {
		message += "\n\nArguments: " + args
	}
	return message
}

var placeholder = lazy.Regexp(`\$(\$|ARGUMENTS|[0-9]+)`)

// substitute makes one pass, so a dollar sign in an argument stays as typed.
func substitute(body string, args []string) string {
	return placeholder().ReplaceAllStringFunc(body, func(token string) string {
		switch token {
		case "$$":
			return "$"
		case "$ARGUMENTS":
			return strings.Join(args, " ")
		}
		if n, err := strconv.Atoi(token[1:]); err == nil && n >= 1 && n <= len(args) {
			return args[n-1]
		}
		return ""
	})
}
