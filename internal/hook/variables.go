package hook

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

// variables are those that a hook's environment gains, by name.
type variables map[string]string

const pathNames = `(?:REASONIX_PLUGIN_ROOT|CLAUDE_PLUGIN_ROOT|CLAUDE_PLUGIN_DATA|CLAUDE_PROJECT_DIR|REASONIX_WORKSPACE_ROOT)`

// pathVariable matches the variables that may stand anywhere in a hook's entry.
var pathVariable = lazy.Regexp(`\$\{` + pathNames + `\}|\$` + pathNames + `\b|%` + pathNames + `%`)

func nameIn(token string) string { return strings.Trim(token, "${}%") }

// isOwn tells the plugin's folders from the workspace, whose name a stranger may have chosen.
func isOwn(token string) bool { return strings.Contains(token, "_PLUGIN_") }

// expand is for text that no shell reads.
func (v variables) expand(text string) string {
	return pathVariable().ReplaceAllStringFunc(text, func(token string) string { return v[nameIn(token)] })
}

// expandOwn is for a line of a Windows shell, which takes the workspace from the environment.
func (v variables) expandOwn(line string) string {
	return pathVariable().ReplaceAllStringFunc(line, func(token string) string {
		if isOwn(token) {
			return v[nameIn(token)]
		}
		return token
	})
}

// quoteVariables has a POSIX shell take each path from the environment as one
// word, however the line quotes it. So no character of a path is read as code.
func quoteVariables(line string) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return line // The shell has the last word on its syntax.
	}
	var quoted strings.Builder
	done := 0
	for _, span := range pathVariable().FindAllStringIndex(line, -1) {
		token := line[span[0]:span[1]]
		reference := "${" + nameIn(token) + "}"
		switch quote := quoteAt(file, uint(span[0])); {
		case quote == '\'' && isOwn(token):
			token = `'"` + reference + `"'`
		case quote == '"':
			token = reference
		case quote == 0 && !strings.HasSuffix(line[:span[0]], `\`):
			token = `"` + reference + `"`
		}
		quoted.WriteString(line[done:span[0]] + token)
		done = span[1]
	}
	return quoted.String() + line[done:]
}

// quoteAt returns the quote that is in force at an offset, or 0. A here-document counts as double quotes.
func quoteAt(file *syntax.File, offset uint) (quote byte) {
	holds := func(n syntax.Node) bool { return n.Pos().Offset() <= offset && offset < n.End().Offset() }
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.SglQuoted:
			if holds(n) {
				quote = '\''
			}
		case *syntax.DblQuoted:
			if holds(n) {
				quote = '"'
			}
		case *syntax.Redirect:
			if n.Hdoc != nil && holds(n.Hdoc) {
				quote = '"'
			}
		case *syntax.CmdSubst:
			if holds(n) {
				quote = 0
			}
		}
		return true
	})
	return quote
}
