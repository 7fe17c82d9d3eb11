package tool

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxLiterals is how many texts are still quicker to look for than the expression.
const maxLiterals = 16

// pattern is a regular expression that is tried only on text which holds one of
// its literals, as looking for those is many times quicker. It is for one goroutine.
type pattern struct {
	*regexp.Regexp
	literals []literal // every match holds one; empty if none are known
	folded   []byte    // room for a folded copy of the text
}

type literal struct {
	text    []byte
	anyCase bool // text is folded, and is looked for in folded text
}

func compilePattern(expression string) (pattern, error) {
	compiled, err := regexp.Compile(expression)
	if err != nil {
		return pattern{}, err
	}
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return pattern{}, err
	}
	return pattern{Regexp: compiled, literals: literalsOf(tree)}, nil
}

func (p *pattern) clone() *pattern { return &pattern{Regexp: p.Regexp, literals: p.literals} }

// mayMatch is false only for text that has no match.
func (p *pattern) mayMatch(text []byte) bool {
	p.folded = p.folded[:0]
	for _, l := range p.literals {
		in := text
		if l.anyCase {
			if len(p.folded) == 0 {
				p.folded = fold(p.folded, text)
			}
			in = p.folded
		}
		if bytes.Contains(in, l.text) {
			return true
		}
	}
	return len(p.literals) == 0
}

func (p *pattern) matches(line string) bool {
	return p.mayMatch([]byte(line)) && p.MatchString(line)
}

// fold copies text over into, with the bit set that makes an ASCII letter lower case.
// Some other bytes become equal too, which only lets more text through.
func fold(into, text []byte) []byte {
	into = append(into[:0], text...)
	rest := into
	for ; len(rest) >= 8; rest = rest[8:] {
		binary.LittleEndian.PutUint64(rest, binary.LittleEndian.Uint64(rest)|0x2020202020202020)
	}
	for i := range rest {
		rest[i] |= 0x20
	}
	return into
}

// literalsOf returns texts of which each match of re holds one, or nil.
func literalsOf(re *syntax.Regexp) (found []literal) {
	switch re.Op {
	case syntax.OpLiteral:
		return literalsOfText(string(re.Rune), re.Flags&syntax.FoldCase != 0)
	case syntax.OpCapture, syntax.OpPlus:
		return literalsOf(re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return literalsOf(re.Sub[0])
		}
	case syntax.OpConcat:
		for _, part := range re.Sub {
			if own := literalsOf(part); shortest(own) > shortest(found) {
				found = own
			}
		}
	case syntax.OpAlternate:
		for _, choice := range re.Sub {
			own := literalsOf(choice)
			found = append(found, own...)
			if own == nil || len(found) > maxLiterals {
				return nil
			}
		}
	default:
	}
	return found
}

// literalsOfText takes the longest piece of text that can be looked for byte by byte.
func literalsOfText(text string, anyCase bool) []literal {
	pieces := strings.FieldsFunc(text, func(r rune) bool { // U+FFFD also matches any invalid byte.
		return r == utf8.RuneError || anyCase && r > unicode.MaxASCII && unicode.SimpleFold(r) != r
	})
	if len(pieces) == 0 {
		return nil
	}
	longest := slices.MaxFunc(pieces, func(a, b string) int { return len(a) - len(b) })
	if !anyCase {
		return []literal{{text: []byte(longest)}}
	}
	found := []literal{{fold(nil, []byte(longest)), true}}
	if strings.ContainsAny(longest, "Kk") { // These two letters have a case outside ASCII.
		found = append(found, literal{text: []byte("\u212A")})
	}
	if strings.ContainsAny(longest, "Ss") {
		found = append(found, literal{text: []byte("\u017F")})
	}
	return found
}

// shortest is the length of the literal that is likely to let most text through.
func shortest(literals []literal) (size int) {
	for _, l := range literals {
		rare := len(literals) > 1 && (string(l.text) == "\u212A" || string(l.text) == "\u017F")
		if size == 0 || len(l.text) < size && !rare {
			size = len(l.text)
		}
	}
	return size
}
