package plugin

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

// frontMatter maps lower-case leaf keys to their values as text.
type frontMatter map[string]string

// splitFrontMatter parts a Markdown file. With an error the body is still good.
func splitFrontMatter(text string) (keys frontMatter, body string, err error) {
	isFence := func(line string) bool { return strings.TrimRight(line, " \t") == "---" }
	text = strings.TrimSpace(text)
	lines := strings.Split(text, "\n")
	end := 1 + slices.IndexFunc(lines[1:], isFence)
	if !isFence(lines[0]) || end == 0 {
		return nil, text, nil
	}
	body = strings.TrimSpace(strings.Join(lines[end+1:], "\n"))
	var doc yaml.Node
	// The opening fence is valid YAML, and keeps an error's line number right.
	if err := yaml.Unmarshal([]byte(strings.Join(lines[:end], "\n")), &doc); err != nil {
		return nil, body, err
	}
	if len(doc.Content) == 0 || doc.Content[0].Tag == "!!null" {
		return nil, body, nil
	}
	if doc.Content[0].Kind != yaml.MappingNode {
		return nil, body, errors.New(`expected "key: value" lines`)
	}
	keys = frontMatter{}
	keys.add(doc.Content[0])
	return keys, body, nil
}

// add flattens a mapping. An outer key wins over a nested one.
func (f frontMatter) add(mapping *yaml.Node) {
	var nested []*yaml.Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := strings.ToLower(pair[0].Value), pair[1]
		if value.Kind == yaml.MappingNode {
			nested = append(nested, value)
			continue
		}
		value = cmp.Or(value.Alias, value)
		if _, taken := f[key]; !taken && value.Tag != "!!null" {
			f[key] = valueText(key, value)
		}
	}
	for _, inner := range nested {
		f.add(inner)
	}
}

func valueText(key string, value *yaml.Node) string {
	if value.Kind != yaml.SequenceNode {
		return strings.TrimSpace(value.Value)
	}
	var items []string
	for _, item := range value.Content {
		items = append(items, item.Value)
	}
	text := strings.Join(items, ", ")
	if key == "argument-hint" { // "[file]" is meant as text, and YAML reads a list
		return "[" + text + "]"
	}
	return text
}

func (f frontMatter) line(key string) string { return strings.Join(strings.Fields(f[key]), " ") }

func (f frontMatter) is(key string, values ...string) bool {
	return slices.Contains(values, strings.ToLower(f[key]))
}

func (f frontMatter) isTrue(key string) bool { return f.is(key, "true", "yes", "on", "1") }

// configure sets what only skills and agents have.
func (f frontMatter) configure(t *Template) {
	if validName(f["name"]) {
		t.Name = f["name"]
	}
	if !f.is("model", "sonnet", "opus", "haiku", "inherit") {
		t.Model = f["model"]
	}
	t.Tools = f.tools()
	t.ReadOnly = f.isTrue("read-only")
	t.Subagent = t.Kind == KindAgent || f.is("runas", "subagent") || f.is("context", "fork") || f["agent"] != ""
	t.Manual = t.Kind == KindAgent || f.is("invocation", "manual") || f.isTrue("disable-model-invocation")
}

// toolWord keeps a restriction such as "Bash(git log:*)" in one piece. That
// names no tool of ours, so it never grants the unrestricted one.
var toolWord = lazy.Regexp(`[^\s,(]+(\([^)]*\))?`)

func (f frontMatter) tools() []string {
	list, given := f["allowed-tools"]
	if !given {
		list, given = f["tools"]
	}
	if !given || list == "*" {
		return nil
	}
	tools := []string{}
	for _, word := range toolWord().FindAllString(list, -1) {
		tools = append(tools, ourToolName(word))
	}
	return tools
}

// ourToolName translates Claude's name for a tool, and keeps any other.
func ourToolName(name string) string {
	switch lower := strings.ToLower(name); lower {
	case "read", "write", "edit":
		return lower + "_file"
	case "bash", "grep", "glob", "ls":
		return lower
	case "webfetch", "websearch":
		return "web_" + strings.TrimPrefix(lower, "web")
	}
	return name
}
