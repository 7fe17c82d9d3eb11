package config

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// maxFindings keeps a message short enough for an editor's status line.
const maxFindings = 3

// A finding is something wrong with one key, such as "providers[1].kind".
type finding struct {
	key, text string
}

// String puts no colon after a name such as api_key, where the next word would be masked as a secret.
func (f finding) String() string {
	if head := f.key + ": x"; redact.Text(head) != head {
		return f.key + " - " + f.text
	}
	return f.key + ": " + f.text
}

// parse reads the text of the named file. The warning and the error are one line each.
func parse(file, text string, reasonix reasonixSetup) (c *Config, warning string, err error) {
	text = bom.Trim(text)
	var tree map[string]any
	if _, err := toml.Decode(text, &tree); err != nil {
		return nil, "", syntaxError(file, err)
	}
	var s shape
	s.check("", tree, reflect.TypeFor[Config]())
	if len(s.wrong) > 0 {
		return nil, "", errors.New(describe(file, text, s.wrong))
	}
	c = blank()
	if _, err := toml.Decode(text, c); err != nil {
		return nil, "", syntaxError(file, err)
	}
	for i, p := range c.Providers {
		ca := ExpandHome(p.CAFile)
		if ca != "" && !filepath.IsAbs(ca) { // The working directory is the repository's, which must not supply a CA.
			ca = filepath.Join(filepath.Dir(file), ca)
		}
		c.Providers[i].CAFile = ca
	}
	c.Plugins.Require = withNames(nil, c.Plugins.Require)
	written := slices.Clone(c.Providers)
	c.fillIn(reasonix)
	if wrong := c.validate(); len(wrong) > 0 {
		// A misspelt key is often why a value is missing, so name those too.
		return nil, "", errors.New(describe(file, text, wrong, s.unknown))
	}
	return c, describe(file, text, slices.Concat(s.unknown, c.unusedModels(written), c.Privacy.doubts(), c.serverWarnings())), nil
}

func syntaxError(file string, err error) error {
	syntax, ok := errors.AsType[toml.ParseError](err)
	if !ok {
		return fmt.Errorf("%s: %w", file, err)
	}
	message := syntax.Message
	if syntax.LastKey != "" {
		message = "near " + syntax.LastKey + ": " + message
	}
	return fmt.Errorf("%s line %d: %s", file, syntax.Position.Line, oneLine(message))
}

// describe lists the first findings of each group in file order.
func describe(file, text string, groups ...[]finding) string {
	if len(groups[0]) == 0 {
		return ""
	}
	lines := indexLines(text)
	var parts []string
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b finding) int { return cmp.Compare(lines.of(a.key), lines.of(b.key)) })
		for _, f := range group[:min(len(group), maxFindings)] {
			parts = append(parts, fmt.Sprintf("line %d: %s", lines.of(f.key), f))
		}
		if more := len(group) - maxFindings; more > 0 {
			parts = append(parts, fmt.Sprintf("and %d more", more))
		}
	}
	return file + " " + oneLine(strings.Join(parts, "; "))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
