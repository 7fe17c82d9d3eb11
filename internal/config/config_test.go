package config

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/providers"
)

const acme = `[[providers]]
name = "acme"
base_url = "https://llm.example/v1"
models = [
  "big", # [a comment]
  "org/small",
]
`

func mustParse(t *testing.T, text string) *Config {
	t.Helper()
	c, warning, err := parse("config.toml", text, reasonixSetup{})
	if err != nil || warning != "" {
		t.Fatalf("error %v, warning %q", err, warning)
	}
	return c
}

func contains(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) || strings.Contains(got, "\n") {
			t.Errorf("got %q, want one line with %q", got, want)
		}
	}
}

//nolint:misspell // The typos are the input.
func TestMistakesNameFileLineAndKey(t *testing.T) {
	other := strings.Replace(acme, "acme", "other", 1)
	for _, c := range []struct {
		text, want string
		fatal      bool
	}{
		{"\nmodle = 'x'", "line 2: modle: unknown key, ignored (did you mean default_model?)", false},
		{"[completion]\nmodle = 'x'", "line 2: completion.modle: unknown key, ignored (did you mean model?)", false},
		{"[edit]\ndefault_model = 'x'", "line 2: edit.default_model: unknown key, ignored (move it above", false},
		{"trigger = 'off'", "line 1: trigger: unknown key, ignored (it belongs under [completion])", false},
		{"\n[privcy]\nexclude = []", "line 2: privcy: unknown key, ignored (did you mean privacy?)", false},
		{acme + "api_key = 'sk-secret'\n" + other, "line 8: providers[1].api_key - ignored, since this file holds no keys", false},
		{acme + "[providers.prices.bgi]\ninput = 1", "line 8: providers[1].prices.bgi: ignored, since it is not one of big, org/small", false},
		{acme + "model = 'other'", `line 8: providers[1].model: ignored, since models does not list "other"`, false},
		{"[mcp.a]\nurl = 'http://localhost'\nenv = { A = 'b' }", "line 3: mcp.a.env: ignored: it is for a server of type stdio", false},
		{"[mcp.a]\ncommand = 'a'\nheaders = { A = 'b' }", "line 3: mcp.a.headers: ignored: it is for a server of type http", false},
		{"\n[completion\n", "line ", true},
		{"[edit]\nreview = 'no'", "line 2: edit.review: must be true or false", true},
		{"\ncompletion = { debounce_ms = -1 }", "line 2: completion.debounce_ms: must be from", true},
		{"[completion]\n\ntrigger = 'on'", `line 3: completion.trigger: "on" is not one of off, manual, auto`, true},
		{"budget.daily = nan", "line 1: budget.daily", true},
		{"permissions.bash = 'yes'", "line 1: permissions.bash", true},
		{"[privacy]\nexclude = ['[a']", "line 2: privacy.exclude", true},
		{"[privacy]\nexclude = [1]", "line 2: privacy.exclude[1]: must be text", true},
		{"[providers]\nname = 'a'", "line 1: providers: must be a list of tables", true},
		{"default_model = 'acme/bgi'\n" + acme, `line 1: default_model: unknown model "acme/bgi": add "bgi" to the models`, true},
		{acme + "kind = 'x'\n" + other + "kind = 'openai'", "line 8: providers[1].kind", true},
		{acme + other + "[providers.prices.big]\ninput = 'x'", "line 16: providers[2].prices.big.input", true},
		{acme + acme, "line 9: providers[2].name", true},
		{acme + "api_key_env = 'sk-secret'", "line 8: providers[1].api_key_env", true},
		{strings.Replace(acme, "https://", "", 1), "line 3: providers[1].base_url", true},
		{strings.Replace(acme, "base_url", "baseurl", 1), "line 1: providers[1].base_url: must be an address that starts with http:// or https://; line 3", true},
	} {
		for _, text := range []string{c.text, "\ufeff" + strings.ReplaceAll(c.text, "\n", "\r\n")} {
			_, got, err := parse("config.toml", text, reasonixSetup{})
			if err != nil {
				got = err.Error()
			}
			contains(t, got, "config.toml "+c.want)
			if (err != nil) != c.fatal || strings.Contains(got, "sk-secret") {
				t.Errorf("%q: error %v", text, err)
			}
		}
	}
}

