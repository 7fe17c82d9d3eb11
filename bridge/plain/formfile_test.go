package plain

import (
	"reflect"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

func TestAFormFileAsUsersFillItIn(t *testing.T) {
	form := extension.Form{Title: "Release", Fields: []extension.FormField{
		{Key: "name", Kind: "input", Label: "See [docs](file:x)\n## now", Default: "v1", Required: true},
		{Key: "where", Kind: "select", Options: []string{"eu", "*us*", "[a](b)"}, Default: "eu"},
		{Key: "with", Kind: "multiselect", Options: []string{"docs", "no\u2060break"}, Default: []any{"docs"}},
		{Key: "sure", Kind: "confirm"},
	}}
	for name, c := range map[string]struct {
		edits   []string
		changed map[string]any
		problem string
	}{
		"untouched":       {},
		"CRLF and a BOM":  {edits: []string{"# p", "\ufeff# p", "\n", " \r\n"}},
		"several lines":   {edits: []string{"v1", "one\n\n## two"}, changed: map[string]any{"name": "one\n\n## two"}},
		"modeline":        {edits: []string{"v1", "vim\u2060: ts=2"}, changed: map[string]any{"name": "vim: ts=2"}},
		"other ticks":     {edits: []string{"- [ ] Yes", "  * [ X]  Yes"}, changed: map[string]any{"sure": true}},
		"escaped option":  {edits: []string{"[x] eu", "[] eu", `[ ] \*`, `[x] \*`}, changed: map[string]any{"where": "*us*"}},
		"link as option":  {edits: []string{"[x] eu", "[ ] eu", `[ ] \[`, `[x] \[`}, changed: map[string]any{"where": "[a](b)"}},
		"word joiner":     {edits: []string{"[ ] no", "[x] no"}, changed: map[string]any{"with": []any{"docs", "no\u2060break"}}},
		"nothing ticked":  {edits: []string{"[x] docs", "[ ] docs"}, changed: map[string]any{"with": []any{}}},
		"two of one":      {edits: []string{`[ ] \*`, `[x] \*`}, problem: "question 2 of the form: tick one box"},
		"invented option": {edits: []string{"[x] eu", "[x] mars"}, problem: `"mars" is not one`},
		"required":        {edits: []string{"v1", ""}, problem: "question 1 of the form: it needs an answer"},
		"lost heading":    {edits: []string{"## 4.", ""}, problem: "lost its heading"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := readFormFile(form, strings.NewReplacer(c.edits...).Replace(formFile("p", form)))
			if c.problem != "" {
				if err == nil || !strings.Contains(err.Error(), c.problem) {
					t.Errorf("got %v, want %q", err, c.problem)
				}
				return
			}
			want := map[string]any{"name": "v1", "where": "eu", "with": []any{"docs"}, "sure": false}
			for key, value := range c.changed {
				want[key] = value
			}
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %q, %v; want %q", got, err, want)
			}
		})
	}
}
