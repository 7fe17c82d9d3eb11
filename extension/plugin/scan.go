package plugin

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/reasonix-ls/reasonix-ls/internal/realpath"
)

const (
	skillFile     = "SKILL.md"
	maxSkillDepth = 3
)

// Templates reads the plugin's commands, prompts, skills and agents from disk,
// sorted by name. All but agents share one set of names.
// A file that can't be used is left out, and a warning names it.
func (p *Plugin) Templates() (templates []Template, warnings []string) {
	realRoot, err := realpath.Existing(p.Root)
	if err != nil {
		return nil, []string{err.Error()}
	}
	s := &scanner{tree: tree{root: p.Root, realRoot: realRoot}, owners: map[string]string{}, claude: p.Format != Native, name: p.Name}
	c := p.Contributes
	for _, kind := range kindsInOrder(s.claude) {
		s.scan(kind, map[Kind][]string{KindCommand: c.Commands, KindSkill: c.Skills, KindAgent: c.Agents}[kind])
		if kind == KindCommand {
			s.scan(KindPrompt, c.Prompts)
		}
	}
	slices.SortStableFunc(s.found, func(a, b Template) int { return cmp.Compare(a.Name, b.Name) })
	return s.found, s.warnings
}

// kindsInOrder lists the kinds in the order in which they take a name.
func kindsInOrder(claude bool) []Kind {
	if claude {
		return []Kind{KindSkill, KindCommand, KindAgent}
	}
	return []Kind{KindCommand, KindSkill, KindAgent}
}

// scanner finds templates, one kind at a time.
type scanner struct {
	tree
	kind   Kind
	claude bool   // Claude Code's rules hold
	own    bool   // the files are the user's or the project's
	name   string // of the plugin
	found  []Template
	owners map[string]string // the file that has each name, as typed
}

func (s *scanner) scan(kind Kind, paths []string) {
	s.kind = kind
	for _, path := range paths {
		e, ok := s.find(path)
		switch {
		case !ok:
		case kind == KindCommand || kind == KindPrompt:
			s.eachMarkdown(e, "", nil, s.command)
		default:
			s.skills(e, 0)
		}
	}
}

func (s *scanner) command(file entry, name string) {
	if t, ok := s.parse(file, name, ""); ok {
		s.add(t)
	}
}

// eachMarkdown visits every Markdown file at or under e, with its name as a command. above
// holds the folders that lead to e, so that a link back to one of them is not followed.
func (s *scanner) eachMarkdown(e entry, prefix string, above []string, visit func(file entry, name string)) {
	if e.isMarkdown() {
		visit(e, prefix+e.stem())
		return
	}
	if slices.Contains(above, e.target) {
		return
	}
	if len(above) > 0 {
		prefix += e.name() + ":"
	}
	for _, child := range s.list(e) {
		s.eachMarkdown(child, prefix, append(above, e.target), visit)
	}
}

// skills takes NAME.md and NAME/SKILL.md at or under e, which is depth levels
// below a listed path.
func (s *scanner) skills(e entry, depth int) {
	if !e.IsDir() {
		// For Claude Code, a skill is a folder.
		if e.isMarkdown() && (!s.claude || s.kind == KindAgent || depth == 0) {
			s.skill(e, e, depth)
		}
		return
	}
	if depth > 0 && slices.Contains([]string{"assets", "references", "scripts"}, e.name()) {
		return
	}
	children := s.list(e)
	if i := slices.IndexFunc(children, func(c entry) bool { return c.isMarkdown() && strings.EqualFold(c.name(), skillFile) }); i >= 0 {
		s.skill(e, children[i], depth)
	} else if depth < maxSkillDepth {
		for _, child := range children {
			s.skills(child, depth+1)
		}
	}
}

// skill adds the skill or agent in file. home is its own folder, or file again.
func (s *scanner) skill(home, file entry, depth int) {
	dir := ""
	if home.IsDir() {
		dir = home.path
	} else if s.claude && strings.EqualFold(file.name(), skillFile) {
		dir = filepath.Dir(file.path)
	}
	name := nameOf(file.path, dir)
	if s.claude && dir == s.root { // The folder of an installed copy has a random name.
		name = s.name
	}
	t, ok := s.parse(file, name, dir)
	// Without a description, these are notes that lie among the skills.
	if !ok || t.Description == "" && (depth > 1 || strings.EqualFold(name, "readme")) {
		return
	}
	if home.IsDir() && !s.claude && !s.own {
		t.Body += s.appendix(home)
	}
	s.add(t)
}

// nameOf names a skill by its own folder, or else by its file.
func nameOf(path, dir string) string {
	if dir != "" {
		return filepath.Base(dir)
	}
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

// appendix is the text of a skill's references, and the paths of its scripts.
func (s *scanner) appendix(home entry) string {
	var text strings.Builder
	for _, file := range s.listIn(home, "references") {
		if !file.isMarkdown() {
			continue
		}
		if body, ok := s.read(file); ok {
			text.WriteString("\n\n## Reference: " + file.name() + "\n\n" + strings.TrimSpace(body))
		}
	}
	for i, script := range s.listIn(home, "scripts") {
		if i == 0 {
			text.WriteString("\n\n## Scripts\n")
		}
		text.WriteString("\n- " + script.path)
	}
	return text.String()
}

func (s *scanner) parse(file entry, name, dir string) (Template, bool) {
	text, ok := s.read(file)
	if !ok {
		return Template{}, false
	}
	t := Template{Kind: s.kind, Name: name, Path: file.path, Dir: dir, Claude: s.claude, Own: s.own}
	keys, err := t.read(text)
	if err != nil {
		s.warn(file.path, "front matter ignored: %v", err)
	}
	s.warnOfMisspeltTools(t)
	if s.claude && !s.own {
		t.PackageDir = s.root
		for _, tools := range [][]string{t.Tools, t.DeniedTools} {
			for i, name := range tools { // Claude Code puts the plugin's name before its servers'.
				tools[i] = strings.Replace(name, "mcp__plugin_"+s.name+"_", "mcp__", 1)
			}
		}
		if inlineCommand().MatchString(t.Body) && t.Kind != KindAgent {
			s.warn(file.path, "not run: a command after \"!\"; the model sees it as text")
		}
		if _, given := keys["hooks"]; given {
			s.warn(file.path, "not run: the hooks in its front matter")
		}
	}
	return t, true
}

func (s *scanner) add(t Template) {
	typed := t.Name
	if t.Kind == KindAgent {
		typed = "agent:" + typed
	}
	switch owner, taken := s.owners[typed]; {
	case owner == t.Path: // reached through two listed paths
	case taken && s.own: // People keep the same skill for several programs.
	case taken:
		s.warn(t.Path, "skipped: the name %q is taken by %q", typed, owner)
	case strings.ContainsFunc(t.Name, unicode.IsSpace):
		s.warn(t.Path, "skipped: the name %q has a space, so it can't be typed", t.Name)
	case len(s.found) == maxTemplates:
		s.stop(t.Path, maxTemplates, "skills, agents, prompts and commands")
	default:
		s.owners[typed] = t.Path
		s.found = append(s.found, t)
	}
}
