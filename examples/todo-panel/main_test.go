package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/extensiontest"
)

type surface struct {
	Title    string `json:"title"`
	Markdown string `json:"markdown"`
}

// host drives the plugin in an empty workspace.
type host struct {
	*testing.T
	fake *extensiontest.Host
	root string
}

func start(t *testing.T) *host {
	fake := extensiontest.New(t, register)
	return &host{t, fake, fake.Root}
}

func (h *host) check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *host) allows(point string, payload any) bool {
	return h.fake.Intercept(point, payload).Decision == extension.InterceptDecisionAllow
}

func (h *host) act(id string) extension.UIActionResult { return h.fake.Action(id, nil) }

func (h *host) write(name, text string) {
	path := filepath.Join(h.root, name)
	h.check(os.MkdirAll(filepath.Dir(path), 0o700))
	h.check(os.WriteFile(path, []byte(text), 0o600))
}

func (h *host) report(name, change string) {
	h.allows(extension.PointResourcesChanged, extension.ResourcesChangedPayload{URI: string(uri.File(filepath.Join(h.root, name))), Change: change})
}

func (h *host) expect(title, markdown string) {
	h.Helper()
	published := extensiontest.Next[struct {
		Payload surface `json:"payload"`
	}](h.fake, extension.MethodUIPublish)
	if published.Payload != (surface{title, markdown}) {
		h.Errorf("got %q, want %q %q", published.Payload, title, markdown)
	}
}

func TestCardFollowsChanges(t *testing.T) {
	h := start(t)
	h.write("node_modules/x.js", "// TODO: theirs\n")
	h.report("node_modules/x.js", extension.ChangeCreated)
	h.write("src/é a.go", "package a\n// TODO: ![x](y)\n")
	h.report("src/é a.go", extension.ChangeOpened)
	h.expect("TODOs", "1 TODO in 1 file\n\n- src/é a.go:2 TODO: !\\[x\\](y)\n")
	h.write("src/é a.go", "// TODO one\n// FIXME two\n")
	h.report("src/é a.go", extension.ChangeSaved)
	h.expect("TODOs", "2 TODOs in 1 file\n\n- src/é a.go:1 TODO one\n- src/é a.go:2 FIXME two\n")
	h.expect("1 new TODO", "")
	h.check(os.RemoveAll(filepath.Join(h.root, "src")))
	h.report("src", extension.ChangeDeleted)
	h.expect("TODOs", "No TODOs\n\n")
}

func TestASaveIsAnnouncedThoughItsDiskEventComesFirst(t *testing.T) {
	h := start(t)
	h.write("a.go", "// TODO one\n")
	h.report("a.go", extension.ChangeOpened)
	h.expect("TODOs", "1 TODO in 1 file\n\n- a.go:1 TODO one\n")
	h.write("a.go", "// TODO one\n// TODO two\n")
	h.report("a.go", extension.ChangeChanged)
	h.expect("TODOs", "2 TODOs in 1 file\n\n- a.go:1 TODO one\n- a.go:2 TODO two\n")
	h.report("a.go", extension.ChangeSaved)
	h.expect("1 new TODO", "")
}

func TestRescanReadsTheWorkspace(t *testing.T) {
	h := start(t)
	h.write("a/b.py", "x = 1  # TODO: mine\n")
	h.write(".git/hook", "# TODO: hidden\n")
	h.write("blob", "\x00\n# TODO: binary\n")
	if got := h.act("rescan"); !got.Accepted || got.Message != "1 TODO in 1 file" {
		t.Errorf("got %+v", got)
	}
	h.expect("TODOs", "1 TODO in 1 file\n\n- a/b.py:1 TODO: mine\n")
}

func TestMute(t *testing.T) {
	h := start(t)
	shown := func(plugin, severity string, want bool) {
		t.Helper()
		if got := h.allows(extension.PointUINotify, extension.UINotifyPayload{Plugin: plugin, Severity: severity}); got != want {
			t.Errorf("plugin %q, severity %q: shown is %t", plugin, severity, got)
		}
	}
	shown("lint", "", true)
	h.act("mute")
	shown("lint", "", false)
	shown("lint", extension.SeverityWarn, true)
	shown("", "", true)
	h.allows(extension.PointUIAction, extension.UIActionPayload{Plugin: "lint", ActionID: "run"})
	shown("lint", "", true)
	shown("lint", "", false)
	h.act("mute")
	shown("lint", "", true)
}

func TestScanText(t *testing.T) {
	got := scanText("\uFEFFTODO first\r\nctx := context.TODO()\r\n/* FIXME(x): b */ y\r\n// TODOS\r\n<!-- TODO c -->\r\n * TODO d")
	if want := []todo{{1, "TODO first"}, {3, "FIXME(x): b"}, {5, "TODO c"}, {6, "TODO d"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
