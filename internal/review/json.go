package review

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
)

const invalidJSON = "The file was valid JSON, and this change makes it invalid at line "

// CheckJSON keeps a warning on the proposal while it makes a valid JSON file or
// notebook invalid. It quotes nothing of the file, since the model is told too.
func (p *Proposal) CheckJSON() {
	p.Warnings = slices.DeleteFunc(p.Warnings, func(warning string) bool { return strings.HasPrefix(warning, invalidJSON) })
	named := slices.Contains([]string{".json", ".ipynb"}, strings.ToLower(path.Ext(p.File.Name)))
	if !named && p.File.LanguageID != "json" || p.Delete || !json.Valid([]byte(bom.Trim(p.File.String()))) {
		return
	}
	text := bom.Trim(p.Proposed())
	if syntax, invalid := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); invalid {
		line := strings.Count(text[:min(len(text), max(0, int(syntax.Offset)-1))], "\n") + 1
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s%d.", invalidJSON, line))
	}
}
