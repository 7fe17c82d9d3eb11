package host

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"go.uber.org/goleak"
	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

var relay string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "host-test")
	if err != nil {
		panic(err)
	}
	relay = filepath.Join(dir, "relay.exe")
	build := exec.Command("go", "build", "-o", relay, puppet.RelayPackage)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, out))
	}
	goleak.VerifyTestMain(m, goleak.Cleanup(func(code int) {
		_ = os.RemoveAll(dir)
		os.Exit(code)
	}))
}

// nobody is a frontend with no user.
type nobody struct{}

func (nobody) Notify(Notice)                                {}
func (nobody) Show(Surface)                                 {}
func (nobody) Changed()                                     {}
func (nobody) Ask(context.Context, Question) map[string]any { return nil }

func newPuppet(t *testing.T, name string) *puppet.Puppet {
	return puppet.New(t, name, filepath.Join(t.TempDir(), name))
}

// hostOf runs the puppets until the test ends.
func hostOf(t *testing.T, puppets ...*puppet.Puppet) *Generation {
	t.Helper()
	var plugins []*plugin.Plugin
	for _, p := range puppets {
		p.Install(relay)
		plugins = append(plugins, plugin.Load(p.Dir))
		t.Cleanup(p.WaitGone)
	}
	h := Start(Options{Log: zap.NewNop(), Frontend: nobody{}, WorkspaceRoot: t.TempDir()}, plugins)
	t.Cleanup(h.Close)
	g := h.Current()
	if err := g.await(t.Context(), waitForAll); err != nil {
		t.Fatal(err)
	}
	return g
}
