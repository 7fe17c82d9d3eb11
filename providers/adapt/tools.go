package adapt

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// blamed returns those of the tools sent that a refusal points at, by the groups of
// the rule's words. A name counts for more than a place, which a gateway may have changed.
func (r rule) blamed(words string, sent []extension.ToolSchema) []extension.ToolSchema {
	var names []string
	var places []int
	for _, match := range r.words.FindAllStringSubmatch(words, -1) {
		place, placed := 0, false
		for i, group := range r.words.SubexpNames() {
			switch n, err := strconv.Atoi(match[i]); {
			case group == "name":
				names = append(names, match[i])
			case group == "place" && err == nil:
				// Gemini's list has two levels, and either holds all the tools.
				place, placed = place+n, true
			}
		}
		if placed {
			places = append(places, place)
		}
	}
	var named, atPlace []extension.ToolSchema
	for i, tool := range sent {
		if slices.Contains(names, strings.ToLower(tool.Name)) {
			named = append(named, tool)
		} else if slices.Contains(places, i) {
			atPlace = append(atPlace, tool)
		}
	}
	if named != nil {
		return named
	}
	return atPlace
}

// without returns the tools that are not defined exactly as one of unwanted is.
func without(tools, unwanted []extension.ToolSchema) []extension.ToolSchema {
	if len(unwanted) == 0 {
		return tools
	}
	return slices.DeleteFunc(slices.Clone(tools), func(tool extension.ToolSchema) bool {
		return slices.ContainsFunc(unwanted, func(other extension.ToolSchema) bool {
			return tool.Name == other.Name && reflect.DeepEqual(tool, other)
		})
	})
}

// lossOf words the loss of some tools as [Search.Accepted] does.
func lossOf(tools []extension.ToolSchema) string {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name
	}
	return "does not take the definition of " + strings.Join(names, ", ") + ", so it runs only its other tools"
}
