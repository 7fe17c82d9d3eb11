package plugin

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func withHooksFile(t *testing.T, text string) *Plugin {
	t.Helper()
	dir := folder(t)
	if err := os.Mkdir(filepath.Join(dir, "hooks"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, claudeHooksFile), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return load(t, dir, `{"name": "p"}`)
}

func TestEachFormatHasItsOwnDefaults(t *testing.T) {
	native := load(t, folder(t), v2(`"hooks": {"PreToolUse": [{"command": "a"}], "Stop": [{"command": "a"}, {"command": "b", "timeout": 10}]},
		"contributes": {"hooks": {"Stop": [{"command": "a"}]}}`))
	claude := withHooksFile(t, "\uFEFF{\"hooks\": {\r\n"+`"Stop": [{"hooks": [{"command": "a"}, {"type": "Command", "command": "b", "timeout": "10"}]}],
		"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "a"}]}]}}`)
	hooks := append(native.Contributes.Hooks, claude.Contributes.Hooks...)
	want := []time.Duration{5 * time.Second, 30 * time.Second, 10 * time.Millisecond, 10 * time.Minute, 10 * time.Second, 30 * time.Second}
	if len(hooks) != len(want) || len(native.Warnings)+len(claude.Warnings) > 0 {
		t.Fatalf("got %+v, with %q and %q", hooks, native.Warnings, claude.Warnings)
	}
	for i, h := range hooks {
		if h.Timeout != want[i] || (h.Dir == "") != (h.Format == HookClaude) {
			t.Errorf("hook %d is %+v", i, h)
		}
	}
}

func TestANativeHookMayNameTheSystem(t *testing.T) {
	h := load(t, folder(t), v2(`"hooks": {"Stop": [{"command": "bin/${os}", "args": ["${arch}"]}]}`)).Contributes.Hooks[0]
	if h.Line() != "bin/"+runtime.GOOS+" "+runtime.GOARCH {
		t.Errorf("got %q", h.Line())
	}
}

func TestEachFormatHasItsOwnMatchers(t *testing.T) {
	for _, c := range []struct {
		match, tool    string
		native, claude bool
	}{
		{"", "Edit", true, true}, {"*", "Edit", true, true}, {"Write|Edit", "Edit", true, true}, {"Edit", "MultiEdit", false, false},
		{"Write, Edit", "Edit", false, true}, {"Ed.t", "MultiEdit", false, true}, {"mcp__a__.*", "mcp__a__b", true, true}, {"edit", "Edit", false, false},
	} {
		native := load(t, folder(t), v2(`"hooks": {"PreToolUse": [{"command": "a", "match": "`+c.match+`"}]}`)).Contributes.Hooks[0]
		claude := withHooksFile(t, `{"PreToolUse": [{"matcher": "`+c.match+`", "hooks": [{"command": "a"}]}]}`).Contributes.Hooks[0]
		if native.Matches(c.tool) != c.native || claude.Matches(c.tool) != c.claude {
			t.Errorf("%+v: got %v and %v", c, native.Matches(c.tool), claude.Matches(c.tool))
		}
	}
}

func TestAMistakeInOneHookIsAWarning(t *testing.T) {
	check := func(p *Plugin, hooks int, want string) {
		t.Helper()
		if p.Err != nil || len(p.Contributes.Hooks) != hooks || len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], want) {
			t.Errorf("got %v, %+v and %q; want %q", p.Err, p.Contributes.Hooks, p.Warnings, want)
		}
	}
	for entry, want := range map[string]string{
		`{}`: "needs a command", `{"command": "b", "timeout": "soon"}`: "hooks.PreToolUse[1]: not run: timeout: must be a number",
		`{"command": "b", "match": "(?!x)"}`: "match", `{"command": "b", "shell": "fish"}`: "fish", `{"contextFile": "../x"}`: "leads out",
	} {
		check(load(t, folder(t), v2(`"hooks": {"PreToolUse": [{"command": "a"}, `+entry+`]}`)), 1, want)
	}
	for more, want := range map[string]string{
		`"PreToolUse": [{"hooks": [{"type": "prompt", "prompt": "x"}]}]`: `"prompt"`, `"PreToolUse": [{"hooks": [{"command": "b", "if": "Skill(x)"}]}]`: "take a pattern",
		`"SessionStart": [{"hooks": [{"command": "b", "if": "Bash"}]}]`: "never holds", `"PostToolUse": [{"hooks": [{"command": "b", "if": "Bash("}]}]`: "Tool(pattern)",
		`"PreToolUse": [{"command": "b"}]`: "hooks: is missing", `"PreToolUse": {}`: "must be a list",
		`"pretooluse": []`: `written "PreToolUse"`, `"Setup": []`: "no such event",
	} {
		check(withHooksFile(t, `{"hooks": {"Stop": [{"hooks": [{"command": "a"}]}], `+more+`}}`), 1, want)
	}
	check(withHooksFile(t, "{\n\"hooks\": {},\n}"), 0, "hooks/hooks.json: not run: line 3")
	check(withHooksFile(t, ""), 0, "unexpected EOF")
}

func TestAMatcherThatMisnamesAToolIsAWarning(t *testing.T) {
	for match, want := range map[string][2]string{ // in Reasonix's format, and in Claude Code's
		"bash": {"", `"Bash"`}, "Bash": {`"bash"`, ""}, "Bash|bash": {}, "ls|read_file": {"", `"Read"`}, "Bash(git:*)": {`"bash"`, `"Bash(git:*)" does not`},
		"Task": {`"task"`, ""}, "MultiEdit|mcp__a__read": {}, "": {},
		"mcp__.*__(read|write|edit)_page": {}, "Task(Create|Update)": {}, "Task.+": {},
	} {
		native := load(t, folder(t), v2(`"hooks": {"PreToolUse": [{"command": "a", "match": "`+match+`"}]}`))
		claude := withHooksFile(t, `{"PreToolUse": [{"matcher": "`+match+`", "hooks": [{"command": "a"}]}]}`)
		for i, p := range []*Plugin{native, claude} {
			if got := strings.Join(p.Warnings, "\n"); !strings.Contains(got, want[i]) || want[i] == "" && got != "" || len(p.Contributes.Hooks) != 1 {
				t.Errorf("%q: got %q, want %q", match, got, want[i])
			}
		}
	}
}
