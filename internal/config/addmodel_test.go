package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/providers"
)

// In each case, what is between ⟦ and ⟧ is added, and what is between ⟪ and ⟫ goes.
func TestAddModelKeepsEveryOtherByte(t *testing.T) {
	const (
		address = `base_url = "http://localhost:1/v1"`
		table   = "[[providers]]\nname = \"a\"\nkind = \"openai\"\n" + address + "\nmodels = [\"new\"]\n"
		top     = "⟦default_model = \"a/new\"\n\n⟧"
		head    = top + "[[providers]]\n" + address + "\nname = 'a' # it's mine\n"
	)
	cases := map[string]string{
		"empty":            top + "⟦" + table + "⟧",
		"only comments":    "# one\n\n#default_model = \"x\"\n\n" + top + "⟦" + table + "⟧",
		"no final newline": "# title\n\n" + top + "# about edits\n[edit]\nsave = false # no⟦\n\n" + table + "⟧",
		"a default":        "  \"Default_Model\"=⟪'deepseek'⟫⟦\"a/new\"⟧  # was \"b\"\n⟦\n" + table + "⟧",
		"a long default":   "default_model = ⟪\"\"\"\ndeepseek\"\"\"⟫⟦\"a/new\"⟧\n⟦\n" + table + "⟧",
		"a list":           head + "models = ['x'⟦, \"new\"⟧] # [\"y\"]\n[providers.headers]\na = \"b\"\n",
		"a long list":      head + "models = [\n  \"x\", # it's ]\n  \"y\"⟦, \"new\"⟧,\n  # \"z\",\n]\n",
		"one model":        head + "⟦models = [\"x\", \"new\"]\n⟧model = \"x\"\n",
		"an empty list":    head + "model = \"x\"\nmodels = [⟦\"x\", \"new\"⟧]\n",
		"already there":    head + "models = [\"new\"]\nunknown = 1\n",
		"inline, new": top + "providers = [{ name = \"b\", " + address + ", model = \"x\" }⟦, { name = \"a\", kind = \"openai\", " +
			address + ", models = [\"new\"] }⟧]\n",
		"inline, known": top + "providers = [\n{ name = \"a\", " + address + ", models = [\"x\"⟦, \"new\"⟧] },\n{ name = \"b\", " + address + ", models = [\"x\"] }]\n",
	}
	side := func(text, keep, drop string) string {
		from, to := string([]rune(drop)[0]), string([]rune(drop)[1])
		for strings.Contains(text, from) {
			text = text[:strings.Index(text, from)] + text[strings.Index(text, to)+len(to):]
		}
		return strings.NewReplacer(string([]rune(keep)[0]), "", string([]rune(keep)[1]), "").Replace(text)
	}
	for name, marked := range cases {
		for form, text := range map[string]string{"LF": marked, "BOM and CRLF": "\ufeff" + strings.ReplaceAll(marked, "\n", "\r\n")} {
			if name == "empty" && form != "LF" {
				continue // It has no line ending to follow.
			}
			t.Run(name+", "+form, func(t *testing.T) {
				dir := t.TempDir()
				paths := Paths{File: filepath.Join(dir, "config.toml"), ConfigDir: dir, DataDir: dir}
				if err := os.WriteFile(paths.File, []byte(side(text, "⟪⟫", "⟦⟧")), 0o600); err != nil {
					t.Fatal(err)
				}
				err := Open(paths).AddModel(providers.Spec{Name: "a", Kind: "openai", BaseURL: "http://localhost:1/v1"}, "new")
				got, _ := os.ReadFile(paths.File)
				if want := side(text, "⟦⟧", "⟪⟫"); err != nil || string(got) != want {
					t.Errorf("error %v\ngot  %q\nwant %q", err, got, want)
				}
			})
		}
	}
}

func TestAddModelKeepsTheBuiltInProvidersKeys(t *testing.T) {
	dir := t.TempDir()
	paths := Paths{File: filepath.Join(dir, "new", "config.toml"), DataDir: dir}
	if err := Open(paths).AddModel(deepSeek(), `odd"name]`); err != nil {
		t.Fatal(err)
	}
	cfg, _ := Open(paths).Current()
	spec, model, err := cfg.Resolve("")
	if err != nil || model != `odd"name]` || len(spec.Models) != 3 || len(spec.Prices) != 2 || spec.APIKeyEnv != "DEEPSEEK_API_KEY" {
		t.Errorf("got %+v, %q, %v", spec, model, err)
	}
}
