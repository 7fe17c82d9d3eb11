package review

import (
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

func TestOnlyAFaultInANewFileIsWarnedOf(t *testing.T) {
	const commented = "{\n/* a\nb */ \"url\": \"http://a,}\", // c\n\"n\": [1,],\n}\n"
	for _, c := range []struct{ name, text, want string }{
		{"web/tsconfig.app.json", commented, ""},
		{".vscode/settings.json", commented, ""},
		{"package.json", commented, "line 2"},
		{"tsconfig.json", strings.Replace(commented, `", //`, `" //`, 1), "line 4"},
		{"helm.yaml", "{{- if .Values.on }}\na: {{ include \"a\" . | quote }}\n{{- end }}\n", ""},
		{"jinja.yml", "{% if a %}\nb: 1\n{% endif %}\n", ""},
		{"version.yml", "%YAML 1.2\n---\na: 1\n", ""},
		{"tags.yml", "a: &a {b: !Ref c}\nd:\n  <<: *a\n---\n---\ne: !!set {f}\n...\n", ""},
		{"empty.yml", "", ""},
		{"a.hjson", "# a comment\nb: text\n", ""},
		{"workflow.yml", "a: ${{ b }}\nc: d: e\n", "line 2"},
	} {
		p := Create("write_file", &workspace.File{Document: &workspace.Document{}, Name: c.name}, c.text)
		p.CheckSyntax()
		if got := strings.Join(p.Warnings, " "); (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
