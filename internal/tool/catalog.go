package tool

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
)

// matchesBudget is the size, in bytes, of the list that answers a name which nothing has.
const matchesBudget = 4 << 10

// descriptionLimits are tried in turn, until a list fits its budget.
var descriptionLimits = []int{1024, 300, 150, 80, 40, 0}

// Offer is a skill or an agent that a model may ask for.
type Offer struct {
	plugin.Template
	Owner string // its plugin, or "" for the user's or the project's own
}

func (o Offer) fullName() string { return display.Join(":", o.Owner, o.Name) }

// Catalog is the skills, or the agents, in the order in which they take a name.
type Catalog []Offer

// withDefaults puts first those of defaults whose names are free.
func (c Catalog) withDefaults(defaults Catalog) Catalog {
	return append(slices.DeleteFunc(slices.Clone(defaults), func(d Offer) bool {
		return slices.ContainsFunc(c, func(o Offer) bool { return strings.EqualFold(o.fullName(), d.Name) })
	}), c...)
}

// list has a line for each offer. To fit budget bytes it shortens all descriptions
// alike, and only then leaves names out.
func (c Catalog) list(budget int) string {
	var lines []string
	for _, limit := range descriptionLimits {
		lines = lines[:0]
		size := 0
		for _, o := range c {
			line := "\n- " + o.fullName()
			if limit > 0 {
				line = display.Join(": ", line, display.Clip(o.Description, limit))
			}
			size += len(line)
			if size > budget {
				break
			}
			lines = append(lines, line)
		}
		if len(lines) == len(c) {
			return strings.Join(lines, "")
		}
	}
	return strings.Join(lines, "") + fmt.Sprintf("\n[%d more; give a keyword as the name to search them]", len(c)-len(lines))
}

// Find takes a name with or without its plugin's. For any other text, the error lists what matches it.
func (c Catalog) Find(kind, name string) (Offer, error) {
	name = strings.TrimPrefix(strings.TrimSpace(name), "/")
	for _, is := range []func(Offer) bool{
		func(o Offer) bool { return o.fullName() == name },
		func(o Offer) bool { return o.Name == name },
		func(o Offer) bool { return strings.EqualFold(o.fullName(), name) },
	} {
		if i := slices.IndexFunc(c, is); i >= 0 {
			return c[i], nil
		}
	}
	words := strings.Fields(strings.ToLower(name))
	matches := slices.DeleteFunc(slices.Clone(c), func(o Offer) bool {
		text := strings.ToLower(o.fullName() + " " + o.Description)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
	if len(matches) == 0 {
		return Offer{}, fmt.Errorf("there is no %s %.80q", kind, name)
	}
	return Offer{}, fmt.Errorf("there is no %s %.80q; these match it:%s", kind, name, matches.list(matchesBudget))
}
