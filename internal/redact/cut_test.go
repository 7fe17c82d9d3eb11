package redact

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestACutLeavesASecretWholeOrNotAtAll(t *testing.T) {
	row := strings.Repeat("Qk9+", 16)
	key := func(gap string) string {
		return "-----BEGIN " + keyLabel + "-----" + gap + strings.Repeat(row+gap, 20) + "-----END " + keyLabel + "-----"
	}
	for name, c := range map[string]struct{ filler, secret, sign string }{
		"key":                 {"é line\n", key("\n"), "Qk9+"},
		"key in one line":     {"é, ", key(`\n`), "Qk9+"},
		"token in one line":   {`"é",`, "tok_" + row, "Qk9+"},
		"token between words": {"é ", "tok_" + row, "Qk9+"},
		"wrapped value":       {"é line\n", "password =\n  swordfish\n", "swordf"},
	} {
		filler := strings.Repeat(c.filler, 40)
		text := filler + c.secret + " " + filler
		for limit := len(filler) / 2; limit <= len(text); limit++ {
			for _, kept := range []string{Head(text, limit), Tail(text, limit)} {
				if len(kept) > limit || !utf8.ValidString(kept) || strings.Contains(kept, c.sign) && !strings.Contains(kept, strings.TrimSpace(c.secret)) {
					t.Fatalf("%s: a limit of %d kept %q", name, limit, kept)
				}
			}
		}
	}
}

func TestACutKeepsWhatItCan(t *testing.T) {
	blob := strings.Repeat("x", 3*MaxSecretBytes)
	for _, c := range [][2]string{
		{Head("one\ntwo\nthree\n", 10), "one\ntwo\n"}, {Tail("one\ntwo\nthree\n", 10), "two\nthree\n"},
		{Head("one two three", 9), "one two "}, {Tail("one two three", 7), " three"},
		{Head("a "+blob, 4), "a xx"}, {Tail(blob, 4), "xxxx"}, {Head("abc", 0), ""}, {Tail("abc", 0), ""},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
