// Package redact masks credentials in text that is about to be shown or logged.
//
// It is part of reasonix-ls and not for outside use.
package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

const mask = "****"

// A rule's pattern runs only on text that holds one of its lower-case hints.
type rule struct {
	hints       []string
	pattern     func() *regexp.Regexp
	replacement string
}

func newRule(hints, pattern, replacement string) rule {
	compile := lazy.Regexp(pattern)
	return rule{strings.Fields(hints), compile, replacement}
}

var rules = sync.OnceValue(func() []rule {
	return []rule{
		newRule("key secret token passw pwd authorization",
			`(?i)((?:(?:api|access|private)[_-]?key|secret|token|password|passwd|[_-]pwd|authorization)(?:_\w*)?["']?[ \t]*[=:][ \t]*["']?(?:(?:basic|bearer|digest|token) +)?)[^\s"',;=*][^\s"',;]*`,
			"${1}"+mask),
		newRule("bearer", `(?i)(bearer +)[\w.~+/=-]{16,}`, "${1}"+mask),
		newRule("sk- rk- ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ xox akia asia",
			`\b(?:[sr]k-[\w-]{12,}|(?:gh[pousr]|github_pat)_\w{20,}|xox[baprs]-[\w-]{16,}|A[KS]IA[A-Z0-9]{16})`, mask),
		newRule("eyj", `\beyJ[\w-]+\.[\w-]+\.[\w-]+`, mask),
		newRule("://", `(://)[^\s/@]+@`, "${1}"+mask+"@"),
		newRule("cookie", `(?i)(\bcookie: *)[^\r\n]+`, "${1}"+mask),
	}
})

var known struct {
	sync.RWMutex
	values []string
}

// shortestKey keeps placeholders such as "none" from being masked everywhere.
const shortestKey = 8

// Remember has value masked from now on, whatever it looks like.
func Remember(value string) {
	known.Lock()
	defer known.Unlock()
	if len(value) >= shortestKey && !slices.Contains(known.values, value) {
		known.values = append(known.values, value)
	}
}

// HasKnown reports whether text holds a remembered value.
func HasKnown(text string) bool {
	known.RLock()
	defer known.RUnlock()
	return slices.ContainsFunc(known.values, func(value string) bool { return strings.Contains(text, value) })
}

// IsKeyVariable reports whether an environment variable holds a provider's key, under one
// of names or any other. PATH holds none, though a placeholder such as "lm-studio" may be a folder in it.
func IsKeyVariable(name, value string, names []string) bool {
	named := func(other string) bool { return strings.EqualFold(name, other) }
	return slices.ContainsFunc(names, named) || HasKnown(value) && !named("PATH")
}

// Known masks only the remembered values.
func Known(text string) string {
	known.RLock()
	defer known.RUnlock()
	for _, value := range known.values {
		text = strings.ReplaceAll(text, value, mask)
	}
	return text
}

// Text masks the remembered values and whatever looks like a credential.
func Text(text string) string {
	if text == "" {
		return ""
	}
	text = Known(text)
	lower := strings.ToLower(text)
	for _, r := range rules() {
		if slices.ContainsFunc(r.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			text = r.pattern().ReplaceAllString(text, r.replacement)
		}
	}
	return text
}
