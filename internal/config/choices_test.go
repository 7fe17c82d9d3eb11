package config

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/reasonix-ls/reasonix-ls/providers"
)

func user(t *testing.T, text string) Paths {
	dir := t.TempDir()
	p := Paths{File: filepath.Join(dir, "config.toml"), ConfigDir: dir, DataDir: dir, ReasonixHome: t.TempDir()}
	write(t, p.File, text, time.Now())
	return p
}

func TestChoicesWinUntilTheirKeyChanges(t *testing.T) {
	p := user(t, acme)
	here, there := Open(p), Open(p)
	expect := func(s *Store, want string) {
		t.Helper()
		if c := current(t, s); c.DefaultModel+" "+c.Completion.Trigger != want {
			t.Errorf("got %s %s, want %s", c.DefaultModel, c.Completion.Trigger, want)
		}
	}
	if here.ChooseModel("nope") == nil || here.ChooseTrigger("loud") == nil {
		t.Error("a bad choice was taken")
	}
	if here.ChooseModel("org/small") != nil || here.ChooseTrigger(TriggerAuto) != nil {
		t.Fatal("a good choice was refused")
	}
	expect(here, "acme/org/small auto")
	there.Refresh(nil)
	expect(there, "acme/org/small auto")
	there.SetEditor([]byte(`{"completion":{"trigger":"off"}}`), nil)
	expect(there, "acme/org/small off")

	write(t, p.File, "default_model = 'acme/big'\n"+acme, time.Now())
	here.Refresh(nil)
	expect(here, "acme/big auto")
	write(t, p.File, acme, time.Now())
	expect(Open(p), "acme/big auto")
}

func TestAChoiceFileThatCantBeReadIsKept(t *testing.T) {
	for text, want := range map[string]string{"{": "damaged", `{"version":2}`: "later"} {
		p := user(t, acme)
		write(t, p.choices(), text, time.Now())
		s := Open(p)
		contains(t, s.Problem(), want)
		if s.ChooseTrigger(TriggerAuto) == nil || s.Once("x") || read(p.choices(), nil).text != text {
			t.Errorf("%s was overwritten", text)
		}
	}
}

func TestOnce(t *testing.T) {
	p := user(t, "")
	var windows sync.WaitGroup
	var firsts atomic.Int32
	for range 8 {
		windows.Go(func() {
			if Open(p).Once("completion") {
				firsts.Add(1)
			}
		})
	}
	windows.Wait()
	if firsts.Load() != 1 {
		t.Errorf("true %d times", firsts.Load())
	}
	inFile, chosen, inEditor := Open(user(t, "completion.trigger = 'manual'")), Open(user(t, "")), Open(user(t, ""))
	_ = chosen.ChooseTrigger(TriggerManual)
	inEditor.SetEditor([]byte(`{"completion":{"trigger":"manual"}}`), nil)
	for i, s := range []*Store{inFile, chosen, inEditor} {
		if s.Once("completion") || !s.Once("other") {
			t.Errorf("case %d", i)
		}
	}
}

func TestReasonixProviders(t *testing.T) {
	theirs := strings.Replace(acme, "llm.example", "theirs.example", 1)
	for _, c := range []struct{ ours, theirs, want string }{
		{"", "default_model = 'deepseek-pro'", "api.deepseek.com deepseek-v4-pro"},
		{"", "default_model = 'deepseek-flash/deepseek-v4-flash'", "api.deepseek.com deepseek-flash"},
		{"", "[[providers]]\nname = 'deepseek-pro'", "api.deepseek.com deepseek-v4-pro"},
		{"", "default_model = 'org/small'\n" + theirs + "reasoning_protocol = 'new'", "theirs.example org/small"},
		{acme, "default_model = 'org/small'\n" + theirs, "llm.example big"},
		{"default_model = 'acme'", theirs, "theirs.example big"},
	} {
		p := user(t, c.ours)
		write(t, filepath.Join(p.ReasonixHome, "config.toml"), c.theirs, time.Now())
		s := Open(p)
		if spec, model, err := current(t, s).Resolve(""); spec.Host()+" "+model != c.want || s.Problem() != "" {
			t.Errorf("%+v: got %s %s, %v, %s", c, spec.Host(), model, err, s.Problem())
		}
	}
}

func TestReasonixLegacyFile(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "AppData", "XDG_CONFIG_HOME"} {
		t.Setenv(name, home)
	}
	system, _ := os.UserConfigDir()
	file := filepath.Join(system, "reasonix", "config.toml")
	_ = os.MkdirAll(filepath.Dir(file), 0o700)
	write(t, file, acme, time.Now())
	for variable, want := range map[string]string{"": file, t.TempDir(): ""} {
		t.Setenv("REASONIX_HOME", variable)
		if p, _ := FindPaths(""); p.ReasonixFile() != want {
			t.Errorf("REASONIX_HOME=%s: got %q", variable, p.ReasonixFile())
		}
	}
}

func TestKeyFaultsQuoteNoKey(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	p := user(t, "")
	write(t, p.reasonixKeys(), "SAVED='hidden", time.Now())
	for want, argv := range map[string][]string{
		"not closed":     nil,
		"did not end":    {"sh", "-c", "echo hidden; sleep 600"},
		"printed no key": {"true"},
		"not found":      {"no-such-program", "hidden"},
	} {
		keys := NewKeys(p)
		if want == "did not end" {
			keys.commandLimit = 50 * time.Millisecond
		}
		_, err := keys.For(providers.Spec{APIKeyEnv: "SAVED", APIKeyCommand: argv})(t.Context())
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hidden") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
