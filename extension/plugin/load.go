package plugin

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
)

// ManifestName is the file that makes a folder a plugin.
const ManifestName = "reasonix-plugin.json"

// manifestNames has each format's manifest.
var manifestNames = map[Format]string{Native: ManifestName, Claude: ".claude-plugin/plugin.json", Codex: ".codex-plugin/plugin.json"}

// FormatOf tells a package's format by the first manifest that it has.
func FormatOf(dir string) (format Format, found bool) {
	for _, format := range []Format{Native, Claude, Codex} {
		if _, err := os.Lstat(filepath.Join(dir, manifestNames[format])); err == nil {
			return format, true
		}
	}
	return Native, false
}

// Manifest is the path of the plugin's manifest. One from a marketplace may have none.
func (p *Plugin) Manifest() string { return filepath.Join(p.Root, manifestNames[p.Format]) }

// Limits on a manifest.
const (
	maxManifestBytes = 1 << 20
	maxManifestDepth = 64
)

// Load reads the plugin in dir. It never returns nil. When the manifest can't
// be used, the result has only Err, Root, Warnings, Required as far as it could
// be read, and Name, which is the folder's if the manifest gave no valid one.
func Load(dir string) *Plugin { return LoadListed(dir, nil) }

// LoadListed is [Load] for a package with an entry in a marketplace, which adds
// to its manifest or stands in for it.
func LoadListed(dir string, entry jsontext.Value) *Plugin {
	p := &Plugin{Name: filepath.Base(dir), Root: dir}
	err := p.load(entry)
	if err == nil {
		return p
	}
	return &Plugin{
		Name: p.Name, Root: p.Root, Format: p.Format, Required: p.Required, Warnings: p.Warnings,
		Err: fmt.Errorf("%s: %w", p.Manifest(), err),
	}
}

func (p *Plugin) load(entry jsontext.Value) error {
	root, err := filepath.Abs(p.Root)
	if err != nil {
		return err
	}
	p.Name, p.Root = filepath.Base(root), root
	if info, err := os.Stat(root); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file; give the plugin's folder", root)
	}
	format, hasManifest := FormatOf(root)
	switch {
	case format != Native:
		p.Format = format
		return p.loadClaude(true, entry)
	case !hasManifest && len(entry) > 0:
		p.Format = Claude
		return p.loadClaude(false, entry)
	case !hasManifest && marketplaceIn(root) != "":
		return errors.New("the folder is a marketplace and no plugin; \"plugin install\" lists what it offers")
	case !hasManifest && p.existing("plugin.json") != nil:
		return fmt.Errorf("there is no such file, and a Claude Code package's plugin.json belongs at %s", manifestNames[Claude])
	}
	data, err := readJSONFile(p.Manifest(), maxManifestBytes)
	if err != nil {
		return err
	}
	if err := p.scan(data); err != nil {
		p.Required = p.Required || mentionsRequired(data)
		return err
	}
	r := &report{}
	p.read(node{report: r, raw: bytes.TrimSpace(data)}.object())
	p.Warnings, p.Files = r.warnings, r.files
	return r.err
}

func (p *Plugin) loadClaude(hasManifest bool, rawEntry jsontext.Value) error {
	if _, err := os.Stat(p.Root); err != nil {
		return withoutPath(err)
	}
	r := &report{}
	manifest, entry := node{report: r}, node{r, "marketplace entry", rawEntry}.object()
	if strict := entry.get("strict"); hasManifest && (!strict.present() || strict.boolean()) {
		data, err := readJSONFile(p.Manifest(), maxManifestBytes)
		if err == nil {
			err = new(Plugin).scan(data)
		}
		if err != nil {
			return err
		}
		manifest.raw = bytes.TrimSpace(data)
	}
	p.readClaude(manifest.object(), entry)
	p.Warnings, p.Files = r.warnings, r.files
	return r.err
}

