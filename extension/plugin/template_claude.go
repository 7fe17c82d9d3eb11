package plugin

import (
	"strconv"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

const (
	claudeRoot = "${CLAUDE_PLUGIN_ROOT}"
	claudeData = "${CLAUDE_PLUGIN_DATA}"
)

var (
	claudePlaceholder = lazy.Regexp(`\$ARGUMENTS\[(\d+)\]|\$(\d+)\b|\$ARGUMENTS|\$\{CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|SKILL_DIR|PROJECT_DIR)\}`)
	claudeWord        = lazy.Regexp(`"([^"]*)"|'([^']*)'|(\S+)`)
	// inlineCommand is what Claude Code runs, and replaces by its output, before a model sees the text.
	inlineCommand = lazy.Regexp("(?m)(^|\\s)!`[^`\n]+`|^```!")
)

// substituteClaude fills in the body by Claude Code's rules, in one pass. $0 is the
// first argument, and a placeholder with no value stays, since it may be a price or code.
func (t Template) substituteClaude(args string) (text string, usedArgs bool) {
	words, variables := claudeWord().FindAllStringSubmatch(args, -1), t.variables()
	text = claudePlaceholder().ReplaceAllStringFunc(t.Body, func(token string) string {
		if value := variables[token]; value != "" {
			return value
		}
		if token == "$ARGUMENTS" && t.Kind != KindAgent {
			usedArgs = true
			return args
		}
		n, err := strconv.Atoi(strings.Trim(token, "$ARGUMENTS[]"))
		if err != nil || n >= len(words) {
			return token
		}
		usedArgs = true
		return strings.Join(words[n][1:], "")
	})
	return text, usedArgs
}

func (t Template) variables() map[string]string {
	return map[string]string{claudeRoot: t.PackageDir, claudeData: t.DataDir, "${CLAUDE_SKILL_DIR}": t.Dir, "${CLAUDE_PROJECT_DIR}": t.ProjectDir}
}

// UsesData reports whether the text names its package's data folder.
func (t Template) UsesData() bool { return t.PackageDir != "" && strings.Contains(t.Body, claudeData) }
