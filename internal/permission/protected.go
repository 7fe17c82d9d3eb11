package permission

import (
	"path/filepath"
	"slices"
	"strings"
)

// ProtectedNames are the files and folders that git, editors and agents run or
// trust by themselves. Saving one can turn a write into running code.
var ProtectedNames = []string{".git", ".husky", ".vscode", ".helix", ".nvim.lua", ".nvimrc", ".exrc", ".lazy.lua", ".dir-locals.el",
	".claude", ".agents", ".agent", ".reasonix", ".mcp.json", ".reasonix-ls.toml"}

// Protected reports whether a change to a file is always reviewed: because a
// name in its absolute path is protected, or it lies in one of places. Case is ignored.
func Protected(file string, places []string) bool {
	fold := func(path string) string { return strings.ToLower(filepath.ToSlash(path)) + "/" }
	for name := range strings.SplitSeq(fold(file), "/") {
		name = strings.TrimRight(name, ". ") // Windows drops those.
		if slices.Contains(ProtectedNames, name) || strings.HasSuffix(name, ".code-workspace") {
			return true
		}
	}
	return slices.ContainsFunc(places, func(place string) bool { return place != "" && strings.HasPrefix(fold(file), fold(place)) })
}
