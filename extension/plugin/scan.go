package plugin

import (
	"cmp"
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
// sorted by name. All but agents share one set of names, which they take in that
// order. A file that can't be used is left out, and a warning names it.
func (p *Plugin) Templates() (templates []Template, warnings []string) {
	realRoot, err := realpath.Existing(p.Root)
	if err != nil {
		return nil, []string{err.Error()}
	}
	s := &scanner{tree: tree{root: p.Root, realRoot: realRoot}, owners: map[string]string{}}
	s.scan(KindCommand, p.Contributes.Commands)
	s.scan(KindPrompt, p.Contributes.Prompts)
	s.scan(KindSkill, p.Contributes.Skills)
	s.scan(KindAgent, p.Contributes.Agents)
	slices.SortStableFunc(s.found, func(a, b Template) int { return cmp.Compare(a.Name, b.Name) })
	return s.found, s.warnings
}

// scanner finds templates, one kind at a time.
type scanner struct {
	tree
	kind   Kind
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
			s.commands(e, "", nil)
		default:
			s.skills(e, 0)
		}
	}
}

// commands takes every Markdown file at or under e. above holds the folders that
// lead to e, so that a link back to one of them is not followed.
func (s *scanner) commands(e entry, prefix string, above []string) {
	if e.isMarkdown() {
		if t, _, ok := s.parse(e, prefix+e.stem()); ok {
			t.Manual = true
			s.add(t)
		}
		return
	}
	if slices.Contains(above, e.target) {
		return
	}
	if len(above) > 0 {
		prefix += e.name() + ":"
	}
	for _, child := range s.list(e) {
		s.commands(child, prefix, append(above, e.target))
	}
}

// skills takes NAME.md and NAME/SKILL.md at or under e, which is depth levels
// below a listed path.
func (s *scanner) skills(e entry, depth int) {
	if !e.IsDir() {
		if e.isMarkdown() {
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
	name := home.stem()
	if home.IsDir() {
		name = home.name()
	}
	t, keys, ok := s.parse(file, name)
	// Without a description, these are notes that lie among the skills.
	if !ok || t.Description == "" && (depth > 1 || strings.EqualFold(name, "readme")) {
		return
	}
	keys.configure(&t)
	if home.IsDir() {
		t.Body += s.appendix(home)
	}
	s.add(t)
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

func (s *scanner) parse(file entry, name string) (Template, frontMatter, bool) {
	text, ok := s.read(file)
	if !ok {
		return Template{}, nil, false
	}
	keys, body, err := splitFrontMatter(text)
	if err != nil {
		s.warn(file.path, "front matter ignored: %v", err)
	}
	return Template{
		Kind: s.kind, Name: name, Path: file.path, Body: body,
		Description: keys.line("description"), ArgumentHint: keys.line("argument-hint"),
	}, keys, true
}

func (s *scanner) add(t Template) {
	typed := t.Name
	if t.Kind == KindAgent {
		typed = "agent:" + typed
	}
	switch owner, taken := s.owners[typed]; {
	case owner == t.Path: // reached through two listed paths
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
