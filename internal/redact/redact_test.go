package redact

import "testing"

func TestText(t *testing.T) {
	Remember("remembered-value")
	Remember("none")
	for in, want := range map[string]string{
		"API_KEY=abc123 next":                      "API_KEY=**** next",
		`{"client_secret": "hunter2"}`:             `{"client_secret": "****"}`,
		"AWS_SECRET_ACCESS_KEY=abc/def":            "AWS_SECRET_ACCESS_KEY=****",
		"Authorization: Basic dXNlcjpwYXNz":        "Authorization: Basic ****",
		"sent Bearer abcdefghijklmnop1234":         "sent Bearer ****",
		"use sk-" + "abcdefghijklmnop now":         "use **** now",
		"AKIA" + "ABCDEFGHIJKLMNOP":                "****",
		"eyJhbGc.eyJzdWI.c2ln":                     "****",
		"https://me:pw@example.com/x":              "https://****@example.com/x",
		"Cookie: a=1; b=2":                         "Cookie: ****",
		"the key is remembered-value, or none":     "the key is ****, or none",
		"**bold** task-force-assembly, tokens: 12": "**bold** task-force-assembly, tokens: 12",
		"secret-guard: withheld .env":              "secret-guard: withheld .env",
	} {
		if got := Text(in); got != want {
			t.Errorf("Text(%q) = %q, want %q", in, got, want)
		}
	}
}
