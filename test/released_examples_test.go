package test

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func TestReleasedExamplePluginsBuildAndRun(t *testing.T) {
	w := newWorld(t)
	examples := releasedExamples(t, "secret-guard", "todo-panel", "dry-run")
	// A version manager's shim needs the real home folder, so go to the interpreter itself.
	python, err := exec.Command(tool(t, "python3"), "-c", "import sys; print(sys.executable, end='')").Output()
	must(t, err)
	w.setenv("PATH", filepath.Dir(string(python)))
	w.write(filepath.Join(examples, "model-router", "rules.json"), `{"rules": [{"file": "*.md", "model": "mock/small"}]}`)
	names := []string{"secret-guard", "todo-panel", "dry-run", "model-router"}
	for _, name := range names {
		w.use(filepath.Join(examples, name))
	}
	w.start()
	for _, name := range names {
		w.WaitPlugin(name, "running")
	}

	code := w.open("client.js", "// TODO: rotate it\nconst key = \""+fakeSecret+"\";\nconnect(key);\n")
	equal(t, w.ask("Is "+fakeSecret+" valid?", about(code)).Model, "mock/big")
	has(t, w.sent(), "connect(key);", "[REDACTED]")
	lacks(t, string(w.lastRequest().Body), fakeSecret)
	w.try("hi", about(w.open("prod.tfvars", "entries\n"))).Refused("secret-guard", "prod.tfvars")

	equal(t, w.ask("hi", about(w.open("notes.md", "words\n"))).Model, "mock/small")
	has(t, w.ask("echo this", about(code), obj{"model": dryRun}).Text, "not a model", "echo this", "connect(key);")

	w.write("unopened.py", "# TODO: found by a scan\n")
	code.Pick("Open", "TODOs")
	panel := w.WaitShown("client.js:1", "rotate it")
	code.Pick("Rescan")
	panel.WaitDisk("unopened.py:1", "found by a scan")
}
