package test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func (w *world) pluginCLI(args ...string) outcome {
	w.t.Helper()
	return w.exec(server, append([]string{"plugin"}, args...)...)
}

// pluginSource writes a package whose program only exits, and returns its folder.
func (w *world) pluginSource(name, runtime string) string {
	must(w.t, os.Chmod(w.write(name+"/run", "#!/bin/sh\necho missing module >&2\nexit 3\n"), 0o700))
	return filepath.Dir(w.write(name+"/reasonix-plugin.json", fmt.Sprintf(`{"name":%q,"runtime":{%s}}`, name, runtime)))
}

func (w *world) pluginShown(target string) (shown struct {
	Name     string   `json:"name"`
	State    string   `json:"state"`
	Root     string   `json:"root"`
	Commit   string   `json:"commit"`
	Warnings []string `json:"warnings"`
}) {
	w.t.Helper()
	must(w.t, json.Unmarshal([]byte(w.pluginCLI("show", "--json", target).ok(w.t)), &shown))
	return shown
}

func (w *world) pluginCopies() int {
	copies, _ := os.ReadDir(filepath.Join(w.home, "plugins"))
	return len(copies)
}

func TestPluginCLINeedsTrust(t *testing.T) {
	each(t, map[string]string{"install": "install", "link": "link"}, func(t *testing.T, w *world, verb string) {
		dir := w.pluginSource("guard", `"entry":"./run","args":["\u001b[2Jx"]`)
		unanswered := w.pluginCLI(verb, dir)
		unanswered.fails(t, "--yes")
		has(t, unanswered.stdout, "FULL TRUST", "fails open", `run" "\x1b[2Jx"`)
		lacks(t, unanswered.stdout, "\x1b")
		equal(t, w.pluginCopies(), 0)
		has(t, w.pluginCLI("list").ok(t), "No plugins")

		w.exec("sh", "-c", `echo Y | "$@"`, "sh", server, "plugin", verb, dir).ok(t)
		w.pluginCLI("disable", "guard").ok(t)
		equal(t, w.pluginShown("guard").State, "disabled")
		w.pluginCLI("remove", "guard").ok(t)
		equal(t, w.pluginCopies(), 0)
		has(t, w.read("guard/run"), "exit 3")
	})
}

func TestPluginCLICopiesOnlyThePackage(t *testing.T) {
	w := newWorld(t)
	dir := w.pluginSource("guard", `"entry":"./alias"`)
	w.write("guard/.git/HEAD", "")
	must(t, os.Symlink(w.path("guard/run"), w.path("guard/alias")))
	must(t, os.Symlink(w.write("secret", "s"), w.path("guard/leak")))
	has(t, w.pluginCLI("install", "--yes", dir).ok(t), `"leak" is not copied`)
	must(t, os.RemoveAll(dir))
	shown := w.pluginShown("guard")
	equal(t, shown.Warnings, []string{}) // so the program is there, and executable
	files, err := os.ReadDir(shown.Root)
	must(t, err)
	lacks(t, fmt.Sprint(files), ".git", "leak")

	w.pluginCLI("install", "--yes", w.pluginSource("out", `"entry":"../secret"`)).fails(t, "outside the package")
	must(t, os.Truncate(w.write("big/blob", ""), 257<<20))
	w.pluginCLI("install", "--yes", w.pluginSource("big", `"entry":"run"`)).fails(t, "256 MiB")
	w.pluginCLI("install", "--yes", "--name", "../x", "big").fails(t, "--name")
	equal(t, w.pluginCopies(), 1)
}

func TestPluginCLIInstallsFromGitAndReplaces(t *testing.T) {
	w := newWorld(t)
	dir := w.pluginSource("guard", `"entry":"run"`)
	commit := w.exec("sh", "-c", "cd guard && git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm a && git rev-parse HEAD").ok(t)
	w.pluginCLI("install", "--yes", "file://"+dir).ok(t)
	equal(t, w.pluginShown("guard").Commit, strings.TrimSpace(commit))
	equal(t, w.pluginShown("guard").Warnings, []string{})
	w.pluginCLI("install", "--yes", dir).fails(t, "--replace")
	w.pluginCLI("install", "--yes", "--replace", dir).ok(t)
	w.pluginCLI("install", "--yes", "file://"+dir+"-missing").fails(t, "can't fetch")
	equal(t, w.pluginCopies(), 1)
}

