package main

import (
	"slices"
	"strings"
)

func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLower(b byte) bool  { return 'a' <= b && b <= 'z' }
func isUpper(b byte) bool  { return 'A' <= b && b <= 'Z' }
func isLetter(b byte) bool { return isLower(b | 0x20) }
func isAlnum(b byte) bool  { return isLetter(b) || isDigit(b) }
func isWord(b byte) bool   { return isAlnum(b) || b == '_' }
func isName(b byte) bool   { return isWord(b) || b == '-' }
func isBlank(b byte) bool  { return b == ' ' || b == '\t' }
func isSpace(b byte) bool  { return isBlank(b) || b == '\r' || b == '\n' }
func isQuote(b byte) bool  { return b == '"' || b == '\'' || b == '`' }

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

func has(s string, class func(byte) bool) bool {
	return skip(s, 0, func(b byte) bool { return !class(b) }) < len(s)
}

func only(s string, class func(byte) bool) bool { return skip(s, 0, class) == len(s) }

func oneOf(chars string) func(byte) bool {
	return func(b byte) bool { return strings.IndexByte(chars, b) >= 0 }
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

func endsInAny(s string, endings ...string) bool {
	return s != "" && slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(s, ending) })
}

// skip returns the first place from at on whose byte is not in class.
func skip(text string, at int, class func(byte) bool) int {
	for at < len(text) && class(text[at]) {
		at++
	}
	return at
}

// skipBack returns the start of the bytes of class before at, or of the last reach of them.
func skipBack(text string, at, reach int, class func(byte) bool) int {
	for limit := max(0, at-reach); at > limit && class(text[at-1]); {
		at--
	}
	return at
}

func inLine(b byte) bool { return b != '\n' && b != '\r' }

func lineEnd(text string, at int) int { return skip(text, at, inLine) }

// endsLine reports whether only blanks and a comment follow at.
func endsLine(text string, at int) bool {
	next := skip(text, at, isBlank)
	return next == len(text) || !inLine(text[next]) || next > at && text[next] == '#'
}

// after returns the place behind the first of marks that stands at at, in any case.
func after(text string, at int, marks ...string) (end int, found bool) {
	for _, mark := range marks {
		end = at + len(mark)
		if end <= len(text) && text[at]|0x20 == mark[0]|0x20 && strings.EqualFold(text[at:end], mark) {
			return end, true
		}
	}
	return at, false
}

// quoted returns the inside of the string at at, which a line's end may cut
// short, and the place behind it. The string may have a prefix, as in b"…".
func quoted(text string, at int) (value span, end int, found bool) {
	if prefixEnd := skip(text, at, oneOf("brufBRULN8@#")); prefixEnd-at <= 2 {
		at = prefixEnd
	}
	start, found := after(text, at, `"""`, `'''`, `"`, `'`, "`", `\"`)
	if !found {
		return span{}, at, false
	}
	quote := text[at:start]
	for end = start; end < len(text) && inLine(text[end]) && !strings.HasPrefix(text[end:], quote); end++ {
		if strings.HasPrefix(text[end:], `\\`) || strings.HasPrefix(text[end:], `\`+quote) {
			end++
		}
	}
	behind, _ := after(text, end, quote)
	return span{start, end}, behind, true
}

// bare returns the unquoted word at at. One that goes on for long is a key if it
// is all base64, and else minified code, of which it returns nothing.
func bare(text string, at int) span {
	const long = 200
	end := skip(text[:min(len(text), at+long)], at, func(b byte) bool { return b > ' ' && !isQuote(b) && b != '\\' })
	switch {
	case end-at < long, strings.ContainsAny(text[at:end], "&;") && !strings.Contains(text[at:end], "("): // as in a query
		return span{at, end}
	case only(strings.TrimRight(text[at:end], "="), isLongKeyByte):
		return span{at, skip(text, end, func(b byte) bool { return isLongKeyByte(b) || b == '=' })}
	}
	return span{at, at}
}

func isLongKeyByte(b byte) bool { return isName(b) || oneOf("+/.:%~")(b) }
