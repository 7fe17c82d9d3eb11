package config

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func write(t *testing.T, file, text string, stamp time.Time) {
	t.Helper()
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(file, stamp, stamp); err != nil {
		t.Fatal(err)
	}
}

// open returns a store, and a function that saves its file and refreshes it.
func open(t *testing.T, text string) (*Store, func(string, Review) bool) {
	file := filepath.Join(t.TempDir(), "config.toml")
	write(t, file, text, time.Now())
	s := Open(Paths{File: file})
	return s, func(text string, review Review) bool {
		write(t, file, text, time.Now())
		return s.Refresh(review)
	}
}

func current(t *testing.T, s *Store) *Config {
	t.Helper()
	c, err := s.Current()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestBrokenFilesFailClosed(t *testing.T) {
	s, save := open(t, "= broken")
	if c, err := s.Current(); c == nil || err == nil || s.Problem() != err.Error() {
		t.Fatalf("got %v, %v, %q", c, err, s.Problem())
	}
	if !save(acme, nil) || s.Problem() != "" || save(acme+"# note", nil) {
		t.Errorf("problem %q, or a wrong report of change", s.Problem())
	}
	for text, want := range map[string]string{"= broken": "line 1", strings.Repeat("#", maxFileSize+1): "256 KiB"} {
		if !save(text, nil) || current(t, s).DefaultModel != "acme/big" || s.Refresh(nil) {
			t.Error("the last good settings were not kept")
		}
		contains(t, s.Problem(), want)
	}
}

func TestMissingFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "config.toml")
	current(t, Open(Paths{File: file}))
	s := Open(Paths{File: file, Named: true})
	if _, err := s.Current(); err == nil {
		t.Error("a missing --config file is no error")
	}
	write(t, file, acme, time.Now())
	if !s.Refresh(nil) || current(t, s).DefaultModel != "acme/big" {
		t.Error("the new file was not read")
	}
}

func TestChangesThatKeepSizeAndTime(t *testing.T) {
	file, now := filepath.Join(t.TempDir(), "config.toml"), time.Now()
	old := now.Add(-time.Hour)
	write(t, file, "completion.debounce_ms = 1", now)
	s := Open(Paths{File: file})
	write(t, file, "completion.debounce_ms = 2", now)
	if !s.Refresh(nil) {
		t.Error("missed a quick rewrite")
	}
	write(t, file, "completion.debounce_ms = 3", old)
	s.Refresh(nil)
	write(t, file+".new", "completion.debounce_ms = 4", old)
	if err := os.Rename(file+".new", file); err != nil {
		t.Fatal(err)
	}
	if !s.Refresh(nil) || current(t, s).Completion.DebounceMS != 4 {
		t.Error("missed a rename")
	}
}

func TestEditorSettingsOnlyTighten(t *testing.T) {
	s, save := open(t, "privacy.exclude = ['a']")
	unwanted := func(string, json.RawMessage) (json.RawMessage, bool) {
		t.Error("reviewed though nothing changed")
		return nil, true
	}
	for _, none := range []string{"", "null", "[]", "{}", `{"reasonix-ls":{"completion":[]}}`, `{"completion":{"trigger":"manual"}}`} {
		if warning := s.SetEditor([]byte(none), unwanted); warning != "" {
			t.Errorf("%s: %s", none, warning)
		}
	}
	loud := []byte(`{"default_model":"x","completion":{"trigger":"auto","debounce_ms":1},"permissions":{"bash":"allow"}}`)
	contains(t, s.SetEditor(loud, unwanted), "reasonix-ls.default_model", "reasonix-ls.completion.trigger", "reasonix-ls.completion.debounce_ms", "reasonix-ls.permissions.bash")
	if again := s.SetEditor(loud, unwanted); again != "" || current(t, s).Permissions.Bash != Ask {
		t.Errorf("warning %q, settings %+v", again, current(t, s))
	}
	s.SetEditor([]byte(`{"completion":{"trigger":"off","debounce_ms":900},"privacy":{"exclude":["b"]}}`), nil)
	save("privacy.exclude = ['c']", nil)
	if c := current(t, s); c.Completion != (Completion{Trigger: "off", DebounceMS: 900}) || !slices.Equal(c.Privacy.Exclude, []string{"c", "b"}) {
		t.Errorf("got %+v", c)
	}
	s.SetEditor(nil, nil)
	if c := current(t, s); c.Completion != Default().Completion {
		t.Errorf("got %+v", c)
	}
}

func TestReview(t *testing.T) {
	for _, c := range []struct {
		replacement string
		ok          bool
		debounce    int
		problem     bool
	}{
		{"", true, 7, false},
		{"", false, 150, false},
		{`{"completion":{"debounce_ms":9},"permissions":{"bash":"allow"},"x":1}`, true, 9, false},
		{`{"completion":{"debounce_ms":9,"trigger":"loud"}}`, true, 7, true},
		{`[`, true, 7, true},
	} {
		s, save := open(t, "")
		var seen []string
		review := func(source string, settings json.RawMessage) (json.RawMessage, bool) {
			current(t, s)
			seen = append(seen, source+" "+string(settings))
			return []byte(c.replacement), c.ok
		}
		save("completion.debounce_ms = 7", review)
		save("completion.debounce_ms = 7\npermissions.bash = 'deny'", review)
		got := current(t, s)
		if got.Completion != (Completion{Trigger: "manual", DebounceMS: c.debounce}) || got.Permissions.Bash != Deny || (s.Problem() != "") != c.problem {
			t.Errorf("%+v: got %+v, problem %q", c, got, s.Problem())
		}
		want := `file {"default_model":"deepseek/deepseek-flash","completion":{"model":"","trigger":"manual","debounce_ms":7},` +
			`"edit":{"review":true},"privacy":{"exclude":[]}}`
		if !slices.Equal(seen, []string{want}) {
			t.Errorf("reviewed %q", seen)
		}
	}
}
