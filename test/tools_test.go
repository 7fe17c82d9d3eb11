package test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/proc"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

const bashAllowed = "[permissions]\nbash = \"allow\""

// beginTool starts a turn in which the model calls one tool.
func (w *world) beginTool(name string, args obj, more ...obj) *editor.Pending {
	w.t.Helper()
	arguments, err := json.Marshal(args)
	must(w.t, err)
	w.model.Script(mockmodel.Reply{ToolCalls: []mockmodel.ToolCall{{ID: "call_1", Name: name, Arguments: string(arguments)}}})
	return w.begin("use the tool", more...)
}

// toolAnswer waits for a turn, and returns what the model was told of its call.
func (w *world) toolAnswer(pending *editor.Pending) string {
	w.t.Helper()
	pending.Wait().OK()
	messages := w.lastRequest().Messages
	last := messages[len(messages)-1]
	equal(w.t, last.ToolCallID, "call_1")
	return last.Content
}

func (w *world) runTool(name string, args obj, more ...obj) string {
	w.t.Helper()
	return w.toolAnswer(w.beginTool(name, args, more...))
}

func (w *world) writeTree(files map[string]string) {
	for name, text := range files {
		w.write(name, text)
	}
}

// pidIn waits for a command to write a process id to a file.
func (w *world) pidIn(name string) (pid int) {
	w.t.Helper()
	w.Until("a process id in "+name, func() bool {
		data, _ := os.ReadFile(w.path(name))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(data)))
		return pid != 0
	})
	return pid
}

func TestToolsReadFileInPages(t *testing.T) {
	w := newWorld(t).start()
	w.writeTree(map[string]string{
		"a.txt": "\uFEFFone\r\ntwo\r\nthree", "empty": "", "image": "\x00\x01", "many": strings.Repeat("x\n", 2500),
		"wide": strings.Repeat(strings.Repeat("x", 1023)+"\n", 300), "line": strings.Repeat("é", 100_000),
	})
	equal(t, w.runTool("read_file", obj{"path": "a.txt", "intent": "full"}), "1→one\n2→two\n3→three\n")
	equal(t, w.runTool("read_file", obj{"path": w.path("a.txt"), "offset": 1, "limit": 1}), "2→two\n[1 more lines; continue with offset 2]\n")
	for path, want := range map[string]string{
		"many": "continue with offset 2000]", "wide": "continue with offset 100]", "line": "é [line cut at 102400 bytes]",
		"empty": "empty", "image": "binary", "absent": "can't be read", "": "path is required",
	} {
		has(t, w.runTool("read_file", obj{"path": path}), want)
	}
	has(t, w.runTool("read_file", obj{"path": "a.txt", "offset": 3}), "has 3 lines")
	has(t, w.runTool("read_file", obj{"path": "a.txt", "limit": "all"}), "limit")
}

func TestToolsSeeUnsavedText(t *testing.T) {
	w := newWorld(t).start()
	w.open("a.go", "x=1\n").Replace("1", "2")
	w.Open(w.uri("new/b.go"), "x=3\n")
	equal(t, w.runTool("read_file", obj{"path": "a.go"}), "1→x=2\n")
	equal(t, w.runTool("read_file", obj{"path": "new/b.go"}), "1→x=3\n")
	equal(t, w.runTool("grep", obj{"pattern": `x=\d$`}), "a.go:1:x=2\nnew/b.go:1:x=3")
	equal(t, w.runTool("glob", obj{"pattern": "*.go"}), "a.go\nnew/b.go")
	equal(t, w.runTool("ls", obj{}), "a.go\nnew/")
	equal(t, w.runTool("ls", obj{"path": "new"}), "new/b.go")
}

func TestToolsRespectGitignore(t *testing.T) {
	w := newWorld(t).start()
	w.writeTree(map[string]string{
		".gitignore": "\uFEFF*.log\r\nbuild/\r\n", "src/.gitignore": "gen.go\n!keep.log\n", ".git/info/exclude": "mine\n",
		".git/HEAD": "hit", "mine": "hit", "a.log": "hit", "build/out": "hit", "gen.go": "hit\r\n", "image": "hit\x00",
		"src/gen.go": "hit", "src/keep.log": "hit", "src/deep/b.log": "hit", "src/deep/c.go": "hit",
	})
	equal(t, w.runTool("grep", obj{"pattern": "^hit$"}), "gen.go:1:hit\nsrc/deep/c.go:1:hit\nsrc/keep.log:1:hit")
	equal(t, w.runTool("grep", obj{"pattern": "hit", "path": "src/deep"}), "src/deep/c.go:1:hit")
	equal(t, w.runTool("grep", obj{"pattern": "hit", "path": "build"}), "build/out:1:hit")
	for _, pattern := range []string{"src/**/*.go", "./src/*/c.go", w.root + "/src/**/*.go"} {
		equal(t, w.runTool("glob", obj{"pattern": pattern}), "src/deep/c.go")
	}
	equal(t, w.runTool("ls", obj{"path": "src", "recursive": true}), "src/.gitignore\nsrc/deep/\nsrc/deep/c.go\nsrc/keep.log")
}

