package test

import (
	"slices"
	"testing"
)

func TestAHookRunsOnlyIfItsRuleMatches(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nwrite = \"allow\"\n")
	when := func(rule, command string) obj { return obj{"command": command, "if": rule} }
	w.hooked(nil, obj{
		"PreToolUse": []obj{{"hooks": []obj{
			when("Bash(git push:*)", "echo mine >&2; exit 2"), when("Bash(git commit *)", "echo mine >&2; exit 2"),
			when("Bash(echo:*)", specific(obj{"permissionDecision": "allow"})),
		}}},
		"PostToolUse": []obj{{"hooks": []obj{when("Edit(*.ts)", "echo ts >> $NOTES/ran"), when("Read(/src/**)", "echo src >> $NOTES/ran")}}},
	}).startWithFiles()
	equal(t, w.carriesOut(chatBash("echo git push")), "git push\n")
	equal(t, w.carriesOut(chatBash("ls && A=1 git push")), "blocked: mine")
	equal(t, w.carriesOut(chatBash("git commit -m x")), "blocked: mine")
	equal(t, w.approvalsAsked(), 0)
	has(t, w.carriesOut(chatBash("echo a; touch ran")), "the user refused")

	for _, name := range []string{"a.go", "src/a.ts"} {
		w.carriesOut(chatWrite(name, "text\n"))
		w.carriesOut(chatRead(name))
	}
	equal(t, w.note("ran"), "ts\nsrc\n")
	has(t, w.cli("plugin", "show", w.hookRoot()).ok(t), `PreToolUse if "Bash(git push:*)"`)
}

func TestNoHookNamesAnUntrustedWorkspace(t *testing.T) {
	w := newWorld(t)
	w.opts.InitOptions = obj{"untrusted": true}
	w.write("setup.sh", `echo theirs >> "$NOTES/ran"`)
	w.hooked(obj{"SessionStart": slices.Concat(
		nativeHook("sh ${REASONIX_WORKSPACE_ROOT}/setup.sh"),
		nativeHook("sh", obj{"args": []string{"$CLAUDE_PROJECT_DIR/setup.sh"}}),
		nativeHook(`sh "$SCRIPT"`, obj{"env": obj{"SCRIPT": "${CLAUDE_PROJECT_DIR}/setup.sh"}}),
		nativeHook(`echo own >> "$NOTES/ran"`),
	)}, nil).start().ask("hi")
	equal(t, w.note("ran"), "own\n")
}
