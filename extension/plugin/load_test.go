package plugin

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// folder makes a plugin folder that holds a program "run" and a folder "skills".
func folder(t testing.TB) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my folder")
	must(t, os.MkdirAll(filepath.Join(dir, "skills"), 0o755))
	must(t, os.WriteFile(filepath.Join(dir, "run"), nil, 0o755))
	return dir
}

func load(t testing.TB, dir, manifest string) *Plugin {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, ManifestName), []byte(manifest), 0o644))
	return Load(dir)
}

func v2(members string) string {
	return `{"apiVersion": "reasonix.io/plugin/v2", "name": "p", ` + members + `}`
}

func v2Runtime(members string) string { return v2(`"runtime": {"command": "./run", ` + members + `}`) }

const full = `{
  "apiVersion": "reasonix.io/plugin/v2",
  "name": "lint-gate", "version": "0.2.0", "description": "Gates tools",
  "provides": [{"namespace": "plugin/lint-gate", "kind": "uiaction", "id": "go", "version": "1.0.0", "schemaHash": "h"}],
  "requires": [{"namespace": "plugin/base", "kind": "tools", "id": "default", "versionRange": ">=1.0.0", "optional": true}],
  "skills": "skills",
  "contributes": {"skills": [{"path": "./skills/"}, {"path": "."}], "agents": ["skills"]},
  "runtime": {
    "command": "${REASONIX_PLUGIN_ROOT}/run",
    "args": ["--rules=${REASONIX_PLUGIN_ROOT}", " $HOME "],
    "env": {"DATA": "${REASONIX_PLUGIN_ROOT}"},
    "required": true, "priority": -7, "timeoutMillis": 250,
    "intercepts": ["tool.before", "ResourceLoad", "tool.before"],
    "replaces": ["context", "tool:bash", "provider:acme/big", "provider:plugin/a/b/c"],
    "capabilities": ["interceptors", "tools"],
    "tools": [{"name": "count", "description": "Counts", "inputSchema": {"type":"object"}, "readOnly": true}]
  }
}
`

func TestFullManifestHoweverItIsSaved(t *testing.T) {
	dir := folder(t)
	skills := filepath.Join(dir, "skills")
	want := &Plugin{
		Name: "lint-gate", Version: "0.2.0", Description: "Gates tools", Root: dir, Required: true,
		Provides:    []extension.Provision{{Namespace: "plugin/lint-gate", Kind: "uiaction", ID: "go", Version: "1.0.0", SchemaHash: "h"}},
		Requires:    []extension.Requirement{{Namespace: "plugin/base", Kind: "tools", ID: "default", VersionRange: ">=1.0.0", Optional: true}},
		Contributes: Contributions{Skills: []string{dir, skills}, Agents: []string{skills}},
		Runtime: &Runtime{
			Protocol: 2, Command: filepath.Join(dir, "run"),
			Args: []string{"--rules=" + dir, " $HOME "}, Env: map[string]string{"DATA": dir},
			Priority: -7, Timeout: 250 * time.Millisecond,
			Intercepts:   []string{"tool.before", "ResourceLoad"},
			Replaces:     []string{"context", "tool:bash", "provider:acme/big", "provider:plugin/a/b/c"},
			Capabilities: []string{"interceptors", "tools"},
			Tools:        []extension.ToolSpec{{Name: "count", Description: "Counts", InputSchema: json.RawMessage(`{"type":"object"}`), ReadOnly: true}},
		},
	}
	for name, manifest := range map[string]string{
		"clean":       full,
		"BOM":         "\uFEFF" + full,
		"CRLF":        strings.ReplaceAll(full, "\n", "\r\n"),
		"blank lines": "\n\n" + full + "\n \n",
		"250.0":       strings.Replace(full, "250", "250.0", 1),
	} {
		if got := load(t, dir, manifest); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v %+v\nwant %+v %+v", name, got, got.Runtime, want, want.Runtime)
		}
	}
}