func TestPluginCLIConcurrentInstallsKeepTheList(t *testing.T) {
	w := newWorld(t)
	dir := w.pluginSource("guard", `"entry":"run"`)
	list := w.write(filepath.Join(w.home, "plugins.json"), "\uFEFF"+`{"version":1,"note":"top","plugins":[{"name":"old","root":"gone","pin":"inner"}]}`)
	var all sync.WaitGroup
	for i := range 8 {
		terminal := *w // exec writes to its world
		all.Go(func() { terminal.pluginCLI("install", "--yes", "--name", fmt.Sprint("p", i%4), dir) })
	}
	all.Wait()
	has(t, w.read(list), `"p0"`, `"p1"`, `"p2"`, `"p3"`, `"note": "top"`, `"pin": "inner"`)
	equal(t, w.pluginCopies(), 4)

	w.write(list, `{"version":2,"plugins":{}}`)
	w.pluginCLI("link", "--yes", dir).fails(t, "update reasonix-ls")
	equal(t, w.read(list), `{"version":2,"plugins":{}}`)
}

func TestPluginCLIReadsTheReasonixHome(t *testing.T) {
	w := newWorld(t)
	text := fmt.Sprintf(`{"plugins":[{"name":"theirs","root":%q,"enabled":true,"status":"disabled_incompatible"}]}`, w.pluginSource("guard", `"entry":"run"`))
	list := w.write(filepath.Join(w.folder("reasonix-home"), "plugin-packages.json"), text)
	equal(t, w.pluginShown("theirs").State, "enabled")
	w.pluginCLI("disable", "theirs").ok(t)
	equal(t, w.pluginShown("theirs").State, "disabled")
	w.pluginCLI("remove", "theirs").fails(t, "belongs to Reasonix")
	equal(t, w.read(list), text)
	w.write(list, "{")
	listed := w.pluginCLI("list")
	has(t, listed.ok(t)+listed.stderr, "No plugins", list)
}

func TestPluginCLIDoctor(t *testing.T) {
	w := newWorld(t)
	good := w.plugin("good").Watch("tool.before").Action("tidy", "Tidy up", nil)
	good.Handle("extension/initialize", func(c *puppet.Call) any { c.Stderr("warming up"); return nil })
	has(t, w.pluginCLI("doctor", good.Dir).ok(t), "tool.before", "Tidy up", "handshake", "warming up", "ok")

	eager := w.plugin("eager")
	eager.Form, eager.Handshake = puppet.V2, obj{"subscriptions": []string{"tool.before"}}
	has(t, w.pluginCLI("doctor", eager.Dir).stdout, "does not declare", "take it out of the sidecar")

	w.pluginCLI("link", "--yes", w.pluginSource("bad", `"entry":"run"`)).ok(t)
	report := w.pluginCLI("doctor")
	report.fails(t, "bad")
	has(t, report.stdout, "FAILED", "missing module", "fix")
}

func TestPluginCLIShowsContributions(t *testing.T) {
	w := newWorld(t)
	w.write("notes/skills/review/SKILL.md", "---\nname: review\ndescription: Reviews a diff\n---\nReview it.\n")
	w.write("notes/reasonix-plugin.json", `{"name":"notes","skills":"skills","colour":1}`)
	has(t, w.pluginCLI("show", "notes").ok(t), "skill", "Reviews a diff", "colour: unknown key")
	w.write("notes/reasonix-plugin.json", `{"name":"notes",}`)
	w.pluginCLI("show", "--json", "notes").fails(t, "reasonix-plugin.json", "line 1")
}

func TestPluginCLIRequiredGuardsFailClosed(t *testing.T) {
	each(t, map[string]string{"manifest": "project/guard/reasonix-plugin.json", "list": "ls-home/plugins.json"}, func(t *testing.T, w *world, file string) {
		w.pluginCLI("link", "--yes", w.pluginSource("guard", `"entry":"run","required":true`)).ok(t)
		w.write(filepath.Join(w.dir, file), "{")
		w.cli("ask", "hello").fails(t, "required plugin", filepath.Base(file))
		w.modelCalls(0)
	})
}
