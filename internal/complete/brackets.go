package complete

import "strings"

const (
	openers = "([{"
	closers = ")]}"
)

// scanner follows brackets through code, outside strings, regular expressions and
// comments. It knows no language, and starts afresh on each line.
type scanner struct {
	depth   int
	quote   byte
	escaped bool
	class   bool // in a pattern's [...], where a slash does not end it
	skip    int  // bytes that are left of a block comment
	comment bool
	ignored string // kinds of bracket that don't count
}

// step reads the byte at i, and reports whether it closes a bracket that was
// opened before the scan began.
func (s *scanner) step(text string, i int) (unmatched bool) {
	switch c := text[i]; {
	case c == '\n':
		*s = scanner{depth: s.depth, ignored: s.ignored}
	case s.comment:
	case s.skip > 0:
		s.skip--
	case s.escaped:
		s.escaped = false
	case c == '\\':
		s.escaped = true
	case s.quote == '/' && (c == '[' && strings.Contains(firstLine(text[i:]), "]") || c == ']'):
		s.class = c == '['
	case s.quote != 0:
		if c == s.quote && !s.class {
			s.quote = 0
		}
	case c == '"' || c == '`' || c == '\'' && strings.Contains(firstLine(text[i+1:]), "'"): // not a lifetime or an apostrophe
		s.quote = c
	case strings.HasPrefix(text[i:], "// ") || strings.HasPrefix(text[i:], "# "):
		s.comment = true
	case strings.HasPrefix(text[i:], "/*") && strings.Contains(firstLine(text[i+2:]), "*/"):
		s.skip = strings.Index(text[i+2:], "*/") + len("**/")
	case c == '/' && startsPattern(text, i):
		s.quote = c
	case strings.IndexByte(s.ignored, c) >= 0:
	case strings.IndexByte(openers, c) >= 0:
		s.depth++
	case strings.IndexByte(closers, c) >= 0:
		if s.depth == 0 {
			return true
		}
		s.depth--
	}
	return false
}

// startsPattern reports whether the slash at i has no operand to divide, and another on its line to end at.
func startsPattern(text string, i int) bool {
	before, after := strings.TrimRight(text[:i], " "), firstLine(text[i+1:])
	operandDue := before == "" || strings.IndexByte("(,=:[!&|?", before[len(before)-1]) >= 0
	return operandDue && strings.IndexByte(after, '/') > 0
}

// scan reads text up to end and returns the state there.
func (s scanner) scan(text string, end int) scanner {
	for i := range end {
		s.step(text, i)
	}
	return s
}

// lacking counts the brackets of a closer's kind that before leaves open and
// after doesn't close.
func lacking(closer byte, before, after string) int {
	kind := strings.IndexByte(closers, closer)
	s := scanner{ignored: openers[:kind] + openers[kind+1:] + closers[:kind] + closers[kind+1:]}
	text := before + after
	s = s.scan(text, len(before))
	s.comment = false // What is in the buffer already is code.
	least := s.depth
	for i := len(before); i < len(text) && least > 0; i++ {
		s.step(text, i)
		least = min(least, s.depth)
	}
	return least
}

// firstUnmatched is the offset of the first closer in text that it did not open, or -1.
func (s scanner) firstUnmatched(text string) int {
	for i := range len(text) {
		if s.step(text, i) {
			return i
		}
	}
	return -1
}
