package main

import (
	"strings"
	"testing"
)

// In each case, § is a row that must be masked.
func TestRowsOfAKeyAreMaskedInACommandsOutput(t *testing.T) {
	const certificate = "-----BEGIN CERTIFICATE-----\n"
	hash, path := strings.Repeat("0a1b", 16)+"  a\n", strings.Repeat("src/", 15)+"Main.java\n"
	for _, c := range []string{
		"§\n§\n§", "a.py:5:  '§'\r\na.py:6:  '§'\r\n", keyRow + "\n", hash + hash, path + path,
		certificate + keyRow + "\n" + keyRow + "\n-----END CERTIFICATE-----\n§\n§\n",
	} {
		if got, want := maskOutput(strings.ReplaceAll(c, "§", keyRow)), strings.ReplaceAll(c, "§", redacted); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}
