package plain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// A form file has a numbered heading for each field. Under it is the text to
// type, or a box to tick for each option.

func formFile(plugin string, form extension.Form) string {
	parts := []string{
		"# " + display.Inline(display.Join(": ", plugin, cmp.Or(form.Title, "Question"))),
		strings.TrimSuffix("> "+display.Inline(form.Message), "> "),
		"Answer under each heading (tick a box as [x]), then run the code action Submit or Cancel.",
	}
	for i, field := range form.Fields {
		parts = append(parts, heading(i, form)+"\n\n"+fieldBody(field))
	}
	return display.Join("\n\n", parts...) + "\n"
}

func heading(i int, form extension.Form) string {
	field := form.Fields[i]
	text := fmt.Sprintf("## %d. %s", i+1, display.Inline(cmp.Or(field.Label, form.Message, field.Key)))
	switch field.Kind {
	case extension.FieldSelect:
		text += " (tick one)"
	case extension.FieldMultiselect:
		text += " (tick any)"
	}
	if field.Required {
		text += " (required)"
	}
	return text
}

// firstAnswer is the offset, in a form file, of the first field's text or of the inside of its first box.
func firstAnswer(text string) int {
	_, rest, _ := strings.Cut(text, "\n## 1. ")
	_, rest, _ = strings.Cut(rest, "\n\n")
	return min(len(text)-len(strings.TrimPrefix(rest, "- [")), len(workspace.TrimEnding(text)))
}

func boxes(field extension.FormField) []string {
	if field.Kind == extension.FieldConfirm {
		return []string{"Yes"}
	}
	return field.Options
}

func fieldBody(field extension.FormField) string {
	if field.Kind == extension.FieldInput {
		text, _ := field.Default.(string)
		return text
	}
	defaults, several := field.Default.([]any)
	if !several {
		defaults = []any{field.Default}
	}
	var lines []string
	for _, option := range boxes(field) {
		mark := " "
		if slices.ContainsFunc(defaults, func(d any) bool { return d == option || d == true && field.Kind == extension.FieldConfirm }) {
			mark = "x"
		}
		lines = append(lines, "- ["+mark+"] "+display.Inline(option))
	}
	return strings.Join(lines, "\n")
}

func readFormFile(form extension.Form, text string) (map[string]any, error) {
	lines := strings.Split(workspace.LF(withModelines(text)), "\n")
	starts := make([]int, 0, len(form.Fields)+1)
	for i, at := 0, 0; i < len(form.Fields); i++ {
		want := strings.TrimSpace(heading(i, form))
		found := slices.IndexFunc(lines[at:], func(line string) bool { return strings.TrimSpace(line) == want })
		if found < 0 {
			return nil, fmt.Errorf("the form has lost its heading %q; undo that change", want)
		}
		starts, at = append(starts, at+found), at+found+1
	}
	starts = append(starts, len(lines))
	values := map[string]any{}
	for i, field := range form.Fields {
		value, err := readField(field, lines[starts[i]+1:starts[i+1]])
		if err == nil && value == nil && field.Required {
			err = fmt.Errorf("it needs an answer")
		}
		if err != nil {
			return nil, fmt.Errorf("question %d of the form: %w", i+1, err)
		}
		if value != nil {
			values[field.Key] = value
		}
	}
	return values, nil
}

// readField returns nil for a field that was left unanswered.
func readField(field extension.FormField, lines []string) (any, error) {
	if field.Kind == extension.FieldInput {
		if text := strings.TrimSpace(strings.Join(lines, "\n")); text != "" || !field.Required {
			return text, nil
		}
		return nil, nil
	}
	ticked, options := []any{}, boxes(field)
	for _, line := range lines {
		box, label, closed := strings.Cut(strings.TrimLeft(line, "-*+ \t"), "]")
		if mark, opened := strings.CutPrefix(box, "["); !opened || !closed || strings.TrimSpace(mark) == "" {
			continue
		}
		label = strings.TrimSpace(label)
		i := slices.IndexFunc(options, func(option string) bool { return display.Inline(option) == label })
		if i < 0 {
			return nil, fmt.Errorf("%q is not one of its options", label)
		}
		ticked = append(ticked, options[i])
	}
	switch {
	case field.Kind == extension.FieldConfirm:
		return len(ticked) > 0, nil
	case field.Kind == extension.FieldMultiselect && (len(ticked) > 0 || !field.Required):
		return ticked, nil
	case len(ticked) == 0:
		return nil, nil
	case len(ticked) > 1:
		return nil, fmt.Errorf("tick one box, not %d", len(ticked))
	}
	return ticked[0], nil
}