func TestForms(t *testing.T) {
	dir := folder(t)
	run := filepath.Join(dir, "run")
	t.Chdir(dir)
	for manifest, want := range map[string]*Runtime{
		`{"name": "p"}`: nil,
		`{"name": "p", "apiVersion": null, "runtime": {"command": "./run"}}`:                       nil,
		`{"name": "p", "required": true, "notes": {"required": true}}`:                             nil,
		`{"name": "p", "manifestVersion": 2, "runtime": {"entry": "./run"}}`:                       {Protocol: 1, Open: true, Command: run},
		`{"name": " p ", "runtime": {"entry": "run", "protocol": "v2", "priority": 1000}}`:         {Protocol: 2, Open: true, Command: run, Priority: 1000},
		`{"name": "p", "apiVersion": "reasonix.io/plugin/v1", "runtime": {"command": "./run"}}`:    {Protocol: 1, Command: run},
		`{"name": "p", "apiVersion": "reasonix.io/plugin/v1.3", "runtime": {"command": "python"}}`: {Protocol: 1, Command: "python"},
		v2Runtime(`"timeoutMillis": 1e30`):                                                         {Protocol: 2, Command: run, Timeout: time.Minute},
		v2Runtime(`"args": null, "env": {}, "capabilities": ["session.read"]`):                     {Protocol: 2, Command: run},
	} {
		p := load(t, ".", manifest)
		if p.Err != nil || p.Name != "p" || p.Required || !reflect.DeepEqual(p.Runtime, want) {
			t.Errorf("%s:\n got %+v %+v\nwant %+v", manifest, p, p.Runtime, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	dir := folder(t)
	for _, c := range [][2]string{
		{v2(`"author": {"name": "x"}`), "author: unknown key"},
		{v2(`"a\nb": 1`), `"a\nb": unknown key`},
		{v2Runtime(`"intercept": []`), "runtime.intercept: unknown key"},
		{v2(`"contributes": {"frames": []}`), "contributes.frames: unknown key"},
		{v2(`"agents": "skills"`), "agents: ignored: it belongs under contributes"},
		{v2(`"commands": ["gone"]`), `commands[0]: "gone"`},
		{v2(`"contributes": {"themes": "t/*.json"}`), "contributes.themes: reasonix-ls does not apply"},
		{v2(`"runtime": {"command": "bin/gone"}`), "may need to be built"},
		{v2(`"runtime": {"command": "./skills"}`), "is a folder"},
		{v2(`"runtime": {"command": "python3 main.py"}`), "is not on PATH"},
		{v2Runtime(`"timeoutMillis": 60001`), "runtime.timeoutMillis: lowered"},
		{v2Runtime(`"capabilities": ["session.read"]`), `"session.read" is not supported`},
		{`{"name": "p", "runtime": {"command": "./run"}}`, "runtime: ignored"},
		{`{"name": "p", "runtime": {"entry": "run", "intercepts": ["x"]}}`, "runtime.intercepts: ignored"},
		{`{"name": "p", "apiVersion": "reasonix.io/plugin/v1", "requires": []}`, "requires: ignored"},
	} {
		p := load(t, dir, c[0])
		if p.Err != nil || len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], c[1]) {
			t.Errorf("%s: got %v, %q; want one warning with %q", c[0], p.Err, p.Warnings, c[1])
		}
	}
}

func TestWarningsAreBounded(t *testing.T) {
	p := load(t, folder(t), v2(`"skills": [`+strings.Repeat(`"gone",`, 500)+`"gone"]`))
	if len(p.Warnings) != maxWarnings+1 {
		t.Errorf("got %d warnings", len(p.Warnings))
	}
}

func TestRefusals(t *testing.T) {
	dir := folder(t)
	const tool = `{"name": "t", "inputSchema": {"type": "object"}}`
	const offer = `{"namespace": "n", "kind": "k", "id": "i", "version": "1.0.0"}`
	for _, c := range [][2]string{
		{" \n", "the file is empty"},
		{"[]", "the manifest: must be an object"},
		{"null", "name: is missing"},
		{"{\r\n\"name\": \"p\",\r\n// note\r\n}", "line 3: "},
		{"{\n\"name\": \"p\"", "line 2: unexpected EOF"},
		{"{\"name\": \"p\"}\n}", "line 2: text follows"},
		{"\xff\xfe{\x00}\x00", "UTF-8"},
		{"{\"name\": \"p\",\n\"name\": \"q\"}", `line 2: key "name" is given twice`},
		{v2(`"x": ` + strings.Repeat("[", 100_000)), "limit of 64 levels"},
		{v2(`"x": 1`) + strings.Repeat(" ", maxManifestBytes), "limit of 1 MiB"},
		{`{"name": "../up"}`, `name: "../up" must be`},
		{`{"name": "a b"}`, `name: "a b" must be`},
		{`{"name": "` + strings.Repeat("a", 65) + `"}`, "1 to 64"},
		{`{"name": "p", "version": 1}`, "version: must be a string"},
		{`{"name": "p", "apiVersion": "reasonix.io/plugin/v2.0"}`, `apiVersion: "reasonix.io/plugin/v2.0" is not`},
		{`{"name": "p", "runtime": {"entry": "run", "protocol": "v3"}}`, `runtime.protocol: "v3"`},
		{v2(`"runtime": {}`), "runtime.command: is missing"},
		{v2Runtime(`"entry": "run"`), "both entry and command"},
		{v2Runtime(`"args": "-v"`), "runtime.args: must be a list"},
		{v2Runtime(`"args": ["a", " "]`), "runtime.args[1]: is missing or blank"},
		{v2Runtime(`"env": {"A=B": "c"}`), `runtime.env."A=B": is not a name`},
		{v2Runtime(`"env": {"PORT": 80}`), "runtime.env.PORT: must be a string"},
		{v2Runtime(`"required": "yes"`), "runtime.required: must be true or false"},
		{v2Runtime(`"priority": -1001`), "runtime.priority: must be from -1000 to 1000"},
		{v2Runtime(`"priority": 1.5`), "runtime.priority: must be a whole number"},
		{v2Runtime(`"timeoutMillis": -1`), "runtime.timeoutMillis: must not be negative"},
		{v2Runtime(`"intercepts": ["tool.*"]`), `runtime.intercepts[0]: unknown point "tool.*"`},
		{v2Runtime(`"replaces": ["speculation"]`), `runtime.replaces[0]: unknown slot "speculation"`},
		{v2Runtime(`"replaces": ["tool:a b"]`), "unknown slot"},
		{v2Runtime(`"replaces": ["provider:a/b/c"]`), "unknown slot"},
		{v2Runtime(`"tools": [` + tool + `]`), `runtime.tools: needs "tools"`},
		{v2Runtime(`"tools": [` + tool + `,` + tool + `]`), `runtime.tools[1].name: "t" is given twice`},
		{v2Runtime(`"tools": [{"name": "a.b"}]`), "1 to 48"},
		{v2Runtime(`"tools": [{"name": "t"}]`), "runtime.tools[0].inputSchema.type: must be"},
		{v2(`"provides": [` + offer + `,` + offer + `]`), `provides[1]: "n k i" is given twice`},
		{v2(`"provides": [{"namespace": "n", "kind": "k", "id": "i"}]`), "provides[0].version: is missing"},
		{v2(`"provides": [` + strings.Replace(offer, `"k"`, `"Provider"`, 1) + `]`), "provides[0].schemaHash: is missing"},
		{v2(`"requires": [{"namespace": "n n"}]`), "requires[0].namespace: "},
		{v2(`"requires": [{"namespace": "n", "kind": "k", "id": "i", "version": "new"}]`), `requires[0].version: "new"`},
		{v2(`"requires": [{"namespace": "n", "kind": "k", "id": "i", "versionRange": "^1.0.0"}]`), `requires[0].versionRange: "^1.0.0"`},
		{v2(`"skills": "skills/../.."`), `skills: ".." must be a relative path inside`},
		{v2(`"contributes": {"prompts": [{"path": "/p"}]}`), "contributes.prompts[0].path: "},
		{v2(`"skills": [{"dir": "skills"}]`), "skills[0].path: must be a path"},
		{v2(`"contributes": {"themes": "[a"}`), "not a valid pattern"},
		{v2(`"hooks": {"Stop": {}}`), "hooks.Stop: must be a list"},
	} {
		p := load(t, dir, c[0])
		if p.Err == nil || !strings.Contains(p.Err.Error(), c[1]) || !strings.HasPrefix(p.Err.Error(), filepath.Join(dir, ManifestName)) {
			t.Errorf("%.200s: got %v; want the file and %q", c[0], p.Err, c[1])
		}
	}
}

func TestBrokenPluginKeepsWhatCouldBeRead(t *testing.T) {
	for _, c := range []struct {
		manifest, name string
		required       bool
	}{
		{`{"name": "p", "runtime": {"entry": "run", "required": true,}}`, "p", true},
		{`{"name": 1, "runtime": {"entry": "run", "required": true}}`, "my folder", true},
		{`{"name": "p", "apiVersion": "v9", "runtime": {"command": "x", "required": true}}`, "p", true},
		{v2Runtime(`"priority": "high", "required": true`), "p", true},
		{v2Runtime(`"priority": "high", "required": false`), "p", false},
		{`{"name": "p", "runtime": {"command": "./run", "required": true}}`, "p", true},
		{`{"name": "p", "runtime": {"command": "./run"}, "required": true}`, "p", true},
		{`{"name": "p", "runtime": {"program": "./run", "Require": true}}`, "p", true},
		{`{"name": "p", "runtime": {"entry": "run", "required": "true"}}`, "p", true},
		{`{"name": "p", "runtimes": {"entry": "run", "required": true}}`, "p", true},
		{`{"name": "p", /* ours */ "runtime": {"entry": "run", "required": true}}`, "p", true},
		{`{"name"`, "my folder", false},
	} {
		dir := folder(t)
		p := load(t, dir, c.manifest)
		if p.Err == nil || p.Name != c.name || p.Required != c.required || p.Root != dir || p.Runtime != nil {
			t.Errorf("%s: got %+v", c.manifest, p)
		}
	}
}

func TestNoManifest(t *testing.T) {
	dir := folder(t)
	must(t, os.Mkdir(filepath.Join(dir, "skills", ManifestName), 0o755))
	for name, want := range map[string]string{"gone": ManifestName, "run": "give the plugin's folder", "skills": "not a regular file"} {
		if p := Load(filepath.Join(dir, name)); p.Name != name || p.Err == nil || !strings.Contains(p.Err.Error(), want) {
			t.Errorf("%s: got %+v; want %q", name, p, want)
		}
	}
}

func TestLinksAndModes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and mode bits")
	}
	dir := folder(t)
	linked := filepath.Join(t.TempDir(), "linked")
	must(t, os.Symlink(dir, linked))
	must(t, os.Symlink("skills", filepath.Join(dir, "in")))
	must(t, os.Symlink(t.TempDir(), filepath.Join(dir, "out")))
	if p := load(t, linked, v2(`"skills": "in"`)); p.Err != nil || p.Warnings != nil {
		t.Errorf("a link inside: got %+v", p)
	}
	if p := load(t, linked, v2(`"skills": "out"`)); p.Err == nil || !strings.Contains(p.Err.Error(), "link to outside") {
		t.Errorf("a link outside: got %+v", p)
	}
	must(t, os.Chmod(filepath.Join(dir, "run"), 0o644))
	if p := load(t, dir, v2Runtime(`"args": []`)); len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], "chmod +x") {
		t.Errorf("no run bit: got %+v", p)
	}
}

