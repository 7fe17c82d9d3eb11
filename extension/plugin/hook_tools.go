package plugin

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

// ownTools has every built-in tool, whether or not it is offered, with Claude Code's
// name for it if there is one. Any other tool has "__" in its name.
var ownTools = map[string]string{
	"read_file": "Read", "write_file": "Write", "edit_file": "Edit", "bash": "Bash", "grep": "Grep", "glob": "Glob", "ls": "LS",
	"todo_write": "TodoWrite", "run_skill": "Skill", "task": "Agent",
	"move_file": "", "delete_file": "", "job_output": "", "job_kill": "", "diagnostics": "", "find_symbol": "", "find_tools": "",
}

// OwnTools lists the names of the built-in tools.
func OwnTools() []string { return slices.Sorted(maps.Keys(ownTools)) }

// ClaudeToolNames lists what a matcher in Claude Code's format may call one of our tools. A hook is told the first.
func ClaudeToolNames(ours string) []string {
	names := []string{cmp.Or(ownTools[ours], ours)}
	if ours == "task" {
		names = append(names, "Task")
	}
	return names
}

var (
	// alternative matches one of a matcher's alternatives, with its groups whole.
	alternative = lazy.Regexp(`(?:[^|,(]|\([^)]*\))+`)
	// nameOrRule matches one that is a name or a permission rule, and so is not meant as a pattern.
	nameOrRule = lazy.Regexp(`^(\w+)(?:\([^|]*\))?$`)
)

// warnMisnamed warns where a matcher names a built-in tool, but not in a way that matches it.
func (h Hook) warnMisnamed(matcher node) {
	if !isToolEvent(h.Event) {
		return
	}
	for _, written := range alternative().FindAllString(h.Match, -1) {
		word := nameOrRule().FindStringSubmatch(strings.TrimSpace(written))
		if word == nil {
			continue
		}
		for ours, theirs := range ownTools {
			names := []string{ours}
			if h.Format != HookNative {
				names = ClaudeToolNames(ours)
			}
			if theirs != "" && (strings.EqualFold(word[1], ours) || strings.EqualFold(word[1], theirs)) && !h.Matches(names...) {
				matcher.warn("%q does not match that tool; in this format a matcher has only its name, %q", word[0], names[0])
			}
		}
	}
}
