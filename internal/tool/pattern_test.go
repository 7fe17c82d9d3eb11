package tool

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestLookingForLiteralsFirstLosesNoMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func(most int, parts ...string) string {
		var text strings.Builder
		for range 1 + random.IntN(most) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		return text.String()
	}
	matched := 0
	for range 5000 {
		expression := some(6, "a", "B", "k", "s", "é", "É", "世", "_", "\u212A", "\uFFFD", "|", "*", "?", "+", "{0,2}", "{2}",
			"(?i)", "(?i:Ks)", "(ab|s)", "(a|)", "[Aa]", ".", "^", `\b`, `\[`)
		p, err := compilePattern(expression)
		if err != nil {
			continue
		}
		for range 20 {
			line := some(12, "a", "A", "b", "B", "k", "K", "\u212A", "s", "S", "\u017F", "é", "É", "世", "_", "[", "{", "\xff")
			want := p.MatchString(line)
			if p.matches(line) != want {
				t.Fatalf("%q on %q: want %v", expression, line, want)
			}
			if want && len(p.literals) > 0 {
				matched++
			}
		}
	}
	if matched < 1000 {
		t.Errorf("only %d lines matched by way of a literal", matched)
	}
}
