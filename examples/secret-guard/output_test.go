package main

import (
	"strings"
	"testing"
)

// In each case, § and ¶ are rows that must be masked.
func TestRowsOfAKeyAreMaskedInACommandsOutput(t *testing.T) {
	const certificate = "-----BEGIN CERTIFICATE-----\n"
	hash, path := strings.Repeat("0a1b", 16)+"  a\n", strings.Repeat("src/", 15)+"Main.java\n"
	name, other := strings.Repeat("TestIt", 10)+"Runs", strings.Repeat("Zm9v", 16)
	for _, c := range []string{
		"=== RUN " + name[:63] + "2\n--- PASS: " + name[:63] + "2\n", name + "\n" + name[:60] + "Ends\n",
		"§\n¶\n§", "a.py:5:  '§'\r\na.py:6:  '¶'\r\n", keyRow + "\n", hash + hash, path + path,
		certificate + keyRow + "\n" + other + "\n-----END CERTIFICATE-----\n§\n¶\n",
	} {
		if got, want := maskOutput(strings.NewReplacer("§", keyRow, "¶", other).Replace(c)), strings.NewReplacer("§", redacted, "¶", redacted).Replace(c); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}
