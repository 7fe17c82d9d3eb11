package workspace

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/internal/config"
)

func TestTextAgreesWithAString(t *testing.T) {
	pieces := []string{"a", "\n", "\r", "\r\n", "μ", "😀", "\xff", strings.Repeat("line\r\n", 900), strings.Repeat("x", 5000)}
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		text, want := NewText(""), ""
		for range 150 {
			start := random.IntN(len(want) + 1)
			if len(text.blocks) > 0 && random.IntN(2) == 0 {
				start = text.blocks[random.IntN(len(text.blocks))].offset
			}
			end := min(len(want), start+random.IntN([]int{1, 3, 9000}[random.IntN(3)]))
			piece := pieces[random.IntN(len(pieces))][random.IntN(2):]
			text, want = text.Replace(start, end, piece), want[:start]+piece+want[end:]

			lines := SplitLines(want)
			if text.String() != want || text.LineCount() != len(lines) {
				t.Fatalf("seed %d: the text or its %d lines differ", seed, len(lines))
			}
			if len(lines) == 0 {
				continue
			}
			n := random.IntN(len(lines))
			if got := text.Lines(n, n+1); got != lines[n] || text.LineAt(text.LineStart(n)+len(got)-1) != n {
				t.Fatalf("seed %d: line %d is %q, want %q", seed, n, got, lines[n])
			}
		}
	}
}

func TestPositions(t *testing.T) {
	text := NewText("s = \"μ中😀\"\r\n\xffx")
	for encoding, column := range map[Encoding]uint32{UTF16: 10, UTF8: 15, UTF32: 9} {
		for position, offset := range map[Position]int{{0, column}: 15, {1, 1}: 18} {
			if got := text.Offset(position, encoding); got != offset || text.Position(offset, encoding) != position {
				t.Errorf("%s: %v is offset %d, want %d and back", encoding, position, got, offset)
			}
		}
		if text.Offset(Position{0, 99}, encoding) != 15 || text.Offset(Position{5, 0}, encoding) != text.Len() {
			t.Errorf("%s: a position past the end is not that end", encoding)
		}
	}
}

func TestExclusionGlobs(t *testing.T) {
	for glob, want := range map[string]bool{
		"*.sql": true, "db": true, "db/": true, "./src/db/**": true, "**/dump.sql": true, "/src": true, "/home/*/app/src": true,
		"/db": false, "*.go": false, "home": false, "dump": false, "me/app/src": true, "me/**/*.sql": false,
	} {
		if got := (rootedName{"/home/me/app", "src/db/dump.sql"}).matches(config.Globs(glob)[0]); got != want {
			t.Errorf("glob %q: matched = %t", glob, got)
		}
	}
}
