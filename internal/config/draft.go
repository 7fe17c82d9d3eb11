package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// draft is the text of a good config.toml while it is being changed. The TOML
// library can't write a file back with its comments, so a change tries the places
// where its text could go, and takes the first that gives exactly the wanted values.
type draft struct {
	bom, text, eol string
}

func newDraft(file string) *draft {
	d := &draft{text: bom.Trim(file), eol: "\n"}
	d.bom = file[:len(file)-len(d.text)]
	if first, _, _ := strings.Cut(d.text, "\n"); strings.HasSuffix(first, "\r") {
		d.eol = "\r\n"
	}
	return d
}

func (d *draft) String() string { return d.bom + d.text }

// values returns what the text itself sets, with no default filled in.
func (d *draft) values() *Config {
	var c Config
	_, _ = toml.Decode(d.text, &c)
	return &c
}

// try puts text in place of a span, if the file then sets what is wanted.
func (d *draft) try(want *Config, from, to int, text string) bool {
	changed := d.text[:from] + strings.ReplaceAll(text, "\n", d.eol) + d.text[to:]
	var got Config
	_, err := toml.Decode(changed, &got)
	if err != nil || !reflect.DeepEqual(&got, want) {
		return false
	}
	d.text = changed
	return true
}

// tryLines inserts whole lines at the start of a line or at the end of the file.
func (d *draft) tryLines(want *Config, at int, lines string) bool {
	if at > 0 && d.text[at-1] != '\n' {
		lines = "\n" + lines
	}
	return d.try(want, at, at, lines)
}

// tryItem inserts an item in one of the lists or inline tables of the statement that sets key.
func (d *draft) tryItem(want *Config, key, item string) bool {
	from, to := d.statement(key)
	for at := to; at > from; at-- {
		switch d.text[at-1] {
		case '"', '\'', '}':
			if d.try(want, at, at, ", "+item) {
				return true
			}
		case '[':
			if d.try(want, at, at, item) {
				return true
			}
		}
	}
	return false
}

// statement returns the span of the whole lines that set key.
func (d *draft) statement(key string) (from, to int) {
	line := indexLines(d.text).of(key)
	for s := range statements(d.text) {
		from, to = to, to+len(s.text)
		if s.line == line {
			break
		}
	}
	return from, to
}

func (d *draft) setDefaultModel(ref string) error {
	want := d.values()
	if want.DefaultModel == ref {
		return nil
	}
	want.DefaultModel = ref
	if indexLines(d.text)["default_model"] == 0 {
		at, line := d.top(), "default_model = "+quote(ref)+"\n"
		if at < len(d.text) {
			line += "\n"
		}
		return placed(d.tryLines(want, at, line), line)
	}
	from, to := d.statement("default_model")
	from += strings.IndexByte(d.text[from:to], '=')
	from += strings.IndexAny(d.text[from:to], `"'`)
	for end := from + 2; end <= to; end++ {
		if d.text[end-1] == d.text[from] && d.try(want, from, end, quote(ref)) {
			return nil
		}
	}
	return placed(false, "default_model = "+quote(ref))
}

// top returns where the first statement starts, with the comments right above it.
func (d *draft) top() (start int) {
	at := 0
	for line := range strings.Lines(d.text) {
		at += len(line)
		line = strings.TrimSpace(line)
		if line == "" {
			start = at
		} else if line[0] != '#' {
			return start
		}
	}
	return at
}

func (d *draft) addProvider(spec providers.Spec) error {
	want := d.values()
	want.Providers = append(want.Providers, spec)
	pairs := slices.DeleteFunc([]string{"name = " + quote(spec.Name), "kind = " + quote(spec.Kind), "base_url = " + quote(spec.BaseURL),
		"models = " + quote(spec.Models), "api_key_env = " + quote(spec.APIKeyEnv)},
		func(pair string) bool { return strings.HasSuffix(pair, ` = ""`) })
	table := "[[providers]]\n" + strings.Join(pairs, "\n") + "\n"
	if d.text != "" && !strings.HasSuffix(d.text, d.eol+d.eol) {
		table = "\n" + table
	}
	return placed(d.tryLines(want, len(d.text), table) || d.tryItem(want, "providers", "{ "+strings.Join(pairs, ", ")+" }"), table)
}

// addToModels adds a model to the provider at index i, which so far has those of present.
func (d *draft) addToModels(i int, present []string, model string) error {
	want, table := d.values(), element("providers", i)
	listed := want.Providers[i].Models
	want.Providers[i].Models = append(slices.Clone(present), model)
	pair := "models = " + quote(want.Providers[i].Models)
	if listed != nil {
		added := quote(want.Providers[i].Models[len(listed):])
		return placed(d.tryItem(want, table+".models", added[1:len(added)-1]), pair)
	}
	_, afterName := d.statement(table + ".name")
	return placed(d.tryLines(want, afterName, pair+"\n") || d.tryItem(want, table+".name", pair), pair)
}

func placed(ok bool, text string) error {
	if ok {
		return nil
	}
	return fmt.Errorf("no place was found for this; add it by hand: %s", oneLine(text))
}

// quote spells text, or a list of texts, in TOML.
func quote[T string | []string](value T) string {
	line, _ := toml.Marshal(map[string]T{"v": value})
	return strings.TrimSpace(strings.TrimPrefix(string(line), "v = "))
}
