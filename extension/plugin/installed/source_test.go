package installed

import "testing"

func TestParseRepository(t *testing.T) {
	for source, want := range map[string]repository{
		"git:github.com/o/r":                  {url: "https://github.com/o/r"},
		"https://github.com/o/r/tree/v1/a/b/": {"https://github.com/o/r", "v1", "a/b"},
		"https://github.com/o/r/tree/main":    {"https://github.com/o/r", "main", ""},
		"git@git.example:o/r.git":             {url: "git@git.example:o/r.git"},
		"ssh://git@git.example/o/r":           {url: "ssh://git@git.example/o/r"},
		"file:///srv/r":                       {url: "file:///srv/r"},
		"--upload-pack=x:y":                   {},
		"ext::helper":                         {},
		"ssh://-option/r":                     {},
		"http://git.example/r":                {},
		"./missing":                           {},
		`C:\missing`:                          {},
		"https://github.com/o/r/tree/v1/../x": {},
	} {
		if got, err := parseRepository(source); got != want || (err != nil) != (want == repository{}) {
			t.Errorf("%s: got %+v, %v; want %+v", source, got, err, want)
		}
	}
}

func TestTokensAreNotStored(t *testing.T) {
	if got := withoutSecret("https://token@git.example/r"); got != "https://git.example/r" {
		t.Error(got)
	}
}
