package mcp

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// variable matches ${NAME} and ${NAME:-default}, and the folders' names without braces too.
var variable = lazy.Regexp(`\$\{(?:env:)?([A-Za-z_]\w*)(:-[^}]*)?\}|\$((?:CLAUDE|REASONIX)_PLUGIN_ROOT|CLAUDE_PROJECT_DIR)\b`)

// variables names those that the entry reads.
func (e entry) variables() (names []string) {
	texts := slices.Concat([]string{e.Command, e.Dir, e.URL}, e.Args, slices.Collect(maps.Values(e.Env)), slices.Collect(maps.Values(e.Headers)))
	for _, text := range texts {
		for _, match := range variable().FindAllStringSubmatch(plugin.ExpandSystem(text), -1) {
			names = append(names, match[1]+match[3])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// scope is the variables that one entry can read.
type scope struct {
	added    map[string]string // ours, which its process gets too
	saved    map[string]string // Reasonix's .env
	keys     []string          // the names of providers' keys
	readKeys bool
	warnings []string
	secrets  []string // the values read under a name such as TOKEN
}

func (s *Service) scopeOf(e entry) *scope {
	cfg, _ := s.Config.Current()
	sc := &scope{keys: cfg.KeyVariables(), readKeys: e.usersOwn(), added: map[string]string{"CLAUDE_PROJECT_DIR": e.root, "REASONIX_WORKSPACE_ROOT": e.root}}
	if e.usersOwn() {
		sc.saved = s.Paths.SavedVariables()
	}
	if p := e.plugin; p != nil {
		maps.Copy(sc.added, map[string]string{"REASONIX_PLUGIN_ROOT": p.Root, "CLAUDE_PLUGIN_ROOT": p.Root, "REASONIX_PLUGIN_NAME": p.Name,
			"REASONIX_PLUGIN_VERSION": p.Version, "CLAUDE_PLUGIN_DATA": plugin.DataFolder(s.Paths.DataDir, p.Name)})
	}
	return sc
}

// expand replaces the variables of text in one pass.
func (sc *scope) expand(text string) string {
	return variable().ReplaceAllStringFunc(plugin.ExpandSystem(text), func(reference string) string {
		match := variable().FindStringSubmatch(reference)
		name := match[1] + match[3]
		fallback, hasFallback := strings.CutPrefix(match[2], ":-")
		if own, ok := sc.builtIn(name); ok {
			return cmp.Or(own, fallback)
		}
		value, set := os.LookupEnv(name)
		value = cmp.Or(value, sc.saved[name])
		switch {
		case !sc.readKeys && redact.IsKeyVariable(name, value, sc.keys):
			sc.warn("${%s} is a provider's key, which only an entry in your own config can read", name)
			return fallback
		case value == "" && !set && !hasFallback:
			sc.warn("${%s} is not set where reasonix-ls was started, so it is empty", name)
		case secretName().MatchString(name):
			sc.secrets = append(sc.secrets, value)
		}
		return cmp.Or(value, fallback)
	})
}

func (sc *scope) builtIn(name string) (value string, ok bool) {
	if name == "workspaceFolder" { // as VS Code and Cursor have it
		name = "REASONIX_WORKSPACE_ROOT"
	}
	value, ok = sc.added[name]
	return value, ok
}

func (sc *scope) warn(format, name string) {
	if warning := fmt.Sprintf(format, name); !slices.Contains(sc.warnings, warning) {
		sc.warnings = append(sc.warnings, warning)
	}
}

// environment is ours without the providers' keys, followed by the added variables and by own.
func (sc *scope) environment(own map[string]string) []string {
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		return redact.IsKeyVariable(name, value, sc.keys)
	})
	for _, table := range []map[string]string{sc.added, own} {
		for _, name := range slices.Sorted(maps.Keys(table)) {
			env = append(env, name+"="+table[name])
		}
	}
	return env
}
