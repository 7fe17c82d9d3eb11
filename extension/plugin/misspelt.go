package plugin

import (
	"slices"
	"strings"
)

// warnOfMisspeltTools names the entries of an agent's lists that are one slip from a tool's name.
// Any other unknown name may be a tool of Claude Code or Reasonix, whose sets keep growing.
func (s *scanner) warnOfMisspeltTools(t Template) {
	if !t.Subagent {
		return
	}
	for _, entry := range slices.Concat(t.Tools, t.DeniedTools) {
		name, _, _ := strings.Cut(entry, "(")
		if meant := toolMeantBy(name); meant != "" {
			s.warn(t.Path, "%q names no tool (did you mean %s?)", name, meant)
		}
	}
}

// toolMeantBy returns the name of which written is a misspelling, or "".
func toolMeantBy(written string) (meant string) {
	if _, known := ownTools[ourToolName(written)]; known || strings.Contains(written, "*") {
		return ""
	}
	for _, ours := range OwnTools() {
		for _, name := range append(ClaudeToolNames(ours), ours) {
			if name != ours && strings.EqualFold(written, name) {
				return ""
			}
			if meant == "" && oneSlipApart(strings.ToLower(written), strings.ToLower(name)) {
				meant = name
			}
		}
	}
	return meant
}

// oneSlipApart reports whether written is name with at most one letter added, lost, changed or
// swapped with the next. A short name or a first letter doesn't count: LSP and ask are real tools.
func oneSlipApart(written, name string) bool {
	if len(name) < 4 || !strings.HasPrefix(written, name[:1]) {
		return false
	}
	a, b := written, name
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
