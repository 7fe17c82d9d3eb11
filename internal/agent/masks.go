package agent

import (
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// usualMasks are secret-guard's and the server's own.
var usualMasks = []string{"[REDACTED]", redact.Hidden}

// learnMasks notes the masks in a request, so that the model's copies of them stay
// out of files: what guards put into the latest messages, and the usual ones in
// files and results that an earlier release may have stored.
func (d *dialogue) learnMasks(sent []extension.Message) {
	if !workspace.HasGuards(d.gen) {
		return
	}
	for i, j := len(d.messages)-1, len(sent)-1; min(i, j) >= 0 && d.messages[i].Role == sent[j].Role && sent[j].Role != extension.RoleAssistant; i, j = i-1, j-1 {
		d.masks.LearnMarked(d.messages[i].Content, sent[j].Content)
	}
	for _, m := range sent {
		_, files, _ := strings.Cut(m.Content, attachmentLead)
		if m.Role == extension.RoleTool {
			files = m.Content
		}
		for _, mask := range usualMasks {
			if strings.Contains(files, mask) {
				d.Workspace.Masks.Add(mask)
			}
		}
	}
}
