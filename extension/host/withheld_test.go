package host

import (
	"errors"
	"fmt"
	"testing"

	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/test/kit/await"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestFilesThatChangeWhileAGuardIsDownTakeBoundedMemoryAndAreStillRuledOn(t *testing.T) {
	guard := newPuppet(t, "guard").On(extension.PointResourcesChanged, puppet.When("secret", puppet.Block("private")))
	guard.Required = true
	guard.Install(relay)
	t.Cleanup(guard.WaitGone)
	broken := &plugin.Plugin{Name: "guard", Required: true, Err: errors.New("broken")}
	h := Start(Options{Log: zap.NewNop(), Frontend: nobody{}, WorkspaceRoot: t.TempDir()}, []*plugin.Plugin{broken})
	t.Cleanup(h.Close)

	const secret, public = "file:///secret", "file:///public"
	h.FileChanged(secret, extension.ChangeCreated)
	h.FileChanged(public, extension.ChangeCreated)
	for i := range 50_000 {
		uri := fmt.Sprint("file:///build/", i)
		h.FileChanged(uri, extension.ChangeCreated)
		h.FileChanged(uri, extension.ChangeDeleted)
	}
	kept := 0
	await.True(func() bool {
		h.files.mu.Lock()
		defer h.files.mu.Unlock()
		kept = len(h.files.byURI)
		return h.files.workers == 0
	})
	if kept > maxWithheld {
		t.Errorf("%d files are kept", kept)
	}
	if h.FileVerdict(t.Context(), "file:///build/0") == nil {
		t.Error("a file passed while the guard was down")
	}

	if err := h.Reload(t.Context(), []*plugin.Plugin{plugin.Load(guard.Dir)}); err != nil {
		t.Fatal(err)
	}
	if err := h.FileVerdict(t.Context(), secret); !isBlocked(err) {
		t.Errorf("the secret file's verdict is %v", err)
	}
	if err := h.FileVerdict(t.Context(), public); err != nil {
		t.Errorf("the public file's verdict is %v", err)
	}
}
