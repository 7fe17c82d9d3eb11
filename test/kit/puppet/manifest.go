package puppet

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// Form is a kind of manifest.
type Form int

// The kinds of manifest.
const (
	Short   Form = iota // runtime.entry, protocol 1
	ShortV2             // runtime.entry, protocol 2
	V1                  // apiVersion reasonix.io/plugin/v1
	V2                  // apiVersion reasonix.io/plugin/v2
)

// Forms lists every kind of manifest.
func Forms() []Form { return []Form{Short, ShortV2, V1, V2} }

func (f Form) String() string { return [...]string{"short", "short-v2", "v1", "v2"}[f] }

// Major is the protocol version that the host must open with.
func (f Form) Major() string { return [...]string{"1", "2", "1", "2"}[f] }

// ManifestPath is the manifest in the plugin's folder.
func (p *Puppet) ManifestPath() string { return filepath.Join(p.Dir, "reasonix-plugin.json") }

// Install writes the plugin's folder and starts to accept its processes. relay
// is a build of [RelayPackage] on the same file system.
func (p *Puppet) Install(relay string) {
	p.t.Helper()
	p.check(os.MkdirAll(p.Dir, 0o700))
	// A hard link, because a fresh copy can be "text file busy" while other tests
	// fork, and a symlink would lead out of the plugin's folder.
	p.check(os.Link(relay, filepath.Join(p.Dir, executable())))
	p.WriteManifest()
	go p.accept()
}

// WriteManifest writes the manifest from the puppet's present fields.
func (p *Puppet) WriteManifest() {
	p.t.Helper()
	run := Object{
		"args":     []string{p.listener.Addr().String()},
		"required": p.Required, "priority": p.Priority, "timeoutMillis": p.Timeout,
	}
	manifest := Object{"name": p.Name, "version": "1.0.0", "runtime": run}
	if p.Form == V1 || p.Form == V2 {
		manifest["apiVersion"] = "reasonix.io/plugin/v" + p.Form.Major()
		overlay(run, p.fullRuntime())
	} else {
		manifest["manifestVersion"] = 2
		run["entry"] = "./" + executable()
	}
	if p.Form == ShortV2 {
		run["protocol"] = "v2"
	}
	overlay(run, p.Runtime)
	p.check(os.WriteFile(p.ManifestPath(), encode(overlay(manifest, p.Manifest)), 0o600))
}

// fullRuntime declares what the handshake will. Editor points stay out, as they
// must in a manifest that Reasonix also reads.
func (p *Puppet) fullRuntime() Object {
	d := p.declaration()
	capabilities := []string{"interceptors", "strategies", "providers", "ui"}
	run := Object{
		"command":    "${REASONIX_PLUGIN_ROOT}/" + executable(),
		"intercepts": slices.DeleteFunc(append([]string{}, d.Subscriptions...), extension.IsEditorPoint),
		"replaces":   append([]string{}, d.Replaces...),
	}
	if d.ToolSpecs != nil {
		run["tools"], capabilities = d.ToolSpecs, append(capabilities, "tools")
	}
	run["capabilities"] = capabilities
	return run
}

func (p *Puppet) handshake() Object {
	d := p.declaration()
	d.ProtocolVersion, d.Name, d.Version = p.Form.Major(), p.Name, "1.0.0"
	if p.Form == V1 || p.Form == V2 {
		d.ToolSpecs = nil // the manifest has them
	}
	return overlay(toObject(encode(d)), p.Handshake)
}

func executable() string {
	if runtime.GOOS == "windows" {
		return "relay.exe"
	}
	return "relay"
}

func (p *Puppet) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatalf("%s: %v", p.Name, err)
	}
}
