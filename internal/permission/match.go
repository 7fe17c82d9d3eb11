package permission

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Call is what rules can see of a tool call.
type Call struct {
	Tool    string
	Alias   string   // another name, which only restricting rules match
	Family  Family   // if it has one
	Command *Command // of bash
	Files   []File   // that it names
}

// File is a path, within the workspace folder and absolute, with forward slashes.
type File struct {
	Written []string
	Real    []string // with links resolved
}

// Rules is one of the lists allow, ask and deny.
type Rules []Rule

// ParseAll reads a list, and leaves out what is no rule. Whoever stores a list checks it first.
func ParseAll(texts ...string) (rules Rules) {
	for _, text := range texts {
		if rule, err := Parse(text); err == nil {
			rules = append(rules, rule)
		}
	}
	return rules
}

// Restrict reports whether a list of ask or deny rules applies to a call. One
// part of a command or one file suffices, and a path's case is ignored.
func (rules Rules) Restrict(c Call) bool {
	if c.Alias != "" && rules.Restrict(Call{Tool: c.Alias}) {
		return true
	}
	return slices.ContainsFunc(rules.About(c), func(r Rule) bool {
		if c.Command != nil {
			return r.matchesWhole(c.Command.text) || slices.ContainsFunc(c.Command.mayRun, r.matchesWords)
		}
		return r.coversAll() || slices.ContainsFunc(c.Files, func(f File) bool {
			return slices.ContainsFunc(slices.Concat(f.Written, f.Real), func(name string) bool { return r.matchesFile(name, strings.ToLower) })
		})
	})
}

// Allow reports whether a list of allow rules covers a call: every part of its
// command, or the file that each of its paths leads to.
func (rules Rules) Allow(c Call) bool {
	rules = rules.About(c)
	if c.Command != nil {
		return slices.ContainsFunc(rules, func(r Rule) bool { return r.matchesWhole(c.Command.text) }) ||
			all(c.Command.parts, func(words []string) bool {
				return slices.ContainsFunc(rules, func(r Rule) bool { return r.matchesWords(words) })
			})
	}
	return slices.ContainsFunc(rules, Rule.coversAll) || all(c.Files, func(f File) bool {
		return slices.ContainsFunc(rules, func(r Rule) bool {
			return slices.ContainsFunc(f.Real, func(name string) bool { return r.matchesFile(name, filepath.ToSlash) })
		})
	})
}

// all reports whether there are items, and each passes the test.
func all[T any](items []T, test func(T) bool) bool {
	return len(items) > 0 && !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// About returns the rules that name a call's tool or its family.
func (rules Rules) About(c Call) Rules {
	return slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool { return !r.names(c) })
}

func (r Rule) matchesWhole(command string) bool {
	return r.coversAll() || command == r.exact+r.pattern && !strings.Contains(r.pattern, "*")
}

func (r Rule) matchesWords(words []string) bool {
	if prefix, ok := strings.CutSuffix(r.pattern, ":*"); ok {
		wanted := wordsOf(prefix)
		return len(wanted) > 0 && len(words) >= len(wanted) && slices.Equal(words[:len(wanted)], wanted)
	}
	if strings.Contains(r.pattern, "*") { // A program's name is one word, whatever it holds.
		return !strings.ContainsAny(words[0], " \t\n") && glob(r.pattern, strings.Join(words, " "))
	}
	return slices.Equal(words, wordsOf(r.pattern))
}

// matchesFile compares a file's name with the rule's, after passing both through
// fold. A rule that names a folder covers all that is in it.
func (r Rule) matchesFile(name string, fold func(string) string) bool {
	wanted := filepath.ToSlash(r.exact + r.pattern)
	if below, ok := strings.CutPrefix(wanted, "~/"); ok {
		home, _ := os.UserHomeDir()
		wanted = filepath.ToSlash(home) + "/" + below
	}
	name, wanted = fold(name), fold(path.Clean(wanted))
	switch {
	case r.exact != "":
		return name == wanted
	case filepath.IsAbs(name) != filepath.IsAbs(wanted):
		return false
	}
	// As in .gitignore, **/ stands for no folder too.
	return slices.ContainsFunc([]string{wanted, strings.ReplaceAll(wanted, "**/", "")}, func(pattern string) bool {
		return glob(pattern, name) || glob(pattern+"/*", name)
	})
}
