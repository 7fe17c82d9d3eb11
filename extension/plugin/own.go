package plugin

import (
	"path/filepath"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/internal/realpath"
)

// SharedFolders are where other programs keep skills and commands, in a project and
// in the user's home folder. They follow Reasonix's own folder, and the first wins a clash.
var SharedFolders = []string{".agents", ".agent", ".claude"}

// OwnTemplates reads the commands, skills and agents that a user or a project keeps
// in folders such as .claude. No link may lead out of within, unless that is empty.
func OwnTemplates(folders []string, within string) (templates []Template, warnings []string) {
	s := &scanner{owners: map[string]string{}, own: true}
	if within != "" {
		s.root, s.realRoot = within, realpath.Of(within)
	}
	for _, folder := range folders {
		name := filepath.Base(folder)
		for _, kind := range kindsInOrder(name == ".claude") {
			// The skills and agents of .agents and .agent have Claude Code's format too.
			s.claude = name == ".claude" || kind != KindCommand && slices.Contains(SharedFolders, name)
			s.scan(kind, []string{filepath.Join(folder, string(kind)+"s")})
		}
	}
	return s.found, s.warnings
}

// Reread returns one of [OwnTemplates] as it is if its file holds text, whose lines end in LF.
func (t Template) Reread(text string) Template {
	fresh := Template{Kind: t.Kind, Name: t.Name, Path: t.Path, Dir: t.Dir, Claude: t.Claude, Own: t.Own, ProjectDir: t.ProjectDir, SessionID: t.SessionID}
	if t.Kind != KindCommand {
		fresh.Name = nameOf(t.Path, t.Dir)
	}
	_, _ = fresh.read(text) // The scan has warned of a fault.
	return fresh
}

// RuleFile is a file of rules, which may hold only for some paths.
type RuleFile struct {
	Path  string
	Globs []string // from the key paths; none means always
}

// RuleFiles lists the Markdown files at any depth of a folder such as .claude/rules.
// within is as for [OwnTemplates].
func RuleFiles(folder, within string) (files []RuleFile, warnings []string) {
	s := &scanner{own: true}
	if within != "" {
		s.root, s.realRoot = within, realpath.Of(within)
	}
	if e, ok := s.find(folder); ok {
		s.eachMarkdown(e, "", nil, func(file entry, _ string) {
			if text, ok := s.read(file); ok {
				keys, _, _ := splitFrontMatter(text, true)
				files = append(files, RuleFile{file.path, keys.words("paths")})
			}
		})
	}
	return files, s.warnings
}
