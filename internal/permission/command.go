package permission

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
)

// Shell is the language of a command.
type Shell int

// The values of [Shell].
const (
	Bash Shell = iota
	POSIX
	PowerShell
)

// maxNesting is how deep commands within a runner's arguments are looked for.
const maxNesting = 4

// runners are programs that run their arguments as a command.
var runners = []string{"bash", "builtin", "command", "dash", "doas", "env", "eval", "exec", "find", "nice", "nohup",
	"setsid", "sh", "stdbuf", "sudo", "time", "timeout", "watch", "xargs", "zsh"}

// Command is a shell command, taken apart.
type Command struct {
	text string
	// parts has the words of each simple command. It is empty if the command may
	// do anything that those words don't show, and then only an exact rule allows it.
	parts [][]string
	// mayRun has the words of all that it may run, at any depth.
	mayRun [][]string
}

// ParseCommand takes a command apart.
func ParseCommand(text string, shell Shell) *Command { return parseCommand(text, shell, 0) }

func parseCommand(text string, shell Shell, depth int) *Command {
	c, variant := &Command{text: text}, syntax.LangBash
	if shell == POSIX {
		variant = syntax.LangPOSIX
	}
	file, err := syntax.NewParser(syntax.Variant(variant), syntax.KeepComments(true)).Parse(strings.NewReader(text), "")
	if err != nil || shell == PowerShell {
		for piece := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(";|&(){}`\n", r) }) {
			c.addRun(strings.Fields(piece), shell, depth)
		}
		return c
	}
	// The parser and a shell can disagree about what a character such as CR does.
	literal := display.Printable(strings.NewReplacer("\n", "", "\t", "").Replace(text))
	syntax.Walk(file, func(node syntax.Node) bool {
		literal = literal && isLiteral(node)
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			words := unquoteAll(call.Args)
			c.parts = append(c.parts, words)
			c.addRun(words, shell, depth)
		}
		return true
	})
	if !literal {
		c.parts = nil
	}
	return c
}

// isLiteral reports whether a node only joins or spells simple commands. That
// leaves out substitutions, assignments, definitions, loops and comments.
func isLiteral(node syntax.Node) bool {
	switch node := node.(type) {
	case nil, *syntax.File, *syntax.Stmt, *syntax.CallExpr, *syntax.BinaryCmd, *syntax.Subshell, *syntax.Block, *syntax.Word, *syntax.Lit:
		return true
	case *syntax.SglQuoted:
		return !node.Dollar
	case *syntax.DblQuoted:
		return !node.Dollar
	case *syntax.Redirect:
		return changesNothing(node)
	}
	return false
}

func changesNothing(r *syntax.Redirect) bool {
	target := unquote(r.Word.Parts)
	if r.N != nil && strings.HasPrefix(r.N.Value, "{") { // It assigns a variable.
		return false
	}
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		return true
	case syntax.RdrIn:
		return target == "/dev/null" || !strings.HasPrefix(target, "/dev/") // Bash connects to /dev/tcp/HOST/PORT.
	case syntax.DplIn, syntax.DplOut:
		return target == "-" || target != "" && strings.Trim(target, "0123456789") == ""
	}
	return target == "/dev/null"
}

// addRun records a simple command, also by its program's bare name, and what a runner would run.
func (c *Command) addRun(words []string, shell Shell, depth int) {
	if len(words) == 0 {
		return
	}
	c.mayRun = append(c.mayRun, words)
	if name := path.Base(words[0]); name != words[0] {
		c.mayRun = append(c.mayRun, append([]string{name}, words[1:]...))
	}
	if !slices.Contains(runners, path.Base(words[0])) || depth == maxNesting {
		return
	}
	for i := 1; i < len(words); i++ {
		c.mayRun = append(c.mayRun, words[i:])
		if strings.ContainsAny(words[i], " \t\n/") {
			for _, inner := range parseCommand(words[i], shell, depth+1).mayRun {
				c.mayRun = append(c.mayRun, slices.Concat(inner, words[i+1:min(len(words), i+maxRuleWords)]))
			}
		}
	}
}

// maxRuleWords is how many of a runner's later arguments are kept with a command found in one.
const maxRuleWords = 16

// wordsOf splits a rule's command as a shell would.
func wordsOf(text string) (words []string) {
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(text)) {
		if err != nil {
			return nil
		}
		words = append(words, unquote(word.Parts))
	}
	return words
}

func unquoteAll(args []*syntax.Word) []string {
	words := make([]string, len(args))
	for i, word := range args {
		words[i] = unquote(word.Parts)
	}
	return words
}

// unquote returns a word's value, in which a substitution counts as nothing.
func unquote(parts []syntax.WordPart) string {
	var value strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			value.WriteString(unescape(part.Value, func(byte) bool { return true }))
		case *syntax.SglQuoted:
			value.WriteString(part.Value)
		case *syntax.DblQuoted:
			for _, inner := range part.Parts {
				if text, ok := inner.(*syntax.Lit); ok {
					value.WriteString(unescape(text.Value, func(b byte) bool { return strings.IndexByte("\"\\$`", b) >= 0 }))
				}
			}
		}
	}
	return value.String()
}

// unescape drops each backslash that stands before a special character.
func unescape(text string, special func(byte) bool) string {
	var value strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && special(text[i+1]) {
			i++
		}
		value.WriteByte(text[i])
	}
	return value.String()
}
