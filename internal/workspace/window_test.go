package workspace

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestWindowIsCutBackOutOfWhatAGuardReturns(t *testing.T) {
	w := window{"a\n<\nk1\n", "k2\n>\nb\nS\n", "c\nS\n"}
	block := regexp.MustCompile(`(?s)<.*>`)
	for name, c := range map[string]struct {
		guard func(string) string
		want  string
	}{
		"nothing":          {func(s string) string { return s }, w.text},
		"a mask in place":  {strings.NewReplacer("S", "*").Replace, "k2\n>\nb\n*\n"},
		"more lines":       {strings.NewReplacer("S", "*\n*").Replace, "k2\n>\nb\n*\n*\n"},
		"fewer lines":      {strings.NewReplacer("S\n", "", "a\n", "").Replace, "k2\n>\nb\n"},
		"as many lines":    {strings.NewReplacer("a\n", "", "c\n", "x\ny\n").Replace, w.text},
		"a notice":         {func(s string) string { return "top\n" + s + "end\n" }, "top\n" + w.text + "end\n"},
		"every line":       {strings.ToUpper, "K2\n>\nB\nS\n"},
		"other endings":    {strings.NewReplacer("\n", "\r\n").Replace, "k2\r\n>\r\nb\r\nS\r\n"},
		"all replaced":     {func(string) string { return "no" }, "no"},
		"all removed":      {func(string) string { return "" }, ""},
		"a block as one":   {func(s string) string { return block.ReplaceAllString(s, "*") }, "[HIDDEN]\n[HIDDEN]\nb\nS\n"},
		"a block and more": {func(s string) string { return strings.ReplaceAll(block.ReplaceAllString(s, "*"), "\n", ";\n") }, "[HIDDEN]\n[HIDDEN]\nb;\nS;\n"},
	} {
		got, err := w.pass(func(s string) (string, error) { return c.guard(s), nil })
		if err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

// The guard knows a secret only with both of its markers.
func TestWindowsHoldNoSecretAndNoMargin(t *testing.T) {
	secret := regexp.MustCompile(`(?s)OPEN\n.*?SHUT\n`)
	masks := []func(string) string{
		func(string) string { return "" },
		func(string) string { return "mask\n" },
		func(s string) string { return strings.Repeat("mask\n", strings.Count(s, "\n")) },
		func(s string) string { return strings.Repeat("}\n", strings.Count(s, "\n")+3) },
	}
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		var lines []string
		for len(lines) < 900 {
			switch n := random.IntN(100); {
			case n < 2:
				lines = append(lines, "OPEN\n")
				for range 1 + random.IntN(120) {
					lines = append(lines, fmt.Sprintf("secret%057d\n", len(lines)))
				}
				lines = append(lines, "SHUT\n")
			case n < 30:
				lines = append(lines, "}\n")
			default:
				lines = append(lines, fmt.Sprintf("code %d %s\n", len(lines), strings.Repeat("x", n)))
			}
		}
		text, first := NewText(strings.Join(lines, "")), random.IntN(len(lines))
		start, end := text.LineStart(first), text.LineStart(first+1+random.IntN(150))
		from, to := text.margins(start, end)
		w := window{text.Slice(from, start), text.Slice(start, end), text.Slice(end, to)}
		got, _ := w.pass(func(s string) (string, error) { return secret.ReplaceAllStringFunc(s, masks[round%len(masks)]), nil })
		code := regexp.MustCompile(`code \d+`)
		if strings.Contains(got, "secret") || fmt.Sprint(code.FindAllString(got, -1)) != fmt.Sprint(code.FindAllString(w.text, -1)) {
			t.Fatalf("round %d: the window\n%s\nbecame\n%s", round, w.text, got)
		}
	}
}

func TestMarginsCutALongLine(t *testing.T) {
	long := strings.Repeat("x", 1<<20) + "\n"
	text := NewText(long + "a\n" + long)
	if from, to := text.margins(len(long), len(long)+2); to-from != 2*marginBytes+2 {
		t.Errorf("the margins span %d bytes", to-from)
	}
}
