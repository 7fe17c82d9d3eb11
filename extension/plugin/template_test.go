package plugin

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

type files = map[string]string

// pack makes a plugin that lists one folder for each kind.
func pack(t *testing.T, content files) *Plugin {
	t.Helper()
	dir := folder(t)
	for name, text := range content {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return load(t, dir, v2(`"contributes": {"skills": "skills", "agents": "agents", "commands": "cmd", "prompts": "prompts"}`))
}

// expect compares "kind name" of every template, and a part of every warning.
func expect(t *testing.T, p *Plugin, want string, warned ...string) {
	t.Helper()
	templates, warnings := p.Templates()
	var got []string
	for _, template := range templates {
		got = append(got, string(template.Kind)+" "+template.Name)
	}
	if strings.Join(got, ", ") != want || len(warnings) != len(warned) {
		t.Fatalf("got %q, warnings %q\nwant %q, warnings %q", got, warnings, want, warned)
	}
	for i, part := range warned {
		if !strings.Contains(warnings[i], part) {
			t.Errorf("no %q in %q", part, warnings[i])
		}
	}
}

const described = "---\ndescription: d\n---\nbody"

func TestTemplateDiscovery(t *testing.T) {
	for name, c := range map[string]struct {
		files    files
		want     string
		warnings []string
	}{
		"commands": {files{"cmd/git/c.md": "", "cmd/A.MD": "", "cmd/n.txt": "", "cmd/.h/x.md": "", "prompts/p.md": ""}, "command A, command git:c, prompt p", nil},
		"skills":   {files{"skills/a.md": "", "skills/b/SKILL.md": "", "skills/b/c/SKILL.md": described, "skills/README.md": ""}, "skill a, skill b", nil},
		"depth": {files{
			"skills/1/2/c/SKILL.md": described, "skills/1/2/3/d/SKILL.md": described,
			"skills/1/notes.md": "", "skills/assets/e.md": described,
		}, "skill c", nil},
		"own folder": {files{"skills/SKILL.md": "---\nname: solo\n---"}, "skill solo", nil},
		"clash":      {files{"cmd/a.md": "", "skills/a.md": "", "agents/a.md": ""}, "command a, agent a", []string{`"skills/a.md": skipped: the name "a" is taken`}},
		"space":      {files{"cmd/a b.md": ""}, "", []string{"has a space"}},
		"bad YAML":   {files{"skills/a.md": "---\nname: b\ndescription: when: now\n---"}, "skill a", []string{"front matter ignored: yaml: line 3"}},
		"unclosed":   {files{"agents/a.md": "---\ntools: Read\n\nbody", "agents/b.md": "---\nA rule, then text"}, "agent a, agent b", []string{`no "---" line ends it`}},
		"UTF-16":     {files{"cmd/a.md": "\xff\xfea\x00"}, "", []string{"not UTF-8"}},
		"large":      {files{"cmd/a.md": strings.Repeat("x", MaxTemplateBytes+1), "cmd/b.md": ""}, "command b", []string{"256 KiB"}},
	} {
		t.Run(name, func(t *testing.T) { expect(t, pack(t, c.files), c.want, c.warnings...) })
	}
}

func TestTemplateLinks(t *testing.T) {
	p := pack(t, files{"cmd/a.md": "", "kept.md": ""})
	for link, target := range map[string]string{"in.md": "../kept.md", "loop": ".", "out": t.TempDir()} {
		if err := os.Symlink(target, filepath.Join(p.Root, "cmd", link)); err != nil {
			t.Skip(err)
		}
	}
	expect(t, p, "command a, command in", `"cmd/out": skipped: a link to outside`)
}

func TestTemplateCountLimit(t *testing.T) {
	content := files{}
	for i := range maxTemplates + 5 {
		content[fmt.Sprintf("cmd/%d.md", i)] = ""
	}
	templates, warnings := pack(t, content).Templates()
	if len(templates) != maxTemplates || len(warnings) != 1 || !strings.Contains(warnings[0], "limit of 1000") {
		t.Errorf("got %d templates, warnings %q", len(templates), warnings)
	}
}

func TestFrontMatterHoweverItIsSaved(t *testing.T) {
	for text, want := range map[string]Template{
		"one\ntwo\n":                 {Body: "one\ntwo"},
		"---\nunclosed":              {Body: "---\nunclosed"},
		"---\n---\nx\n---\ny":        {Body: "x\n---\ny"},
		"---\nname: not valid\n---":  {},
		"---\nmodel: Opus\n---":      {},
		"---\ntools:\u00a0Read\n---": {Tools: []string{"read_file"}},
		"---\ntools: []\n---":        {Tools: []string{}},
		"---\ncontext: fork\n---":    {Subagent: true},
		"---\ntools:\nagent: x\n---": {Subagent: true},
		"---\nDescription: |\n  one\n  two\nargument-hint: [file, line]\n---":          {Description: "one two", ArgumentHint: "[file, line]"},
		"---\nmeta:\n  model: no\n  read-only: true\nmodel: acme/big\n---":             {Model: "acme/big", ReadOnly: true},
		"---\nrunAs: subagent\ninvocation: manual\ntools:\n- Read\n- webfetch\n---":    {Subagent: true, Manual: true, Tools: []string{"read_file", "web_fetch"}},
		"---\nallowed-tools: LS Edit, Bash(git log:*), mine\ntools: Write\n---\n\nb\n": {Body: "b", Tools: []string{"ls", "edit_file", "Bash(git log:*)", "mine"}},
	} {
		for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
			p := pack(t, files{"skills/a.md": saved})
			want.Kind, want.Name, want.Path = KindSkill, "a", filepath.Join(p.Root, "skills", "a.md")
			if got, warnings := p.Templates(); !reflect.DeepEqual(got, []Template{want}) || warnings != nil {
				t.Errorf("%q:\n got %+v %q\nwant %+v", saved, got, warnings, want)
			}
		}
	}
}

func TestExpandCommand(t *testing.T) {
	for _, c := range [][3]string{
		{"fix $ARGUMENTS.", " a \n b ", "fix a b."},
		{"$2|$1|$3|$0|$99999999999999999999", `"a b"`, `b"|"a|||`},
		{"$10 $1", "a b c d e f g h i j", "j a"},
		{"$$1 $HOME $", "a", "$1 $HOME $"},
		{"$1 $2", "$2 $$", "$2 $$"},
		{"plain", "a", "plain"},
	} {
		if got := (Template{Kind: KindCommand, Body: c[0]}).Expand(c[1]); got != c[2] {
			t.Errorf("%q with %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestExpandSkillAndAgent(t *testing.T) {
	p := pack(t, files{
		"agents/a.md": "Be strict.", "skills/s/SKILL.md": described + " $1",
		"skills/s/references/r.md": "facts\n", "skills/s/scripts/go.sh": "",
	})
	templates, _ := p.Templates()
	agent, skill := templates[0], templates[1]
	if agent.Body != "Be strict." || agent.Expand(" a  b ") != "a  b" || !agent.Subagent || agent.Manual {
		t.Errorf("got %+v", agent)
	}
	want := "# Skill: s\nd\nFile: " + skill.Path + "\n\nbody $1\n\n## Reference: r.md\n\nfacts\n\n## Scripts\n\n- " +
		filepath.Join(p.Root, "skills", "s", "scripts", "go.sh") + "\n\nArguments: x"
	if got := skill.Expand("x"); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