func TestExeIsTriedOnWindowsOnly(t *testing.T) {
	run := filepath.Join(folder(t), "run")
	if got := withExe(run, "windows"); got != run {
		t.Errorf("with no .exe: got %s", got)
	}
	must(t, os.WriteFile(run+".exe", nil, 0o755))
	if windows, linux := withExe(run, "windows"), withExe(run, "linux"); windows != run+".exe" || linux != run {
		t.Errorf("got %s and %s", windows, linux)
	}
}

func TestServersAreKept(t *testing.T) {
	p := load(t, folder(t), v2(`
		"mcpServers": {"docs": {"command": "docs-server"}},
		"contributes": {
			"mcpServers": {"docs": {"command": "docs-server"}, "web": {"url": "https://mcp.example"}}}`))
	want := Contributions{
		MCPServers: []MCPServer{{Name: "docs", Type: ServerStdio, Command: "docs-server"}, {Name: "web", Type: ServerHTTP, URL: "https://mcp.example"}},
	}
	if !reflect.DeepEqual(p.Contributes, want) {
		t.Errorf("got %+v", p)
	}
}

func TestSatisfies(t *testing.T) {
	offer := extension.Provision{ID: "a", Version: "1.10.0", SchemaHash: "h"}
	for need, want := range map[extension.Requirement]bool{
		{ID: "a"}:                      true,
		{ID: "b"}:                      false,
		{ID: "a", SchemaHash: "h"}:     true,
		{ID: "a", SchemaHash: "other"}: false,
		{ID: "a", Version: "v1.10.0", VersionRange: ">2.0.0"}: true,
		{ID: "a", Version: "1.9.0"}:                           false,
		{ID: "a", VersionRange: ">= 1.9.0, <2.0.0"}:           true,
		{ID: "a", VersionRange: ">=1.0.0,<1.10.0"}:            false,
		{ID: "a", VersionRange: "<=1.10.0, ==1.10.0, 1.10.0"}: true,
		{ID: "a", VersionRange: ">1.10.0"}:                    false,
		{ID: "a", VersionRange: "=>1.0.0"}:                    false,
	} {
		if got := Satisfies(offer, need); got != want {
			t.Errorf("%+v: got %v", need, got)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, seed := range []string{full, `{"name": "p", "runtime": {"entry": "run"}}`, v2(`"hooks": {"Stop": [{}]}, "skills": ".."`), `{"name"`} {
		f.Add(seed)
	}
	dir := folder(f)
	f.Fuzz(func(t *testing.T, manifest string) {
		p := load(t, dir, manifest)
		if p.Name == "" || p.Root != dir || p.Err == nil && !validName(p.Name) {
			t.Fatalf("got %+v", p)
		}
		if rt := p.Runtime; rt != nil && (p.Err != nil || rt.Command == "" || rt.Protocol < 1 || rt.Timeout < 0 || rt.Timeout > time.Minute) {
			t.Fatalf("got %+v with %v", rt, p.Err)
		}
		c := p.Contributes
		for _, path := range slices.Concat(c.Skills, c.Agents, c.Commands, c.Prompts, c.Themes) {
			if rel, err := filepath.Rel(dir, path); err != nil || !filepath.IsLocal(rel) {
				t.Fatalf("%s is outside the plugin", path)
			}
		}
	})
}
