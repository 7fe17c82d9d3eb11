package plugin

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

// frontMatter maps lower-case leaf keys to their values as text.
type frontMatter map[string]string

// splitFrontMatter parts a Markdown file. With an error the body is still good.
// Under Claude Code's rules a value needs no quotes, and nested keys are passed over.
func splitFrontMatter(text string, claude bool) (keys frontMatter, body string, err error) {
	isFence := func(line string) bool { return strings.TrimRight(line, " \t") == "---" }
	text = strings.TrimSpace(text)
	lines := strings.Split(text, "\n")
	end := 1 + slices.IndexFunc(lines[1:], isFence)
	if isFence(lines[0]) && end == 0 && len(lines) > 1 && keyLine().MatchString(lines[1]) {
		return nil, text, errors.New(`no "---" line ends it`)
	}
	if !isFence(lines[0]) || end == 0 {
		return nil, text, nil
	}
	body = strings.TrimSpace(strings.Join(lines[end+1:], "\n"))
	for i, line := range lines[:end] { // Text from a web page has these, and YAML takes them for letters.
		lines[i] = strings.ReplaceAll(line, "\u00a0", " ")
	}
	var doc yaml.Node
	// The opening fence is valid YAML, and keeps an error's line number right.
	err = yaml.Unmarshal([]byte(strings.Join(lines[:end], "\n")), &doc)
	if err != nil && claude {
		err = yaml.Unmarshal([]byte(quoteValues(lines[:end])), &doc)
	}
	if err != nil {
		return nil, body, err
	}
	if len(doc.Content) == 0 || doc.Content[0].Tag == "!!null" {
		return nil, body, nil
	}
	if doc.Content[0].Kind != yaml.MappingNode {
		return nil, body, errors.New(`expected "key: value" lines`)
	}
	keys = frontMatter{}
	keys.add(doc.Content[0], !claude)
	return keys, body, nil
}

var keyLine = lazy.Regexp(`^([a-z][\w-]*):(\s.*|$)`)

// quoteValues makes text of each key's value that is not valid YAML. A value
// goes on up to the next line that starts with a key in lower case.
func quoteValues(lines []string) string {
	out := slices.Clone(lines)
	for end, i := len(lines), len(lines)-1; i > 0; i-- {
		match := keyLine().FindStringSubmatch(lines[i])
		if match == nil {
			continue
		}
		if entry := strings.Join(lines[i:end], "\n"); yaml.Unmarshal([]byte(entry), new(yaml.Node)) != nil {
			clear(out[i:end])
			out[i] = match[1] + ": " + strconv.Quote(entry[len(match[1])+1:])
		}
		end = i
	}
	return strings.Join(out, "\n")
}

// add takes a mapping's keys and, with flatten, the nested ones. An outer key wins.
func (f frontMatter) add(mapping *yaml.Node, flatten bool) {
	var nested []*yaml.Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := strings.ToLower(pair[0].Value), pair[1]
		if value.Kind == yaml.MappingNode && flatten {
			nested = append(nested, value)
			continue
		}
		value = cmp.Or(value.Alias, value)
		if _, taken := f[key]; !taken && value.Tag != "!!null" {
			f[key] = valueText(key, value)
		}
	}
	for _, inner := range nested {
		f.add(inner, flatten)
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

// read fills in t from the text of its file. With an error only the front matter is lost.
func (t *Template) read(text string) (frontMatter, error) {
	keys, body, err := splitFrontMatter(text, t.Claude)
	t.Body, t.Description, t.ArgumentHint = body, keys.line("description"), keys.line("argument-hint")
	isCommand := t.Kind == KindCommand || t.Kind == KindPrompt
	t.Manual = isCommand || keys.is("invocation", "manual") || keys.isTrue("disable-model-invocation")
	if isCommand && !t.Claude {
		return keys, err
	}
	if !isCommand && validName(keys["name"]) {
		t.Name = keys["name"]
	}
	if !keys.is("model", "sonnet", "opus", "haiku", "inherit") {
		t.Model = keys["model"]
	}
	t.Tools, t.DeniedTools = keys.tools(), keys.deniedTools()
	t.ReadOnly = keys.isTrue("read-only") || keys.is("permissionmode", "plan")
	t.Subagent = t.Kind == KindAgent || keys.is("runas", "subagent") || keys.is("context", "fork") || keys["agent"] != "" && !t.Claude
	t.Unlisted = keys.is("user-invocable", "false")
	if t.Claude {
		t.Description = strings.TrimSpace(t.Description + " " + keys.line("when_to_use"))
		t.Arguments, t.Skills, t.Agent = keys.words("arguments"), keys.words("skills"), keys.line("agent")
	}
	return keys, err
}

// listWord keeps the commas of a glob such as *.{ts,tsx}.
var listWord = lazy.Regexp(`(?:\{[^}]*\}|[^\s,])+`)

// words reads a list, or text with commas or spaces between its items.
func (f frontMatter) words(key string) []string { return listWord().FindAllString(f[key], -1) }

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

// deniedTools takes away all of a tool that is named with a restriction, and every
// way to change a file along with Write or Edit.
func (f frontMatter) deniedTools() (tools []string) {
	for _, word := range toolWord().FindAllString(cmp.Or(f["disallowedtools"], f["disallowed-tools"]), -1) {
		name, _, _ := strings.Cut(word, "(")
		name = ourToolName(name)
		tools = append(tools, name)
		if name == "write_file" || name == "edit_file" {
			tools = append(tools, "move_file", "delete_file")
		}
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
	case "multiedit":
		return "edit_file"
	case "skill":
		return "run_skill"
	case "webfetch", "websearch":
		return "web_" + strings.TrimPrefix(lower, "web")
	}
	return name
}
