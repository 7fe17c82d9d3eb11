package plugin

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/internal/permission"
	"github.com/reasonix-ls/reasonix-ls/internal/realpath"
)

const claudeHooksFile = "hooks/hooks.json"

// readClaudeHooks reads a package's hooks in Claude Code's format: those of
// hooks/hooks.json, and those of declared, which is the key "hooks" of its
// manifest. That may be absent, a table, a file's path, or a list of these.
// Every mistake is a warning.
func readClaudeHooks(declared node, root string) []Hook {
	var hooks hookList
	readHooksFile(declared, root, claudeHooksFile, false, hooks.addClaudeTable)
	items := []node{declared}
	if !declared.present() || declared.raw.Kind() == '[' {
		items = declared.list()
	}
	for _, item := range items {
		if item.raw.Kind() != '"' {
			leniently(item, hooks.addClaudeTable)
			continue
		}
		rel := filepath.Clean(strings.TrimPrefix(strings.TrimSpace(item.text()), "${CLAUDE_PLUGIN_ROOT}/"))
		readHooksFile(item, root, rel, true, func(table node) {
			if filepath.ToSlash(rel) != claudeHooksFile {
				hooks.addClaudeTable(table)
			}
		})
	}
	return hooks
}

// readHooksFile gives read the JSON of a file under root, and adds what is wrong
// with it to the warnings of n.
func readHooksFile(n node, root, rel string, mustExist bool, read func(node)) {
	realRoot, err := realpath.Existing(root)
	if err != nil {
		return
	}
	n.files = append(n.files, filepath.Join(root, rel))
	files := tree{report: report{warnings: n.warnings}, root: root, realRoot: realRoot}
	file, found := files.find(filepath.Join(root, rel))
	var text string
	if found {
		text, found = files.read(file)
	}
	explained := len(files.warnings) > len(n.warnings)
	n.warnings = files.warnings
	top := node{n.report, filepath.ToSlash(rel), bytes.TrimSpace([]byte(text))}
	if !found {
		if mustExist || explained {
			n.mistakes++
		}
		if mustExist && !explained {
			top.warn("not run: there is no such file")
		}
		return
	}
	if err := json.Unmarshal([]byte(text), new(jsontext.Value)); err != nil {
		n.mistakes++
		top.warn("not run: %v", syntaxError([]byte(text), err))
		return
	}
	leniently(top, read)
}

// addClaudeTable takes a table of events, with or without {"hooks": …} around it.
func (l *hookList) addClaudeTable(table node) {
	events := table.object()
	if events.members["hooks"] != nil {
		events = events.get("hooks").object()
	}
	for _, event := range events.names() {
		if event == "description" || event == "$schema" || !knownEvent(events.get(event), event) {
			continue
		}
		leniently(events.get(event), func(groups node) {
			for _, group := range groups.list() {
				leniently(group, func(group node) { l.addClaudeGroup(event, group.object()) })
			}
		})
	}
}

func (l *hookList) addClaudeGroup(event string, group object) {
	shared := Hook{Event: event, Format: HookClaude}
	if matcher := group.get("matcher"); event != EventUserPromptSubmit && event != EventStop {
		shared.Match = strings.TrimSpace(matcher.text())
		// Names, alone or in a list, are exact. Anything else is searched for.
		pattern, names := shared.Match, madeOf(shared.Match, alphanumeric+"_-|, ")
		if names {
			pattern = strings.NewReplacer(",", "|", " ", "").Replace(pattern)
		}
		shared.pattern = compileMatch(matcher, pattern, names)
		shared.warnMisnamed(matcher)
	}
	items := group.get("hooks")
	if !items.present() {
		items.fail("is missing; commands stand in a list of that name")
	}
	if group.err != nil {
		return
	}
	group.get("description")
	group.warnUnknown()
	for _, item := range items.list() {
		l.add(item, func(o object) Hook { return claudeHook(shared, o) })
	}
}

func claudeHook(h Hook, o object) Hook {
	if kind := strings.ToLower(strings.TrimSpace(o.get("type").text())); kind != "command" && kind != "" {
		o.failUnsupported(`its type is %q, and only "command" is supported`, kind)
	}
	if o.get("asyncRewake").boolean() {
		o.failUnsupported(`"asyncRewake" is not supported`)
	}
	h.If = readCondition(o.get("if"), h.Event)
	h.Command = o.get("command").requiredText()
	h.readStart(o)
	usual := 10 * time.Minute
	if h.Event == EventUserPromptSubmit {
		usual = 30 * time.Second
	}
	h.Timeout = readHookTimeout(o.get("timeout"), time.Second, usual)
	for _, unused := range []string{"description", "statusMessage", "once"} {
		o.get(unused)
	}
	if o.err == nil {
		o.warnUnknown()
	}
	return h
}

// readCondition reads the permission rule under "if".
func readCondition(n node, event string) string {
	rule := strings.TrimSpace(n.text())
	tool, _, hasPattern := strings.Cut(rule, "(")
	switch _, err := permission.Parse(rule); {
	case rule == "":
	case !isToolEvent(event):
		n.fail("it never holds at %s, which is about no tool", event)
	case err != nil:
		n.fail("%v", err)
	case hasPattern && !slices.Contains([]string{"Bash", "Read", "Write", "Edit"}, tool):
		n.failUnsupported("only Bash, Read, Write and Edit take a pattern")
	}
	return rule
}
