// Package permission reads the rules of [permissions], and matches them against
// tool calls. It holds no state and asks nobody.
//
// It is part of reasonix-ls and not for outside use.
package permission

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// Rule is one entry of the lists allow, ask and deny.
type Rule struct {
	tool    string // in lower case; a tool's name, a family's, or a glob of names
	exact   string // after =
	pattern string // in brackets
}

// Family is a name in rules that stands for calls of several tools.
type Family string

// The values of [Family].
const (
	Edit Family = "edit" // changes a file
	Read Family = "read" // names a file or a folder, and only reads
)

var errSyntax = errors.New(`write a tool's name, Tool(pattern) or Tool=text, such as "Bash(go test:*)"`)

// Parse reads a rule.
func Parse(text string) (Rule, error) {
	text = strings.TrimLeft(text, " \t")
	end := strings.IndexAny(text+"=", "(=")
	r, rest := Rule{tool: strings.ToLower(strings.TrimSpace(text[:end]))}, text[end:]
	switch inner, closed := strings.CutSuffix(strings.TrimSpace(rest), ")"); {
	case rest == "":
	case rest[0] == '=':
		r.exact = rest[1:]
	case closed:
		r.pattern = strings.TrimSpace(inner[1:])
	}
	if r.tool == "" || strings.Trim(r.tool, "abcdefghijklmnopqrstuvwxyz0123456789_-.*") != "" || rest != "" && r.exact+r.pattern == "" {
		return Rule{}, errSyntax
	}
	if r.tool == "write" { // Claude Code's name for creating a file
		r.tool = string(Edit)
	}
	if r.pattern == "*" {
		r.pattern = ""
	}
	return r, nil
}

// coversAll reports whether the rule is about every call of its tools.
func (r Rule) coversAll() bool { return r.exact == "" && r.pattern == "" }

// MayName reports whether the rule is about a family, one of these tools, or a plugin's or a server's tool.
func (r Rule) MayName(tools []string) bool {
	return Family(r.tool) == Edit || Family(r.tool) == Read || strings.Contains(r.tool, "__") || strings.Contains(r.tool, "*") ||
		slices.Contains(tools, r.tool)
}

func (r Rule) names(c Call) bool {
	tool := strings.ToLower(c.Tool)
	isServer := strings.Count(r.tool, "__") == 1 && strings.HasPrefix(tool, r.tool+"__") // as in ext__PLUGIN
	return isServer || Family(r.tool) == c.Family || glob(r.tool, tool)
}

// glob matches text against a pattern in which * stands for any text, slashes included.
func glob(pattern, text string) bool {
	if !strings.Contains(pattern, "*") {
		return pattern == text
	}
	expression := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
	matched, _ := regexp.MatchString("(?s)^"+expression+"$", text)
	return matched
}
