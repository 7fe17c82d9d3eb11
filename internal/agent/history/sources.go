package history

import (
	"os"
	"path/filepath"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
)

// Files returns the turn's sources. For a turn that was stored without them,
// they are an unknown one, and those that its text shows.
func (t Turn) Files() []sources.Source {
	if t.Sources != nil {
		return t.Sources
	}
	shown := []sources.Source{{Via: extension.ViaUnknown}}
	if t.Subject != "" {
		shown = append(shown, sources.Source{URI: uri.URI(t.Subject), Via: extension.ViaAttachment})
	}
	if t.Rules != nil && *t.Rules != "" {
		shown = append(shown, sources.Source{URI: t.rulesFile(), Via: extension.ViaRules})
	}
	calls := map[string]extension.ToolCall{}
	for _, m := range t.Messages {
		for _, call := range m.ToolCalls {
			calls[call.ID] = call
		}
		switch m.Role {
		case extension.RoleUser:
			for _, match := range attachedName().FindAllStringSubmatch(m.Content, -1) {
				shown = append(shown, sources.Source{URI: t.resolve(match[1]), Via: extension.ViaAttachment})
			}
		case extension.RoleTool:
			for _, name := range namesIn(calls[m.ToolCallID], m.Content) {
				shown = append(shown, sources.Source{URI: t.resolve(name), Via: extension.ViaTool, CallID: m.ToolCallID})
			}
		}
	}
	return shown
}

// These are the wordings of the release that stored no sources.
var (
	attachedName = lazy.Regexp("\n\nFile (.+?)(?:(?:, lines \\d+-\\d+)?:\n```|, which the user has changed since your last edit, now has:\n)")
	matchedName  = lazy.Regexp(`(?m)^(.+?):\d+:`)
)

// HasAttachment reports whether a message that was stored without sources holds a file.
func HasAttachment(m extension.Message) bool {
	return m.Role == extension.RoleUser && attachedName().MatchString(m.Content)
}

// namesIn lists the files whose text a call or its result holds.
func namesIn(call extension.ToolCall, result string) (names []string) {
	if strings.HasPrefix(result, "error: ") || strings.HasPrefix(result, "blocked: ") {
		return nil
	}
	switch call.Name {
	case "read_file", "edit_file", "write_file":
		var args struct {
			Path string `json:"path"`
		}
		if jsonx.Unmarshal([]byte(call.Arguments), &args) == nil && args.Path != "" {
			names = append(names, args.Path)
		}
	case "grep":
		for _, match := range matchedName().FindAllStringSubmatch(result, -1) {
			names = append(names, match[1])
		}
	}
	return names
}

func (t Turn) resolve(name string) uri.URI {
	path := filepath.FromSlash(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(t.Root, path)
	}
	return uri.File(filepath.Clean(path))
}

// rulesFile is the file that the rules most likely came from.
func (t Turn) rulesFile() uri.URI {
	if _, err := os.Lstat(filepath.Join(t.Root, "AGENTS.md")); err != nil {
		if _, err := os.Lstat(filepath.Join(t.Root, "REASONIX.md")); err == nil {
			return t.resolve("REASONIX.md")
		}
	}
	return t.resolve("AGENTS.md")
}
