package vendors

import (
	"encoding/json"
	"maps"
	"slices"
)

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// at follows a path of members, and returns nil where one is missing.
func at(value any, path ...string) any {
	for _, name := range path {
		members, _ := value.(object)
		value = members[name]
	}
	return value
}

func textAt(value any, path ...string) string {
	text, _ := at(value, path...).(string)
	return text
}

func objectsAt(value any, path ...string) (objects []object) {
	list, _ := at(value, path...).([]any)
	for _, item := range list {
		members, _ := item.(object)
		objects = append(objects, members)
	}
	return objects
}

// unknownMember returns the first member of value that is not among known, or "".
func unknownMember(value object, known ...string) string {
	for _, name := range slices.Sorted(maps.Keys(value)) {
		if !slices.Contains(known, name) {
			return name
		}
	}
	return ""
}

// halves cuts text into the two deltas that it is streamed as.
func halves(text string) []string {
	if text == "" {
		return nil
	}
	return []string{text[:len(text)/2], text[len(text)/2:]}
}

func named(kind string, event object) string {
	event["type"] = kind
	return "event: " + kind + "\ndata: " + encode(event)
}
