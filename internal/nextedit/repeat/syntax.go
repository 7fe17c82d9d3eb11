package repeat

import (
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

// fragile matches an item that is missing from a list, and an escape such as \n.
var fragile = lazy.Regexp(`[(\[{,]\s*,|,\s*\)|\\\w\b`)

// syntaxOf returns what a change to a line keeps in nearly any language: the brackets
// and quotes that have no partner in it, the gaps in its lists, and its escapes.
func syntaxOf(line string) string {
	var open []byte
	for _, c := range []byte(line) {
		kind, last := strings.IndexByte(")]}", c), len(open)-1
		switch {
		case kind >= 0 && last >= 0 && open[last] == "([{"[kind]:
			open = open[:last]
		case kind >= 0 || c == '(' || c == '[' || c == '{':
			open = append(open, c)
		}
	}
	for _, quote := range []string{`"`, "'", "`"} {
		if strings.Count(line, quote)%2 == 1 {
			open = append(open, quote...)
		}
	}
	return string(open) + strings.Join(fragile().FindAllString(line, -1), "")
}

// breaks reports whether an offer changes the syntax of its line, though no example did.
func (r *rule) breaks(o offer) bool {
	return r.kind == inLine && syntaxOf(o.Old) != syntaxOf(o.New) && !slices.ContainsFunc(r.examples, func(x example) bool { return x.reshapes })
}
