package plugin

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Program is a hook or an MCP server, as the user must see it before they agree to it.
type Program struct {
	Kind string `json:"kind"` // "hook" or "MCP server"
	// Text is one line. It quotes all that the plugin wrote and cuts nothing, so nothing can hide there.
	Text string `json:"text"`
}

// Programs lists the plugin's hooks, and those of its MCP servers that would start.
func (p *Plugin) Programs() (programs []Program) {
	for _, h := range p.Contributes.Hooks {
		programs = append(programs, Program{"hook", h.describe()})
	}
	for _, s := range p.Contributes.MCPServers {
		if !s.Off && s.Problem == "" {
			text := fmt.Sprintf("%+q: %s", s.Name, s.Target()) + quoted(" in ", s.Dir) + pairs(" with ", s.Env) + pairs(" with the header ", s.Headers)
			programs = append(programs, Program{"MCP server", text})
		}
	}
	return programs
}

// ProgramKinds says in a few words what [Plugin.Programs] lists.
func (p *Plugin) ProgramKinds() string {
	var kinds []string
	for _, program := range p.Programs() {
		kinds = append(kinds, program.Kind+"s")
	}
	return strings.Join(slices.Compact(kinds), " and ")
}

// Terms is a digest of the plugin's programs, or "" if it has none. An agreement holds while it stays the same.
func (p *Plugin) Terms() string {
	programs := p.Programs()
	if len(programs) == 0 {
		return ""
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q", programs))
	return hex.EncodeToString(digest[:])
}

func (h Hook) describe() string {
	text := h.Event + quoted(" of ", h.Match) + quoted(" if ", h.If) + ":"
	if h.ContextFile != "" {
		return text + quoted(" the text of ", h.ContextFile)
	}
	text += " " + strings.Trim(fmt.Sprintf("%+q", append([]string{h.Command}, h.Args...)), "[]") + quoted(" by ", h.Shell)
	switch h.Dir {
	case "":
		text += " in the workspace"
	case ".":
	default:
		text += quoted(" in ", h.Dir)
	}
	return text + pairs(" with ", h.Env)
}

func quoted(lead, value string) string {
	if value == "" {
		return ""
	}
	return fmt.Sprintf("%s%+q", lead, value)
}

func pairs(lead string, values map[string]string) (text string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		text += quoted(lead, name+"="+values[name])
	}
	return text
}
