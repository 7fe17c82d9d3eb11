package workspace

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
	"unicode"
)

var keySeed = maphash.MakeSeed()

// Outline tells the lines of a text apart: which occur once, and which enclose
// which. It goes by indentation, so it needs no knowledge of the language.
type Outline struct {
	Lines []string // with their endings

	keys    []LineKey
	lineOf  map[LineKey]int // -1 for a line that occurs more than once
	parents []int           // -1 for a line that nothing encloses
}

// LineKey is equal for lines that differ only in their format, and 0 for a blank line.
type LineKey uint64

// NewOutline reads lines.
func NewOutline(lines []string) *Outline {
	o := &Outline{Lines: lines, keys: make([]LineKey, len(lines)), lineOf: map[LineKey]int{}, parents: make([]int, len(lines))}
	var open []int // the lines that may enclose the next, outermost first
	for i, line := range lines {
		o.parents[i] = -1
		bare := unformatted(line)
		if bare == "" {
			continue
		}
		key := LineKey(maphash.String(keySeed, bare) | 1)
		o.keys[i] = key
		if _, again := o.lineOf[key]; again {
			o.lineOf[key] = -1
		} else {
			o.lineOf[key] = i
		}
		depth, enclosing := depthOf(line), len(open)
		for enclosing > 0 && depthOf(lines[open[enclosing-1]]) >= depth {
			enclosing--
		}
		if enclosing > 0 {
			o.parents[i] = open[enclosing-1]
		}
		if canEnclose(bare) {
			open = append(open[:enclosing], i)
		}
	}
	return o
}

// canEnclose is false for a lone brace, the end of a long signature, and a comment.
func canEnclose(bare string) bool {
	comment := strings.HasPrefix(bare, "//") || strings.ContainsRune("#;", rune(bare[0])) && !strings.HasSuffix(bare, "{")
	return strings.ContainsFunc(bare, inWord) && bare[0] != ')' && !comment
}

// unformatted returns a line without what formatters change: its white space, its
// kind of quotes, and a comma or semicolon at its end.
func unformatted(line string) string {
	bare := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r) || r == '\ufeff':
			return -1
		case r == '\'':
			return '"'
		}
		return r
	}, line)
	return cmp.Or(strings.TrimRight(bare, ",;"), bare)
}

// depthOf is a line's indentation. A [section] encloses lines that have none.
func depthOf(line string) int {
	if strings.HasPrefix(line, "[") && strings.HasSuffix(strings.TrimSpace(line), "]") {
		return -1
	}
	return len(line) - len(strings.TrimLeft(line, " \t"))
}

// Key returns the key of a line.
func (o *Outline) Key(line int) LineKey { return o.keys[line] }

// Only returns the line with a key, or -1 unless there is exactly one.
func (o *Outline) Only(key LineKey) int {
	if line, found := o.lineOf[key]; found {
		return line
	}
	return -1
}

// Distinct reports whether a line has a word in it and occurs once.
func (o *Outline) Distinct(line int) bool {
	return o.Only(o.keys[line]) == line && strings.ContainsFunc(o.Lines[line], inWord)
}

// Scope returns the lines that enclose a line, outermost first and unformatted.
func (o *Outline) Scope(line int) (scope []string) {
	for line = o.parents[line]; line >= 0; line = o.parents[line] {
		scope = append(scope, unformatted(o.Lines[line]))
	}
	slices.Reverse(scope)
	return scope
}

// Rehomed reports whether a line, which is line to of after, is enclosed there by
// another line than it is here. One that was only reworded counts as the same.
func (o *Outline) Rehomed(line int, after *Outline, to int) bool {
	was, is := o.parents[line], after.parents[to]
	if was < 0 || is < 0 {
		return max(was, is) >= 0
	}
	growth := func(key LineKey) int { return countOf(after.keys, key) - countOf(o.keys, key) }
	return o.keys[was] != after.keys[is] && (growth(o.keys[was]) >= 0 || growth(after.keys[is]) <= 0)
}

func countOf(keys []LineKey, key LineKey) (count int) {
	for _, k := range keys {
		if k == key {
			count++
		}
	}
	return count
}
