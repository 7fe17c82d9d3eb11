package test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

// TestPluginsDocSteps does the same for Go, whose build it shares.
func TestANewPluginPassesItsTestAndRunsInstalled(t *testing.T) {
	each(t, map[string][]string{
		"python": {"python3", "-m", "unittest"},
		"js":     {"node", "--test"},
	}, func(t *testing.T, w *world, test []string) {
		interpreter := w.findsInterpreter(test[0])
		has(t, w.cli("plugin", "new", "my.brief", "--lang", filepath.Base(t.Name())).ok(t), "cd my.brief", strings.Join(test, " "))
		w.opts.Dir = w.path("my.brief")
		tested := w.exec(interpreter, test[1:]...)
		if report := tested.ok(t) + tested.stderr; !strings.Contains(report, "Ran 2 tests") && !strings.Contains(report, "pass 2") {
			t.Errorf("two tests did not pass:\n%s", report)
		}
		w.cli("plugin", "install", "--yes", ".").ok(t)
		w.opts.Dir = w.root
		must(t, os.RemoveAll(w.path("my.brief")))

		w.startRich().ask("Why?")
		has(t, w.sent(), "Why?\n\nAnswer in one sentence.")
		var result struct{ Message string }
		w.act("my.brief", "count-words", obj{"uri": w.open("a.txt", "one two\n").URI}).Into(&result)
		equal(t, result.Message, "2 words")
	})
}

func TestAPythonPluginsChildProcessGetsNoFrames(t *testing.T) {
	w := newWorld(t)
	w.findsInterpreter("python3")
	w.cli("plugin", "new", "runner", "--lang", "python").ok(t)
	child := `subprocess.run([sys.executable, "-c", "import sys; sys.stdout.write(sys.stdin.read() + 'no newline')"])`
	w.write("runner/main.py", strings.Replace(w.read("runner/main.py"), "document = ", "import subprocess, sys; "+child+"; document = ", 1))
	must(t, os.Chmod(w.path("runner/main.py"), 0o755))
	w.use(w.path("runner"))
	var result struct{ Message string }
	w.start().act("runner", "count-words", obj{"uri": w.open("a.txt", "one two\n").URI}).Into(&result)
	equal(t, result.Message, "2 words")
}

func TestThePythonSDKNamesAnAuthorsMistakes(t *testing.T) {
	w := newWorld(t)
	w.setenv("PYTHONPATH", filepath.Join(repo, "extension", "sdk", "python"))
	const script = `import sys, reasonix_ls
plugin = reasonix_ls.Plugin()
plugin.action("key", "")(lambda args: args["url"])
plugin.action("exit", "")(lambda args: sys.exit(3))
host = reasonix_ls.FakeHost(plugin)
print(host.action("key")["message"], host.action("exit")["message"])
async def watch(payload): pass
for decorator in plugin.on("tool.after"), plugin.on:
    try: decorator(watch)
    except TypeError as error: print(error)
`
	has(t, w.exec(w.findsInterpreter("python3"), "-B", "-c", script).ok(t), "KeyError('url') SystemExit(3)", "is async", "needs its arguments")
}

func TestPluginNewRefusesBadInputAndWritesNothing(t *testing.T) {
	w := newWorld(t)
	w.write("taken/main.py", "mine\n")
	for cause, args := range map[string][]string{
		"already exists":     {"taken", "--lang", "python"},
		"go, python or js":   {"fresh", "--lang", "rust"},
		"and a language":     {"fresh"},
		"give one name":      {"--lang", "js"},
		"1 to 64 letters":    {"../out", "--lang", "js"},
		`the name ""`:        {"", "--lang", "js"},
		"name of a Go progr": {"v2", "--lang", "go"},
	} {
		w.cli(append([]string{"plugin", "new"}, args...)...).fails(t, cause)
	}
	left, err := filepath.Glob(w.path("*"))
	must(t, err)
	equal(t, left, []string{w.path("taken")})
	equal(t, w.read("taken/main.py"), "mine\n")
}

func TestAnInstalledAuditLogRecordsEveryEnd(t *testing.T) {
	w := newWorld(t)
	w.findsInterpreter("python3")
	w.setenv("AUDIT_LOG_FILE", filepath.Join(w.dir, "audit.jsonl"))
	w.rawConfig(w.configText("") + "price = {input = 1000000, output = 1000000, currency = 'USD'}\n")
	w.cli("plugin", "install", "--yes", filepath.Join(repo, "examples", "audit-log")).ok(t)
	w.model.Script(mockmodel.Reply{Text: []string{"fine"}, Usage: mockmodel.Usage{PromptTokens: 7, CompletionTokens: 2}}, mockmodel.Reply{Status: 401})
	w.cli("ask", "--file", w.write("a.txt", "text\n"), "hi").ok(t)
	w.cli("ask", "hi").fails(t)

	type entry struct {
		Files                          []string
		Model, Outcome                 string
		PromptTokens, CompletionTokens int
		Cost                           map[string]float64
	}
	var got []entry
	for line := range strings.Lines(w.read(filepath.Join(w.dir, "audit.jsonl"))) {
		var e entry
		must(t, json.Unmarshal([]byte(line), &e))
		got = append(got, e)
	}
	equal(t, got, []entry{
		{[]string{w.uri("a.txt")}, "mock/big", "done", 7, 2, map[string]float64{"USD": 9}},
		{[]string{}, "mock/big", "failed", 0, 0, map[string]float64{}},
	})
}
