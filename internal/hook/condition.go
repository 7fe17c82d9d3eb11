package hook

import (
	"path/filepath"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/permission"
	"github.com/reasonix-ls/reasonix-ls/internal/realpath"
)

// meetsCondition reports whether h has no rule under "if", or one that matches some part of e's call.
func (m *Machine) meetsCondition(h plugin.Hook, e *Event) bool {
	return h.If == "" || permission.ParseAll(h.If).Restrict(m.callOf(e))
}

// mayAllow reports whether h's rule covers all of e's call. A hook for "git status" can't allow "git status; rm x".
func (m *Machine) mayAllow(h plugin.Hook, e *Event) bool {
	return h.If == "" || permission.ParseAll(h.If).Allow(m.callOf(e))
}

// callOf is what a rule of Claude Code's can see of e's call.
func (m *Machine) callOf(e *Event) permission.Call {
	call, args := permission.Call{Tool: claudeName(e.Call.Name)}, claudeArguments(e.Call, e.Root)
	switch call.Tool {
	case "Bash":
		shell := permission.Bash
		if !isPOSIX(m.SystemShell) {
			shell = permission.PowerShell
		}
		call.Command = permission.ParseCommand(args.text("command"), shell)
	case "Write", "Edit":
		call.Family = permission.Edit
	}
	if path := args.text("file_path"); path != "" {
		call.Files = []permission.File{{Written: spellings(e.Root, path), Real: spellings(realpath.Of(e.Root), realpath.Of(path))}}
	}
	return call
}

// spellings lists the names of a file in a rule, where a leading slash may stand for the workspace folder.
func spellings(root, path string) []string {
	name, _ := filepath.Rel(root, path)
	return []string{filepath.ToSlash(name), "/" + filepath.ToSlash(name), filepath.ToSlash(path)}
}
