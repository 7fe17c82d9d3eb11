package plugin

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const maxWarnings = 50

// report gathers a manifest's warnings and its first error. Reading goes on
// after an error, with zero values, so readers need not check at each step.
type report struct {
	err      error
	warnings []string
	files    []string // of hooks and servers, that were looked for
	mistakes int      // how many parts were left out for a mistake in them
}

// unsupported is the error of a part that is well formed, and of a kind that does not run here.
type unsupported struct{ error }

// node is a value in a manifest, with the key that messages call it by.
// A missing value and null both read as the zero value.
type node struct {
	*report
	key string
	raw jsontext.Value
}

func (n node) present() bool { return len(n.raw) > 0 && n.raw.Kind() != 'n' }

func (n node) fail(format string, args ...any) {
	if n.err != nil {
		return
	}
	key := n.key
	if key == "" {
		key = "the manifest"
	}
	n.err = fmt.Errorf("%s: %s", key, fmt.Sprintf(format, args...))
}

func (n node) failUnsupported(format string, args ...any) {
	if n.err == nil {
		n.fail(format, args...)
		n.err = unsupported{n.err}
	}
}

func (n node) warn(format string, args ...any) {
	switch count := len(n.warnings); {
	case count < maxWarnings:
		n.warnings = append(n.warnings, n.key+": "+fmt.Sprintf(format, args...))
	case count == maxWarnings:
		n.warnings = append(n.warnings, "further warnings are left out")
	}
}

func (n node) ignore(why string) {
	if n.present() {
		n.warn("ignored: %s", why)
	}
}

func decode[T any](n node, want string) T {
	var value T
	if n.present() && json.Unmarshal(n.raw, &value) != nil {
		n.fail("must be %s", want)
	}
	return value
}

func (n node) text() string { return decode[string](n, "a string in double quotes") }

func (n node) boolean() bool { return decode[bool](n, "true or false, without quotes") }

// requiredText returns a string that is not blank, trimmed.
func (n node) requiredText() string {
	text := strings.TrimSpace(n.text())
	if text == "" {
		n.fail("is missing or blank")
	}
	return text
}

// whole returns a float, so that callers can check any magnitude.
func (n node) whole() float64 {
	const want = "a whole number, without quotes"
	number := decode[float64](n, want)
	if number != math.Trunc(number) {
		n.fail("must be %s", want)
	}
	return number
}

func (n node) list() []node {
	var items []node
	for i, raw := range decode[[]jsontext.Value](n, "a list in square brackets") {
		items = append(items, node{n.report, fmt.Sprintf("%s[%d]", n.key, i), raw})
	}
	return items
}

// oneOrMany reads a list, or a value that stands for a list of one.
func oneOrMany(n node) []node {
	if !n.present() || n.raw.Kind() == '[' {
		return n.list()
	}
	return []node{n}
}

// object is a node's members. It tracks which of them were asked for.
type object struct {
	node
	members map[string]jsontext.Value
	known   map[string]bool
}

func (n node) object() object {
	return object{n, decode[map[string]jsontext.Value](n, "an object in curly braces"), map[string]bool{}}
}

func (o object) names() []string { return slices.Sorted(maps.Keys(o.members)) }

func (o object) get(name string) node {
	o.known[name] = true
	key := name
	if !madeOf(name, alphanumeric+"_-$") {
		key = strconv.Quote(name)
	}
	if o.key != "" {
		key = o.key + "." + key
	}
	return node{o.report, key, o.members[name]}
}

// warnUnknown warns of each member that get was not asked for.
func (o object) warnUnknown() {
	for _, name := range o.names() {
		if !o.known[name] {
			o.get(name).warn("unknown key, ignored")
		}
	}
}
