package plugin

import (
	"slices"
	"strconv"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

const (
	claudeRoot = "${CLAUDE_PLUGIN_ROOT}"
	claudeData = "${CLAUDE_PLUGIN_DATA}"
)

var (
	claudePlaceholder = lazy.Regexp(`\\*\$(?:ARGUMENTS(?:\[\d+\])?|\w+|\{CLAUDE_\w+\})`)
	claudeWord        = lazy.Regexp(`"([^"]*)"|'([^']*)'|(\S+)`)
	// inlineCommand is what Claude Code runs, and replaces by its output, before a model sees the text.
	inlineCommand = lazy.Regexp("(?m)(^|\\s)!`[^`\n]+`|^```!")
)

// substituteClaude fills in the body by Claude Code's rules, in one pass. One backslash keeps an argument out.
func (t Template) substituteClaude(args string) (text string, usedArgs bool) {
	var words []string
	for _, match := range claudeWord().FindAllStringSubmatch(args, -1) {
		words = append(words, strings.Join(match[1:], ""))
	}
	variables := t.variables()
	text = claudePlaceholder().ReplaceAllStringFunc(t.Body, func(token string) string {
		backslashes, name, _ := strings.Cut(token, "$")
		if value := variables["$"+name]; value != "" {
			return backslashes + value
		}
		position, isArgument := t.position(name)
		switch {
		case !isArgument || t.Kind == KindAgent:
			return token
		case len(backslashes) == 1:
			return "$" + name
		case name == "ARGUMENTS":
			usedArgs = true
			return backslashes + args
		case position < len(words):
			usedArgs = true
			return backslashes + words[position]
		case slices.Contains(t.Arguments, name):
			return backslashes
		}
		return token // It may be a price or code.
	})
	return text, usedArgs
}

// position reports whether a name after "$" stands for arguments, and for which one. The first is 0.
func (t Template) position(name string) (n int, isArgument bool) {
	if n = slices.Index(t.Arguments, name); n >= 0 || name == "ARGUMENTS" {
		return n, true
	}
	n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(name, "ARGUMENTS["), "]"))
	return n, err == nil
}

func (t Template) variables() map[string]string {
	return map[string]string{claudeRoot: t.PackageDir, claudeData: t.DataDir, "${CLAUDE_SKILL_DIR}": t.Dir,
		"${CLAUDE_PROJECT_DIR}": t.ProjectDir, "${CLAUDE_SESSION_ID}": t.SessionID}
}

// UsesData reports whether the text names its package's data folder.
func (t Template) UsesData() bool { return t.PackageDir != "" && strings.Contains(t.Body, claudeData) }
