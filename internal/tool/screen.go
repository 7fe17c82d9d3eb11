package tool

import (
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

const (
	screenRows    = 100      // that a program can still redraw
	maxRowLength  = 64 << 10 // past this, the start of a line can't be redrawn
	maxJump       = 500      // the last column that an escape code reaches
	maxEscapeSize = 4 << 10  // past this, a sequence is taken to be text
)

// screen is a writer that keeps a command's output as a terminal would leave it:
// without escape codes, and with only the last frame of what was redrawn.
type screen struct {
	mu       sync.Mutex
	scrolled ends  // the rows that have left the screen, and were not taken
	rows     []row // never empty
	y, x     int   // the cursor
	saved    struct{ y, x int }
	partial  []byte
	escape   []rune // the sequence under way, from its ESC
}

type row struct {
	text  []rune
	taken bool // and not changed since
}

func newScreen() *screen { return &screen{rows: make([]row, 1)} }

func (s *screen) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.partial = append(s.partial, data...)
	rest := s.partial
	for utf8.FullRune(rest) {
		r, size := utf8.DecodeRune(rest)
		rest = rest[size:]
		s.put(r)
	}
	s.partial = append(s.partial[:0], rest...)
	return len(data), nil
}

// take returns the lines above the cursor that it has not returned before.
func (s *screen) take() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.takeAbove(s.y, "")
}

// takeAll is [screen.take] for a command that has ended.
func (s *screen) takeAll() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.takeAbove(s.y, s.takeBelow())
}

func (s *screen) takeAbove(end int, more string) string {
	for i := range s.rows[:end] {
		s.release(&s.rows[i])
	}
	s.scrolled.add(more)
	text := s.scrolled.String()
	s.scrolled = ends{}
	return text
}

func (s *screen) takeBelow() string {
	text := s.below()
	s.rows, s.x = append(s.rows[:s.y], row{}), 0
	return text
}

// unfinished returns the text from the cursor's line on, which [screen.take] leaves.
func (s *screen) unfinished() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return redact.Known(redact.Head(s.below(), endBytes))
}

func (s *screen) below() string {
	var lines []string
	for _, r := range s.rows[s.y:] {
		lines = append(lines, string(r.text))
	}
	return strings.Join(lines, "\n")
}

func (s *screen) release(r *row) {
	if !r.taken {
		s.scrolled.add(string(r.text) + "\n")
	}
	r.taken = true
}

func (s *screen) put(r rune) {
	switch {
	case r == '\n':
		s.escape = s.escape[:0] // A stray ESC in binary output costs one line at most.
		s.newLine()
	case len(s.escape) > 0:
		s.continueEscape(r)
	case r == '\x1b':
		s.escape = append(s.escape, r)
	case r == '\r':
		s.x = 0
	case r == '\b':
		s.x = max(0, s.x-1)
	case r == 0: // It separates names in the output of find -print0.
		s.print('␀')
	case r == '\t' || !unicode.IsControl(r):
		s.print(r)
	}
}

func (s *screen) print(r rune) {
	if s.x >= maxRowLength {
		for i := range s.rows[:s.y] {
			s.release(&s.rows[i])
		}
		s.scrolled.add(string(s.rows[s.y].text))
		s.rows, s.y, s.x = []row{{text: s.rows[s.y].text[:0]}}, 0, 0
	}
	at := &s.rows[s.y]
	for len(at.text) <= s.x {
		at.text = append(at.text, ' ')
	}
	at.text[s.x], at.taken = r, false
	s.x++
}

func (s *screen) newLine() {
	s.y, s.x = s.y+1, 0
	if s.y < len(s.rows) {
		return
	}
	var next row
	if len(s.rows) == screenRows {
		s.release(&s.rows[0])
		next.text = s.rows[0].text[:0]
		s.rows, s.y, s.saved.y = s.rows[1:], s.y-1, s.saved.y-1
	}
	s.rows = append(s.rows, next)
}

// shortEscapes are those that do what a control sequence does: save the cursor, restore it, and move it up.
var shortEscapes = map[rune]rune{'7': 's', '8': 'u', 'M': 'A'}

// continueEscape follows ECMA-48's forms: a control sequence, a string such as a
// title or a link, and an escape with or without intermediate bytes.
func (s *screen) continueEscape(r rune) {
	s.escape = append(s.escape, r)
	var ended bool
	size := len(s.escape)
	switch kind := s.escape[1]; {
	case kind == '[':
		ended = size > 2 && r >= '@'
		if ended {
			s.control(r, string(s.escape[2:size-1]))
		}
	case strings.ContainsRune("]PX^_", kind):
		ended = r == '\a' || r == '\\' && s.escape[size-2] == '\x1b'
	default:
		ended = r >= '0'
		if same, ok := shortEscapes[r]; ok && size == 2 {
			s.control(same, "")
		}
	}
	if ended || size > maxEscapeSize {
		s.escape = s.escape[:0]
	}
}

// control carries out the sequences that move the cursor or erase. The rest, such as colours, leave no mark.
func (s *screen) control(final rune, parameters string) {
	first, second, _ := strings.Cut(parameters, ";")
	count := func(text string) int {
		n, _ := strconv.Atoi(text)
		return min(max(n, 1), maxJump)
	}
	switch n := count(first); final {
	case 'A':
		s.y -= n
	case 'B':
		s.y += n
	case 'C':
		s.x = max(s.x, min(s.x+n, maxJump))
	case 'D':
		s.x = max(0, s.x-n)
	case 'E':
		s.y, s.x = s.y+n, 0
	case 'F':
		s.y, s.x = s.y-n, 0
	case 'G':
		s.x = n - 1
	case 'H', 'f':
		s.y, s.x = n-1, count(second)-1
	case 'J':
		s.eraseScreen(first)
	case 'K':
		s.eraseLine(first)
	case 's':
		if parameters == "" {
			s.saved.y, s.saved.x = s.y, s.x
		}
	case 'u':
		if parameters == "" { // With any, it is about the keyboard.
			s.y, s.x = s.saved.y, s.saved.x
		}
	}
	s.y = min(max(s.y, 0), len(s.rows)-1)
}

func (s *screen) eraseLine(mode string) {
	at := &s.rows[s.y]
	switch {
	case mode == "" || mode == "0":
		at.text = at.text[:min(s.x, len(at.text))]
	case mode == "1" && s.x+1 < len(at.text):
		for i := range s.x + 1 {
			at.text[i] = ' '
		}
	default:
		at.text = at.text[:0]
	}
}

func (s *screen) eraseScreen(mode string) {
	switch mode {
	case "", "0":
		s.rows = s.rows[:s.y+1]
		s.eraseLine(mode)
	case "2":
		s.rows, s.y = make([]row, 1), 0
	}
}
