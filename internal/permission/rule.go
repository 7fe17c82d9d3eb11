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

// families are the names in rules that stand for several tools.
var families = map[string][]string{
	"edit":  {"edit_file", "write_file", "move_file", "delete_file"},
	"write": {"edit_file", "write_file", "move_file", "delete_file"},
	"read":  {"read_file", "grep"},
}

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
	if r.pattern == "*" {
		r.pattern = ""
	}
	return r, nil
}

// coversAll reports whether the rule is about every call of its tools.
func (r Rule) coversAll() bool { return r.exact == "" && r.pattern == "" }

func (r Rule) names(tool string) bool {
	tool = strings.ToLower(tool)
	isServer := strings.Count(r.tool, "__") == 1 && strings.HasPrefix(tool, r.tool+"__") // as in ext__PLUGIN
	return isServer || slices.Contains(families[r.tool], tool) || glob(r.tool, tool)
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
