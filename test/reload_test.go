package test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestReloadReplacesEverySidecar(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Watch(extension.PointResourcesChanged, extension.PointShutdown)
	w.start().open("a.txt", "text\n")
	old := p.Running()
	p.Wait(extension.PointResourcesChanged, "opened")

	w.Run("reload", nil).OK()
	equal(t, w.Status().Plugin("p").State, "running")
	equal(t, p.Running().Init().Session.Generation, 2)
	p.WaitN(2, extension.PointResourcesChanged, "opened")
	equal(t, p.Wait(extension.PointShutdown).Get("reason"), "reload")
	w.Until("the old process to end", func() bool { return !old.Alive() })
}

func TestARunningTurnKeepsItsGeneration(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Watch(extension.PointProviderResponse)
	release := w.stalls("a", "b")
	pending := w.start().begin("hi")
	old := p.Running()
	w.lastRequest()
	w.Run("reload", nil).OK()
	equal(t, old.Alive(), true)

	release()
	equal(t, turnOf(t, pending.Wait()).Text, "ab")
	equal(t, p.Wait(extension.PointProviderResponse).PID, old.PID)
	w.Until("the old process to end", func() bool { return !old.Alive() })
}

func TestAFailedReloadChangesNothing(t *testing.T) {
	w := newWorld(t)
	good := w.plugin("good").On(extension.PointInputReceive, puppet.Rewrite("raw", "guarded"))
	bad := w.plugin("bad")
	w.start()
	before := w.Status().Plugins
	bad.Handle(extension.MethodInitialize, puppet.Answer(obj{"protocolVersion": "3"}))

	w.Run("reload", nil).Refused("nothing was reloaded", "bad")
	equal(t, w.Status().Plugins, before)
	w.ask("raw")
	has(t, w.sent(), "guarded")
	w.Until("the trial process to end", func() bool { return !good.Processes()[1].Alive() })
}

func TestAReloadThatEndsAFailureSaysSo(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p")
	w.start().Status()
	program := filepath.Join(p.Dir, exe("relay"))
	must(t, os.Rename(program, program+".away"))
	w.WaitPopup("nothing was reloaded")
	must(t, os.Rename(program+".away", program))
	w.WaitPopup("The plugins are reloaded")
}

func TestAChangedManifestOrExecutableReloads(t *testing.T) {
	each(t, map[string]func(*testing.T, *puppet.Puppet){
		"manifest": func(_ *testing.T, p *puppet.Puppet) { p.Priority = 7; p.WriteManifest() },
		"executable": func(t *testing.T, p *puppet.Puppet) {
			path := filepath.Join(p.Dir, exe("relay"))
			program, err := os.ReadFile(path)
			must(t, err)
			must(t, os.WriteFile(path+".new", program, 0o700))
			must(t, os.Chtimes(path+".new", time.Time{}, time.Now().Add(time.Hour)))
			must(t, os.Rename(path+".new", path))
		},
	}, func(t *testing.T, w *world, change func(*testing.T, *puppet.Puppet)) {
		p := w.plugin("p")
		first := w.start().Status().Plugin("p").PID
		change(t, p)
		w.Until("a new process", func() bool { pid := w.Status().Plugin("p").PID; return pid != 0 && pid != first })
	})
}

func TestInstallingAndDisablingReload(t *testing.T) {
	w := newWorld(t)
	w.start()
	w.exec(server, "plugin", "link", example("dry-run"), "--yes").ok(t)
	w.WaitPlugin("dry-run", "running")
	w.exec(server, "plugin", "disable", "dry-run").ok(t)
	w.WaitPlugin("dry-run", "disabled")
}

func TestTenReloadsLeaveNoProcess(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").OnStart(func(process *puppet.Process) { process.Spawn() })
	p.Stubborn = true
	w.start()
	p.WaitChild()
	for range 10 {
		w.Run("reload", nil).OK()
	}
	equal(t, w.Quit(), 0)
	equal(t, len(p.Processes()), 11)
	p.WaitGone()
}

