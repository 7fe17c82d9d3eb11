package review

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

// maxYAMLBytes is the most that is checked. The parser takes many times as much memory.
const maxYAMLBytes = 256 << 10

// The starts of the warnings.
const (
	madeInvalid = "The file was valid "
	newInvalid  = "The new file is not valid "
)

var (
	// lenientJSON matches the names of files whose readers take comments.
	lenientJSON = lazy.Regexp(`(?:^|/)(?:\.vscode/[^/]*|[jt]sconfig[^/]*|\.?devcontainer|\.eslintrc|deno)\.json$`)
	// These match strings too, so that what is inside one is passed over.
	jsonComment   = lazy.Regexp(`"(?:[^"\\\n]|\\.)*"?|//.*|/\*(?s:.*?)(?:\*/|$)`)
	trailingComma = lazy.Regexp(`"(?:[^"\\\n]|\\.)*"?|,\s*[\]}]`)
	// notPlainYAML matches a tag of Helm, Jinja or ERB, but not a workflow's ${{ }},
	// and a version's directive, since the library refuses any but 1.1.
	notPlainYAML = lazy.Regexp(`(?m)(?:^|[^$])\{\{|\{%|<%|^%YAML `)
)

// CheckSyntax keeps a warning on the proposal while it makes a valid or new file
// of data invalid. It quotes nothing of the file, since the model is told too.
func (p *Proposal) CheckSyntax() {
	p.Warnings = slices.DeleteFunc(p.Warnings, func(warning string) bool {
		return strings.HasPrefix(warning, madeInvalid) || strings.HasPrefix(warning, newInvalid)
	})
	format, faultIn := p.format()
	if format == "" || p.Delete || !p.Create && faultIn(bom.Trim(p.File.String())) > 0 {
		return
	}
	switch line := faultIn(bom.Trim(p.Proposed())); {
	case line == 0:
	case p.Create:
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s%s, from line %d.", newInvalid, format, line))
	default:
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s%s, and this change makes it invalid at line %d.", madeInvalid, format, line))
	}
}

// format names the file's kind of data, if it has one. faultIn gives the line
// of a text's first fault, from 1, or 0 if it has none.
func (p *Proposal) format() (name string, faultIn func(string) int) {
	switch extension := strings.ToLower(path.Ext(p.File.Name)); {
	case extension == ".jsonl" || extension == ".ndjson":
		return "JSON Lines", jsonLinesFault
	case p.File.LanguageID == "jsonc" && extension == ".json" || lenientJSON().MatchString(p.File.Name):
		return "JSON", lenientJSONFault
	case slices.Contains([]string{".json", ".geojson", ".topojson", ".ipynb"}, extension) || p.File.LanguageID == "json":
		return "JSON", jsonFault
	case (extension == ".yaml" || extension == ".yml") && p.File.Len() <= maxYAMLBytes && p.proposed().Len() <= maxYAMLBytes:
		return "YAML", yamlFault
	}
	return "", nil
}

func jsonFault(text string) int {
	syntax, invalid := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(struct{})))
	if !invalid {
		return 0
	}
	return strings.Count(text[:min(len(text), max(0, int(syntax.Offset)-1))], "\n") + 1
}

// lenientJSONFault is [jsonFault] for JSON that may have comments and trailing commas.
func lenientJSONFault(text string) int {
	for _, extra := range []*regexp.Regexp{jsonComment(), trailingComma()} {
		text = extra.ReplaceAllStringFunc(text, func(match string) string {
			switch match[0] {
			case '"':
				return match
			case ',':
				return match[1:]
			}
			return " " + strings.Repeat("\n", strings.Count(match, "\n"))
		})
	}
	return jsonFault(text)
}

func jsonLinesFault(text string) (number int) {
	for line := range strings.Lines(text) {
		number++
		if strings.TrimSpace(line) != "" && !json.Valid([]byte(line)) {
			return number
		}
	}
	return 0
}

func yamlFault(text string) int {
	if notPlainYAML().MatchString(text) {
		return 0
	}
	documents := yaml.NewDecoder(strings.NewReader(text))
	for {
		err := documents.Decode(new(yaml.Node)) // A node expands no alias.
		if errors.Is(err, io.EOF) {
			return 0
		}
		if err != nil {
			line := 1 // The library names no line for the first.
			_, _ = fmt.Sscanf(err.Error(), "yaml: line %d:", &line)
			return line
		}
	}
}
