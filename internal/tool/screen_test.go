package tool

import (
	"strings"
	"testing"
)

func TestScreenKeepsWhatATerminalWould(t *testing.T) {
	long := strings.Repeat("é", 3000)
	for written, want := range map[string]string{
		"a\r\nb\tc \n\nd":                                "a\nb\tc \n\nd",
		"10%\r20%\r100%\n":                               "100%\n",
		"working\rok\n":                                  "okrking\n",
		"working\r\x1b[Kok\n":                            "ok\n",
		"working\x1b[2K\x1b[1Gok":                        "ok",
		"wait |\b/\b-\b.\n":                              "wait .\n",
		"\x1b[1;31mred\x1b[0m\x1b(B\x1b[?25h\a\n":        "red\n",
		"\x1b]0;title\a\x1b]8;;file:///a\x1b\\link\n":    "link\n",
		"top\na 1\nb 1\n\x1b[2Aa 2\nb 2\n":               "top\na 2\nb 2\n",
		"top\na 1\nb 1\n\x1b[2F\x1b[Jdone\n":             "top\ndone\n",
		"top\nat \x1b71\x1b82\x1b[u3\x1b[>1u\n":          "top\nat 3\n",
		"top\na 1\n\x1bMa 2\n":                           "top\na 2\n",
		"old\n\x1b[H\x1b[2Jnew\n":                        "new\n",
		"a\x1b[99999999999999999999Ab\x1b[99B\x1b[99D\n": "ab\n",
		"\x1b]never ended\nnext \xff\n":                  "\nnext \uFFFD\n",
		long:                                             long,
	} {
		for _, size := range []int{1, len(written)} {
			s := newScreen()
			for at := 0; at < len(written); at += size {
				_, _ = s.Write([]byte(written[at : at+size]))
			}
			if got := s.takeAll(); got != want {
				t.Errorf("%q in pieces of %d: got %q, want %q", written, size, got, want)
			}
		}
	}
}

func TestScreenKeepsBothEndsOfOneHugeLine(t *testing.T) {
	s := newScreen()
	_, _ = s.Write([]byte("first\nstart " + strings.Repeat("word ", 100_000) + "end"))
	got := s.takeAll()
	if !strings.HasPrefix(got, "first\nstart word") || !strings.HasSuffix(got, "word end") || len(got) > 2*endBytes+100 {
		t.Errorf("got %d bytes: %.40q ... %q", len(got), got, got[len(got)-40:])
	}
}