func TestAnUnmetRequirementIsAWarning(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("needy")
	p.Form, p.Manifest = puppet.V2, obj{"requires": []obj{{"namespace": "plugin/other", "kind": "interceptors", "id": "default"}}}
	w.start().WaitPopup("needy", "plugin/other")
	equal(t, w.Status().Plugin("needy").State, "running")
	equal(t, p.Running().Init().Manifest.Requires[0].Namespace, "plugin/other")
}

func TestASidecarOnASocketIsAttached(t *testing.T) {
	w := newWorld(t)
	dir, err := os.MkdirTemp("", "s") // A socket's path must be short.
	must(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() {
		served <- extension.ListenAndServe(ctx, "unix:"+filepath.Join(dir, "s"), func(c *extension.Client) {
			c.OnInitialize(func(context.Context, *extension.InitializeParams) (*extension.InitializeResult, error) {
				return &extension.InitializeResult{Capabilities: extension.ServerCapabilities{
					InterceptEvents: []string{extension.PointInferenceRequest}}}, nil
			})
			c.OnIntercept(func(context.Context, *extension.InterceptParams) (*extension.InterceptResult, error) {
				return &extension.InterceptResult{Decision: extension.InterceptDecisionConsume, Reason: "at a breakpoint"}, nil
			})
		})
	}()
	t.Cleanup(func() { cancel(); <-served; _ = os.RemoveAll(dir) })
	w.write(filepath.Join(dir, "reasonix-plugin.json"), `{"name": "debugged", "runtime": {"address": "unix:s"}}`)
	w.use(dir)

	w.start().try("hi").Refused("debugged", "at a breakpoint")
	w.Run("reload", nil).OK()
	w.try("hi").Refused("debugged", "at a breakpoint")
}

func TestSessionStartFiresAtTheFirstTurn(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Watch(extension.PointSessionStart, extension.PointInputReceive)
	id := w.start().ask("one").ConversationID
	w.ask("two", obj{"conversationId": id})
	start := puppet.Event(extension.PointSessionStart)
	equal(t, p.Sequence(start, extension.PointInputReceive), []string{start, extension.PointInputReceive, extension.PointInputReceive})
}

func TestARunningTurnKeepsItsPluginsFiles(t *testing.T) {
	each(t, map[string][]string{"update": {"update", "--yes", "hooked"}, "remove": {"remove", "hooked"}}, func(t *testing.T, w *world, change []string) {
		w.writeHooks(nil, obj{"PreToolUse": claudeHook("Bash", ". ${CLAUDE_PLUGIN_ROOT}/guard.sh")})
		w.write(filepath.Join(w.hookRoot(), "guard.sh"), "echo not here >&2; exit 2\n")
		w.config("[permissions]\nbash = 'allow'")
		w.pluginCLI("install", "--yes", w.hookRoot()).ok(t)
		gate, call := make(chan struct{}), chatBash("touch ran")
		w.model.Script(mockmodel.Reply{Hold: gate, ToolCalls: []mockmodel.ToolCall{call}})
		pending := w.start().begin("go")
		w.model.Wait(t, 1)
		w.pluginCLI(change...).ok(t)
		w.Run("reload", obj{"wait": true}).OK()
		copies := w.pluginCopies()
		close(gate)
		pending.Wait().OK()
		equal(t, w.toldOf(call), "blocked: not here")
		w.Until("the old copy to go", func() bool { return w.pluginCopies() == copies-1 })
	})
}

func TestAListThatIsMovedAsideCostsNoCopy(t *testing.T) {
	w := newWorld(t)
	w.writeHooks(nil, obj{"PreToolUse": claudeHook("Bash", "true")})
	w.pluginCLI("install", "--yes", w.hookRoot()).ok(t)
	w.start().ask("hi")
	list := filepath.Join(w.home, "plugins.json")
	must(t, os.Rename(list, list+".off"))
	w.Quit()
	equal(t, w.pluginCopies(), 1)
}
