package display

import "testing"

func TestTextStaysText(t *testing.T) {
	for _, c := range [][2]string{
		{Plain("a\x1b[2Jb\u202e\n\tc"), "a[2Jb\n\tc"},
		{Line("one\r\n  two [x](command:y)", 99), "one two [x] (command:y)"},
		{Clip("aμ", 2), "a…"},
		{Inline("<b>*x*\n# y"), `\<b>\*x\* # y`},
		{Fenced("go", "```\nx"), "````go\n```\nx\n````"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
