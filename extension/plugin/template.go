package plugin

import (
	"slices"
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
	Dir          string // a skill's own folder, if it has one
	// Body is the text after the front matter. That of a Reasonix plugin's skill
	// also has its references and the paths of its scripts.
	Body string

	Claude bool // it follows Claude Code's rules, and not Reasonix's
	Own    bool // it is the user's or the project's, and not a plugin's
	// These are for Claude Code's variables. The caller sets all but the first.
	PackageDir, DataDir, ProjectDir, SessionID string

	Arguments []string // the names of its arguments, in order
	Agent     string   // that runs this skill
	Skills    []string // whose text this agent starts with

	Model       string   // empty for the current one
	Tools       []string // by our names; nil allows all, and empty allows none
	DeniedTools []string
	ReadOnly    bool
	Subagent    bool // runs in a conversation of its own
	Manual      bool // a model may not start it, as with every command
	Unlisted    bool // it is not suggested to the user
}

// Expand returns the user's message for the text that was typed after the
// template's name. For an agent that is its task.
func (t Template) Expand(args string) string {
	args = strings.TrimSpace(args)
	if t.Kind == KindAgent {
		return args
	}
	body, usedArgs := t.Body, false
	if t.Claude {
		body, usedArgs = t.substituteClaude(args)
	} else if t.Kind != KindSkill {
		return substitute(body, strings.Fields(args))
	}
	if t.Kind == KindSkill {
		body = t.heading() + "\n\n" + body
	}
	if args != "" && !usedArgs {
		body += "\n\nArguments: " + args
	}
	return body
}

func (t Template) heading() string {
	heading := "# Skill: " + t.Name
	if t.Description != "" {
		heading += "\n" + t.Description
	}
	heading += "\nFile: " + t.Path
	if t.Dir != "" && (t.Claude || t.Own) {
		heading += "\nThe files that it names are in " + t.Dir + "; read them by their full path when you need them."
	}
	return heading
}

// SystemPrompt is an agent's body, and empty for any other kind.
func (t Template) SystemPrompt() string {
	if t.Kind != KindAgent {
		return ""
	}
	if t.Claude {
		t.Body, _ = t.substituteClaude("")
	}
	return t.Body
}

// Folders lists where a model may read for the template: in a skill's own folder,
// and in all of a package, or its data folder, if the text points into that.
func (t Template) Folders() (folders []string) {
	if t.Dir != "" {
		folders = append(folders, t.Dir)
	}
	if t.PackageDir != "" && strings.Contains(t.Body, claudeRoot) {
		folders = append(folders, t.PackageDir)
	}
	if t.DataDir != "" {
		folders = append(folders, t.DataDir)
	}
	return folders
}

// Within returns t with only the tools that limit allows too.
func (t Template) Within(limit Template) Template {
	if both := slices.Concat(t.Tools, limit.Tools); t.Tools != nil || limit.Tools != nil {
		a, b := Template{Tools: t.Tools}, Template{Tools: limit.Tools}
		t.Tools = slices.DeleteFunc(append([]string{}, both...), func(entry string) bool { return !a.MayUse(entry) || !b.MayUse(entry) })
	}
	t.ReadOnly = t.ReadOnly || limit.ReadOnly
	t.DeniedTools = slices.Concat(t.DeniedTools, limit.DeniedTools)
	return t
}

// MayUse reports whether a sub-agent may call a tool that has these names.
func (t Template) MayUse(spellings ...string) bool {
	names := func(entry string) bool {
		prefix, wild := strings.CutSuffix(entry, "*")
		return slices.ContainsFunc(spellings, func(tool string) bool {
			isServer := strings.Count(entry, "__") == 1 && strings.HasPrefix(tool, entry+"__") // as in mcp__SERVER
			return entry == tool || isServer || wild && strings.HasPrefix(tool, prefix)
		})
	}
	return (t.Tools == nil || slices.ContainsFunc(t.Tools, names)) && !slices.ContainsFunc(t.DeniedTools, names)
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
