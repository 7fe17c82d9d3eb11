package config

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/providers"
)

// keyNames are those under which users try to write a provider's key itself.
var keyNames = []string{"api_key", "api-key", "apikey", "key", "token", "api_token"}

// shape compares parsed TOML with the structs that it will fill.
type shape struct {
	wrong   []finding // values of the wrong type
	unknown []finding // keys that no field takes
}

func (s *shape) check(key string, value any, t reflect.Type) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if want, ok := fits(value, t); !ok {
		s.wrong = append(s.wrong, finding{key, "must be " + want})
		return
	}
	if t.Kind() == reflect.Slice {
		list := reflect.ValueOf(value)
		for i := range list.Len() {
			s.check(element(key, i), list.Index(i).Interface(), t.Elem())
		}
	} else if table, ok := value.(map[string]any); ok && t.Kind() != reflect.Interface {
		s.checkTable(key, table, t)
	}
}

func (s *shape) checkTable(key string, table map[string]any, t reflect.Type) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if t.Kind() == reflect.Map {
			s.check(join(key, name), table[name], t.Elem())
		} else if field, ok := fieldFor(t, name); ok {
			s.check(join(key, name), table[name], field)
		} else if t == reflect.TypeFor[providers.Spec]() && slices.Contains(keyNames, strings.ToLower(name)) {
			s.unknown = append(s.unknown, finding{join(key, name),
				"ignored, since this file holds no keys; connect a model, or name the key's environment variable in api_key_env"})
		} else {
			s.unknown = append(s.unknown, finding{join(key, name), "unknown key, ignored" + suggest(t, name)})
		}
	}
}

// fits reports whether value can fill a t, and says in the user's words what can.
func fits(value any, t reflect.Type) (want string, ok bool) {
	got := reflect.ValueOf(value).Kind()
	switch kind := t.Kind(); {
	case kind == reflect.String:
		return "text in quotes", got == kind
	case kind == reflect.Bool:
		return "true or false, without quotes", got == kind
	case kind == reflect.Int:
		return "a whole number, without quotes", got == reflect.Int64
	case kind == reflect.Float64:
		return "a number, without quotes", got == kind || got == reflect.Int64
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Struct:
		return "a list of tables, each headed with double brackets like [[providers]]", got == kind
	case kind == reflect.Slice:
		return `a list such as ["a", "b"]`, got == kind
	case kind == reflect.Interface:
		return "", true
	}
	return "a table", got == reflect.Map
}

// fieldFor ignores case, as the TOML library does.
func fieldFor(t reflect.Type, name string) (reflect.Type, bool) {
	for field := range t.Fields() {
		if strings.EqualFold(field.Tag.Get("toml"), name) {
			return field.Type, true
		}
	}
	return nil, false
}

// suggest guesses what a key that t doesn't have was meant to be.
func suggest(t reflect.Type, name string) string {
	root := reflect.TypeFor[Config]()
	if _, ok := fieldFor(root, name); ok {
		return " (move it above the first table)"
	}
	name = strings.ToLower(name)
	best, least := "", 3
	for field := range t.Fields() {
		known := field.Tag.Get("toml")
		d := distance(name, known)
		if strings.HasPrefix(known, name+"_") || distance(name, known[strings.LastIndex(known, "_")+1:]) <= len(name)/2 {
			d = min(d, 2) // one word of the key, perhaps misspelt
		}
		if d < least {
			best, least = known, d
		}
	}
	if best != "" {
		return " (did you mean " + best + "?)"
	}
	for table := range root.Fields() {
		if table.Type.Kind() != reflect.Struct {
			continue
		}
		if _, ok := fieldFor(table.Type, name); ok {
			return " (it belongs under [" + table.Tag.Get("toml") + "])"
		}
	}
	return ""
}

// distance counts the single-byte edits between a and b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
