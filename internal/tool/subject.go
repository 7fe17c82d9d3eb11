package tool

import (
	"cmp"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

// Subject names in one line what a call is about, whatever the order of its
// arguments. It is empty if they hold no command, pattern, path, name or prompt.
func Subject(arguments string) string {
	var args map[string]any
	_ = jsonx.Unmarshal([]byte(arguments), &args)
	subject := ""
	for _, key := range []string{"command", "pattern", "path", "source_path", "name"} {
		text, _ := args[key].(string)
		subject = cmp.Or(subject, text)
	}
	if _, isTask := args["prompt"]; isTask && subject == "" {
		text := func(key string) string { value, _ := args[key].(string); return value }
		subject = display.Join(": ", cmp.Or(text("profile"), text("subagent_type")), cmp.Or(text("description"), text("prompt")))
	}
	return display.Line(subject, display.MaxTitle)
}