func TestToolsSayWhenASearchIsCutOrWrong(t *testing.T) {
	w := newWorld(t).start()
	w.writeTree(map[string]string{"many": strings.Repeat("hit\n", 201), "wide": strings.Repeat("w", 999), "huge": strings.Repeat("h", 5<<20)})
	has(t, w.runTool("grep", obj{"pattern": "hit"}), "many:200:hit\n[cut at 200 results", "over 4 MiB were not searched: 1")
	has(t, w.runTool("grep", obj{"pattern": "w"}), "w [line cut at 400 bytes]")
	has(t, w.runTool("grep", obj{"pattern": "("}), "not valid RE2")
	has(t, w.runTool("glob", obj{"pattern": "["}), "must be a glob")
	has(t, w.runTool("glob", obj{"pattern": "*.rs"}), "nothing found")
	has(t, w.runTool("ls", obj{"path": "absent"}), "absent does not exist")
}

func TestToolsLeaveOutExcludedAndWithheldFiles(t *testing.T) {
	w := newWorld(t)
	w.config("[privacy]\nexclude = [\"vault\"]")
	w.plugin("guard").On(extension.PointResourcesChanged, puppet.When("held.txt", puppet.Block("not for models"))).
		On(extension.PointResourceLoad, puppet.When("blocked.txt", puppet.Block("not for models")))
	w.start()
	w.writeTree(map[string]string{".env": "hit hush", "vault/a": "hit hush", "blocked.txt": "hit hush", "open.txt": "hit"})
	w.open("held.txt", "hit hush")
	must(t, os.Symlink(".env", w.path("alias")))
	for path, cause := range map[string]string{
		".env": "excluded", "vault/a": "excluded", "alias": "excluded", "held.txt": "not for models", "blocked.txt": "not for models",
	} {
		answer := w.runTool("read_file", obj{"path": path})
		has(t, answer, cause)
		lacks(t, answer, "hush")
		lacks(t, w.runTool("grep", obj{"pattern": "hit", "path": path}), "hush")
	}
	equal(t, w.runTool("grep", obj{"pattern": "hit"}), "open.txt:1:hit")
	equal(t, w.runTool("glob", obj{"pattern": "**"}), "blocked.txt\nopen.txt")
	equal(t, w.runTool("ls", obj{"recursive": true}), "blocked.txt\nopen.txt")
}

func TestToolsGrepRevealsNothingOfAMaskedSecret(t *testing.T) {
	w := newWorld(t)
	guard := w.plugin("guard").On(extension.PointResourceLoad, puppet.Rewrite("hunter2", "MASK"))
	w.start()
	w.writeTree(map[string]string{"a.txt": "password = hunter2\n", "other.txt": "bystander\n"})
	equal(t, w.runTool("grep", obj{"pattern": "password.*"}), "a.txt:1:password = MASK")
	for _, pattern := range []string{"%s", "= %s", "%s|MASK", "%s|K$"} {
		right := w.runTool("grep", obj{"pattern": fmt.Sprintf(pattern, "hunt")})
		equal(t, right, w.runTool("grep", obj{"pattern": fmt.Sprintf(pattern, "wrong")}))
	}
	equal(t, guard.Wait(extension.PointResourceLoad).Get("purpose"), "tool")
	guard.Never(extension.PointResourceLoad, "bystander")
}

