package app

import (
	"crypto/sha256"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/filestamp"
)

const (
	maxWalkedEntries = 5000 // of one plugin's folder
	maxSourceBytes   = 1 << 20
)

// sourceEndings mark program text. Data is left out, since a plugin may write its logs and state as JSON or text.
var sourceEndings = strings.Fields(`.py .js .mjs .cjs .jsx .ts .mts .cts .tsx .go .rs .rb .lua .pl .pm .php .sh .bash .zsh .fish .ps1 .psm1
	.bat .cmd .java .kt .kts .scala .groovy .clj .cs .fs .fsx .swift .dart .ex .exs .erl .hs .ml .jl .r .zig .nim .c .h .cc .cpp .hpp .el .wasm`)

// otherFolders hold dependencies and caches. So do those whose names start with a dot.
var otherFolders = []string{"node_modules", "__pycache__", "site-packages", "venv", "vendor", "target"}

// sourceTree is the files with certain endings in a folder, at any depth. Its root may also be one such file.
type sourceTree struct {
	root    string
	endings []string
}

// treesOf lists where a plugin has its sources, if it is one that its author is working on.
func treesOf(p *plugin.Plugin) (trees []sourceTree) {
	if !p.InPlace || p.Disabled {
		return nil
	}
	if p.Runtime != nil && p.Runtime.Address == "" || slices.ContainsFunc(p.Contributes.MCPServers, func(s plugin.MCPServer) bool { return s.Command != "" }) {
		trees = append(trees, sourceTree{p.Root, sourceEndings})
	}
	paths := slices.Concat(p.Contributes.Skills, p.Contributes.Agents, p.Contributes.Commands, p.Contributes.Prompts)
	if p.Format != plugin.Native { // Its usual folders count once they are there.
		paths = append(paths, filepath.Join(p.Root, "skills"), filepath.Join(p.Root, "agents"), filepath.Join(p.Root, "commands"))
	}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		trees = append(trees, sourceTree{path, []string{".md"}})
	}
	return trees
}

// sourceFiles is the source files of some trees at one time, by path.
type sourceFiles map[string]sourceFile

type sourceFile struct {
	stamp  filestamp.Stamp
	digest [sha256.Size]byte
}

// readSources reads only the files whose stamps differ from those in last.
func readSources(trees []sourceTree, last sourceFiles) sourceFiles {
	files := sourceFiles{}
	for _, tree := range trees {
		for _, path := range tree.paths() {
			info, err := os.Stat(path)
			if err != nil || !info.Mode().IsRegular() || info.Size() > maxSourceBytes {
				continue
			}
			file := last[path]
			if stamp := filestamp.From(info); !stamp.Same(file.stamp) {
				text, _ := os.ReadFile(path)
				file = sourceFile{stamp, sha256.Sum256(text)}
			}
			files[path] = file
		}
	}
	return files
}

// same compares text, not stamps: a plugin that compiles itself as it starts writes the same files again.
func (files sourceFiles) same(other sourceFiles) bool {
	return maps.EqualFunc(files, other, func(a, b sourceFile) bool { return a.digest == b.digest })
}

// paths looks at the shallower folders first, so that a deep one full of data hides no source.
func (t sourceTree) paths() (paths []string) {
	if t.takes(t.root) {
		paths = append(paths, t.root)
	}
	walked := 0
	for folders := []string{t.root}; len(folders) > 0 && walked < maxWalkedEntries; folders = folders[1:] {
		entries, _ := os.ReadDir(folders[0])
		walked += len(entries)
		for _, entry := range entries {
			switch name := entry.Name(); {
			case strings.HasPrefix(name, ".") || slices.Contains(otherFolders, name):
			case entry.IsDir():
				folders = append(folders, filepath.Join(folders[0], name))
			case t.takes(name):
				paths = append(paths, filepath.Join(folders[0], name))
			}
		}
	}
	return paths
}

func (t sourceTree) takes(name string) bool {
	return slices.Contains(t.endings, strings.ToLower(filepath.Ext(name)))
}