func TestResolve(t *testing.T) {
	c := mustParse(t, acme+"[[providers]]\nname = 'deepseek'\neffort = 'low'")
	for ref, want := range map[string]string{
		"": "acme big", "acme": "acme big", "acme/org/small": "acme org/small", "org/small": "acme org/small",
		"deepseek": "deepseek deepseek-flash", "deepseek-v4-pro": "deepseek deepseek-v4-pro",
	} {
		if spec, model, err := c.Resolve(ref); err != nil || spec.Name+" "+model != want {
			t.Errorf("%q: got %s %s, %v", ref, spec.Name, model, err)
		}
	}
	if spec, _, _ := c.Resolve("deepseek"); spec.Effort != "low" || spec.APIKeyEnv != "DEEPSEEK_API_KEY" {
		t.Errorf("got %+v", spec)
	}
	if spec, model, _ := Default().Resolve(""); model != "deepseek-flash" || spec.Prices[model].Output == 0 {
		t.Errorf("the default is %s of %+v", model, spec)
	}
}

func TestExampleMatchesTheCode(t *testing.T) {
	data, err := os.ReadFile("../../config.toml.example")
	if err != nil {
		t.Fatal(err)
	}
	if got := mustParse(t, string(data)); !reflect.DeepEqual(got.with(got.settings()), Default().with(Default().settings())) {
		t.Errorf("the example gives %+v, not the defaults", got)
	}
	full := regexp.MustCompile(`(?m)^#(\S)`).ReplaceAllString(string(data), "$1")
	mustParse(t, full)
	lines := indexLines(full)
	var walk func(string, reflect.Type)
	walk = func(table string, typ reflect.Type) {
		for field := range typ.Fields() {
			key, inner := join(table, field.Tag.Get("toml")), field.Type
			if lines[key] == 0 {
				t.Errorf("the example lacks %s", key)
			}
			if inner.Kind() == reflect.Slice {
				key, inner = element(key, 0), inner.Elem()
			} else if inner.Kind() == reflect.Pointer {
				inner = inner.Elem()
			}
			if inner.Kind() == reflect.Struct {
				walk(key, inner)
			}
		}
	}
	walk("", reflect.TypeFor[Config]())
}

func TestKeys(t *testing.T) {
	t.Setenv("SET_KEY", " k\n")
	t.Setenv("UNSET_KEY", "")
	const remote = "https://llm.example"
	for _, c := range []struct{ url, env, value, err string }{
		{remote, "SET_KEY", "k", ""},
		{remote, "UNSET_KEY", "", "set the environment variable UNSET_KEY"},
		{remote, "", "", ""},
		{"https://api.openai.com/v1", "", "", "api_key_env"},
		{"http://192.168.1.9", "UNSET_KEY", "", ""},
		{"http://localhost:1", "UNSET_KEY", "", ""},
		{"http://[::1]:1", "", "", ""},
	} {
		key, err := NewKeys(Paths{}).For(providers.Spec{BaseURL: c.url, APIKeyEnv: c.env})(t.Context())
		if key.Value != c.value || (err == nil) != (c.err == "") || err != nil && !strings.Contains(err.Error(), c.err) {
			t.Errorf("%+v: got %+v, %v", c, key, err)
		}
	}
}

func TestFindPaths(t *testing.T) {
	home := filepath.Join(t.TempDir(), "home")
	t.Setenv("REASONIX_LS_HOME", home)
	t.Setenv("REASONIX_HOME", home)
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	if got, err := FindPaths(""); err != nil || got != (Paths{File: filepath.Join(home, "config.toml"), ConfigDir: home, DataDir: home, UserHome: home, ReasonixHome: home}) {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err := FindPaths("my.toml"); err != nil || !got.Named || !filepath.IsAbs(got.File) {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := os.Stat(home); err == nil {
		t.Error("the folder was created")
	}
}

func TestAPathMayStartAtHome(t *testing.T) {
	home, err := os.UserHomeDir()
	if err != nil {
		t.Skip(err)
	}
	for written, want := range map[string]string{"~/ca.pem": filepath.Join(home, "ca.pem"), "~": home, "~ca.pem": "~ca.pem"} {
		if got := mustParse(t, acme+"ca_file = '"+written+"'").Providers[0].CAFile; got != want {
			t.Errorf("%q is %q, want %q", written, got, want)
		}
	}
}