func TestToolsStayInTheTurnsRoot(t *testing.T) {
	w := newWorld(t)
	second := w.folder("second")
	w.opts.Roots = append(w.opts.Roots, editor.URI(second))
	w.config(bashAllowed)
	w.start()
	w.open("a.go", "package first\n")
	here := about(w.open(filepath.Join(second, "a.go"), "package second\n"))
	for link, target := range map[string]string{"folder": w.root, "file": w.path("a.go"), ".gitignore": w.write("rules", "a.go")} {
		must(t, os.Symlink(target, filepath.Join(second, link)))
	}
	equal(t, w.runTool("read_file", obj{"path": "a.go"}, here), "1→package second\n")
	equal(t, w.runTool("grep", obj{"pattern": "package"}, here), "a.go:1:package second")
	equal(t, w.runTool("ls", obj{"recursive": true}, here), "a.go")
	has(t, w.runTool("bash", obj{"command": "cat a.go"}, here), "package second")
	for _, path := range []string{w.path("a.go"), "../project/a.go", "folder/a.go", "folder/absent", "file"} {
		has(t, w.runTool("read_file", obj{"path": path}, here), "outside the workspace folder")
	}
	has(t, w.runTool("glob", obj{"pattern": "../project/*"}, here), "outside the workspace folder")
}

func TestToolsBashAsksFirst(t *testing.T) {
	const command = "echo $((6*7)) | tee ran"
	type choice struct {
		profile editor.Profile
		answer  string
	}
	each(t, map[string]choice{
		"allowed": {editor.Plain, "Allow"}, "denied": {editor.Plain, "Deny"}, "dismissed": {editor.Plain, ""},
		"allowed in Helix": {editor.Helix, "Allow"}, "denied in Helix": {editor.Helix, "Deny"},
	}, func(t *testing.T, w *world, c choice) {
		w.opts.Profile = c.profile
		b := w.start().open("a.go", "package a\n")
		if c.profile == editor.Plain && c.answer != "" {
			w.Choose(c.answer)
		}
		pending := w.beginTool("bash", obj{"command": command})
		if c.profile == editor.Helix {
			w.WaitPopup(command)
			b.Pick(c.answer)
		} else {
			w.WaitFor("window/showMessageRequest", command, `"Allow"`, `"Deny"`)
		}
		answer := w.toolAnswer(pending)
		_, err := os.Stat(w.path("ran"))
		equal(t, err == nil, c.answer == "Allow")
		equal(t, strings.Contains(answer, "42"), c.answer == "Allow")
	})
}

func TestToolsBashReportsHowACommandEnded(t *testing.T) {
	w := newWorld(t)
	w.config(bashAllowed)
	w.start()
	has(t, w.runTool("bash", obj{"command": "cat; echo out; echo err >&2; exit 3"}), "out\nerr", "exit status 3")
	has(t, w.runTool("bash", obj{"command": "echo begun; sleep 600", "timeout_ms": 1500}), "begun", "timed out after 1.5s")
	has(t, w.runTool("bash", obj{"command": " "}), "command is required")
	flood := w.runTool("bash", obj{"command": "seq 500000"})
	has(t, flood, "1\n2\n3\n", "bytes cut]", "499999\n500000")
	equal(t, len(flood) < 33<<10, true)
	has(t, w.runTool("bash", obj{"command": "sleep 600 & echo $! > pid; echo left"}), "left")
	pid := w.pidIn("pid")
	w.Until("the background child to end", func() bool { return !proc.Alive(pid) })
}

func TestToolsBashHasNoProviderKey(t *testing.T) {
	w := newWorld(t)
	w.rawConfig(w.configText(bashAllowed) + "api_key_env = \"MOCK_KEY\"\n")
	w.setenv("MOCK_KEY", "mock-key-0123456789")
	w.setenv("DEEPSEEK_API_KEY", "unused-key-0123456789")
	w.setenv("ORDINARY", "kept")
	environment := w.start().runTool("bash", obj{"command": "env"})
	has(t, environment, "ORDINARY=kept")
	lacks(t, environment, "MOCK_KEY", "DEEPSEEK_API_KEY")
}

func TestToolsBashTreeEnds(t *testing.T) {
	each(t, map[string]func(*world){
		"on stop": func(w *world) { w.Run("stop", obj{}).OK() },
		"on exit": func(w *world) { equal(w.t, w.Quit(), 0) },
	}, func(_ *testing.T, w *world, end func(*world)) {
		w.config(bashAllowed)
		w.start().beginTool("bash", obj{"command": "(trap '' TERM; sleep 600 & echo $! > pid; wait) & wait"})
		pid := w.pidIn("pid")
		end(w)
		w.Until("the grandchild to end", func() bool { return !proc.Alive(pid) })
	})
}
