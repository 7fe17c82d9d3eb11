package tool

import (
	"cmp"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

// Subject names in one line what a call is about, whatever the order of its
// arguments. It is empty if they hold no command, pattern, path or name.
func Subject(arguments string) string {
	var args map[string]any
	_ = jsonx.Unmarshal([]byte(arguments), &args)
	subject := ""
	for _, key := range []string{"command", "pattern", "path", "source_path", "name"} {
		text, _ := args[key].(string)
		subject = cmp.Or(subject, text)
	}
	return display.Line(subject, display.MaxTitle)
}