func readJSONFile(path string, limit int) ([]byte, error) {
	// Opening a named pipe would block.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if err != nil {
		return nil, withoutPath(err)
	}
	if len(data) > limit {
		return nil, fmt.Errorf("larger than the limit of %d MiB", limit>>20)
	}
	return bom.Trim(data), nil
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// scan checks that data is one JSON value within the nesting limit. It notes
// the name and runtime.required as they pass, so that a guard with a typing
// mistake further down still fails closed.
func (p *Plugin) scan(data []byte) error {
	dec := jsontext.NewDecoder(bytes.NewReader(data))
	for {
		token, err := dec.ReadToken()
		if err != nil {
			return syntaxError(data, err)
		}
		switch depth := dec.StackDepth(); {
		case depth > maxManifestDepth:
			return fmt.Errorf("line %d: nested deeper than the limit of %d levels", lineAt(data, dec.InputOffset()), maxManifestDepth)
		case depth > 0 && marksRequired(dec, token):
			p.Required = true
		case depth == 1 && token.Kind() == '"' && dec.StackPointer() == "/name":
			// Names and values alternate, so an even count ends on a value.
			if _, count := dec.StackIndex(1); count%2 == 0 && validName(token.String()) {
				p.Name = token.String()
			}
		case depth == 0:
			rest := bytes.TrimLeft(data[dec.InputOffset():], " \t\r\n")
			if len(rest) > 0 {
				return fmt.Errorf("line %d: text follows the end of the manifest", lineAt(data, int64(len(data)-len(rest))))
			}
			return nil
		}
	}
}

func syntaxError(data []byte, err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return errors.New("the file is empty")
	}
	line := lineAt(data, syntax.ByteOffset)
	if errors.Is(err, jsontext.ErrDuplicateName) {
		return fmt.Errorf("line %d: key %q is given twice", line, syntax.JSONPointer.LastToken())
	}
	return fmt.Errorf("line %d: %w; a manifest is JSON in UTF-8, with no comments or trailing commas", line, syntax.Err)
}

func lineAt(data []byte, offset int64) int {
	return 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n"))
}

// read fills p from the manifest's top level.
func (p *Plugin) read(top object) {
	p.readName(top.get("name"))
	p.Version = strings.TrimSpace(top.get("version").text())
	p.Description = strings.TrimSpace(top.get("description").text())
	for _, unused := range []string{"homepage", "repository", "manifestVersion"} {
		top.get(unused)
	}

	protocol := apiProtocol(top.get("apiVersion"))
	p.Runtime = readRuntime(top.get("runtime"), p.Root, protocol, p.Required)
	if p.Runtime != nil {
		protocol = p.Runtime.Protocol
	}
	p.checkRequired(top)

	provides, requires := top.get("provides"), top.get("requires")
	if protocol == 2 {
		p.Provides, p.Requires = readProvides(provides), readRequires(requires)
	} else {
		provides.ignore("it needs protocol 2")
		p.Requires = readHostRequires(requires)
	}
	p.Contributes = readContributions(top, p.Root)
	if apiProtocol(top.get("apiVersion")) != 2 { // Reasonix imports hooks/hooks.json into these
		p.Contributes.addHooks(top.report, func() []Hook { return readClaudeHooks(node{report: top.report}, p.Root) })
		if len(p.Contributes.MCPServers) == 0 && p.existing(serversFile) != nil {
			node{report: top.report, key: serversFile}.warn("not started, as in Reasonix; declare these servers under mcpServers")
		}
	}
	p.warnMisplaced(top, object{})
	top.warnUnknown()
}

func (p *Plugin) readName(n node) {
	name := n.requiredText()
	if !validName(name) {
		n.fail("%q must be 1 to 64 letters, digits, '.', '_' or '-', and start with a letter or digit", name)
		return
	}
	p.Name = name
}

const (
	digits       = "0123456789"
	alphanumeric = digits + "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// madeOf reports whether s has at least one character, and only those in set.
func madeOf(s, set string) bool { return s != "" && strings.Trim(s, set) == "" }

func validName(name string) bool {
	return len(name) <= 64 && madeOf(name, alphanumeric+"._-") && madeOf(name[:1], alphanumeric)
}

// apiProtocol returns the protocol that an apiVersion stands for, or 0 for none.
func apiProtocol(n node) int {
	const v1, v2 = "reasonix.io/plugin/v1", "reasonix.io/plugin/v2"
	version := strings.TrimSpace(n.text())
	minor, hasMinor := strings.CutPrefix(version, v1+".")
	switch {
	case version == v1, hasMinor && madeOf(minor, digits):
		return 1
	case version == v2:
		return 2
	case version != "":
		n.fail("%q is not supported; use %q or %q", version, v1, v2)
	}
	return 0
}
