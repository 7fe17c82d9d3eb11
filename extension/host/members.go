package host

import (
	"fmt"
	"maps"
	"slices"
)

// requiredMembers lists, by the name of an object or of the list that holds it,
// the members whose zero value would pass for a real one. An edit without its
// range would otherwise go to the top of the file.
var requiredMembers = map[string][]string{
	"edits": {"range", "newText"},
	"items": {"range"},
	"range": {"start", "end"},
	"start": {"line", "character"},
	"end":   {"line", "character"},
}

// checkMembers looks through a decoded JSON value for a required member that is missing.
func checkMembers(name string, value any) error {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			if item == nil {
				return fmt.Errorf("%s holds a null", name)
			}
			if err := checkMembers(name, item); err != nil {
				return err
			}
		}
	case map[string]any:
		for _, member := range requiredMembers[name] {
			if value[member] == nil {
				return fmt.Errorf("%s lacks the member %s", name, member)
			}
		}
		for _, member := range slices.Sorted(maps.Keys(value)) {
			if err := checkMembers(member, value[member]); err != nil {
				return err
			}
		}
	}
	return nil
}
