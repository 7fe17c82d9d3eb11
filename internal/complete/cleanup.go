package complete

import (
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	maxLines  = 24      // of one suggestion, outside its own brackets
	loopLines = 3       // equal lines in a row, which show that the model is stuck
	siteBytes = 1 << 10 // of the buffer on each side that clean-up looks at
)

// progress says how much of an answer there is.
type progress int

const (
	streaming progress = iota
	finished
	cutOff // at the token limit
)

// site is the place where a suggestion goes.
type site struct {
	head     string // the cursor's line, up to the cursor
	suffix   string
	markdown bool
	chat     bool // a chat model answers, which may echo or decorate
}

func newSite(doc *workspace.Document, cursor int) *site {
	return &site{
		head:     lastLine(workspace.LF(doc.Slice(max(0, cursor-siteBytes), cursor))),
		suffix:   workspace.LF(doc.Slice(cursor, min(doc.Len(), cursor+siteBytes))),
		markdown: doc.LanguageID == "markdown",
	}
}

// clean returns the suggestion in an answer, with LF endings, and whether more
// of the answer could no longer change it.
func (s *site) clean(answer string, p progress) (text string, whole bool) {
	text, whole = s.unwrap(workspace.LF(answer))
	if whole {
		p = finished
	}
	if p == streaming && s.mayBeTalk(strings.TrimRight(text, "`")) {
		return "", false
	}
	if at := strings.LastIndexByte(text, '\n'); p == cutOff && at > 0 && !blank(text[:at]) {
		text = text[:at]
	}
	end, stopped := s.extent(text, p != streaming)
	text = s.withoutOverlap(text[:end])
	if blank(text) {
		text = ""
	}
	return text, whole || stopped
}

var markers = [...]string{
	"<|endoftext|>", "<|fim_", "<|file_sep", "<|repo_name|>", "<|im_", "<|eot_id|>", "<fim_", "<file_sep>",
	"<EOT>", "<MID>", "<SUF>", "<｜", "[SUFFIX]", "[PREFIX]", "[MIDDLE]",
	"<<FILL", "# File: ", "// File: ", // from our own prompts
}

// unwrap removes what is not code, and reports whether the code is known to end.
func (s *site) unwrap(text string) (_ string, ended bool) {
	if strings.HasPrefix(strings.TrimSpace(text), "<think>") {
		_, text, _ = strings.Cut(text, "</think>")
		text = strings.TrimLeft(text, "\n")
	}
	for _, marker := range markers {
		if before, _, found := strings.Cut(text, marker); found {
			text, ended = before, true
		}
	}
	if !s.markdown || s.chat {
		if before, block, fenced := strings.Cut(text, "```"); fenced && (blank(before) || s.isTalk(before)) {
			if code, _, closed := strings.Cut(firstLine(block), "```"); closed {
				return code, true
			}
			_, text, _ = strings.Cut(block, "\n")
			if strings.HasPrefix(text, "```") {
				return "", true
			}
		}
		if before, _, found := strings.Cut(text, "\n```"); found {
			text, ended = before, true
		}
	}
	if typed := strings.TrimLeft(s.head, " \t"); s.chat && (len(typed) >= 3 || typed == "") {
		if rest, echoed := strings.CutPrefix(text, s.head); echoed {
			text = rest
		} else {
			text = strings.TrimPrefix(text, typed)
		}
	}
	switch {
	case s.chat && s.isNextLine(text):
		text = "\n" + text
	case s.chat && s.lostIndent(text) != "":
		text = "\n" + s.lostIndent(text) + text
	case !blank(s.head) && strings.HasSuffix(s.head, " "):
		text = strings.TrimPrefix(text, " ")
	}
	return text, ended
}

// talk matches a first line that is a heading, or a sentence in any script.
var talk = lazy.Regexp(`^(?:##|\*\*|[\p{Lu}\p{Lo}].*[.:!。：！](?:\n|$))`)

// mayBeTalk reports whether text would be a chat model's talk if a fence came next.
func (s *site) mayBeTalk(text string) bool {
	return s.chat && (strings.HasSuffix(strings.TrimRight(text, "\n"), ":") || !s.markdown && talk().MatchString(text))
}

// isTalk judges the text before a fence. A fence that is indented as the
// cursor's line is belongs to the text there, such as a docstring.
func (s *site) isTalk(before string) bool {
	lead, own := lastLine(before), s.head[:indent(s.head)]
	return s.mayBeTalk(before) && blank(lead) && (own == "" || lead != own)
}

// opensBlock reports whether a line ends in a brace, or in a colon that is no part of "::" or ":=".
func opensBlock(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasSuffix(line, ":") && !strings.HasSuffix(line, "::") && !strings.HasSuffix(line, " :") || strings.HasSuffix(line, "{")
}

// lostIndent returns the indentation of a block's body whose first line was
// trimmed, if its second line shows it.
func (s *site) lostIndent(text string) string {
	first, rest, _ := strings.Cut(text, "\n")
	if !opensBlock(s.head) || strings.HasSuffix(s.head, " ") || !blank(firstLine(s.suffix)) || blank(first) || strings.ContainsAny(first[:1], " \t:=/") ||
		opensBlock(first) || (scanner{}).scan(first, len(first)).depth > 0 || blank(firstLine(rest)) || indent(rest) <= indent(s.head) {
		return ""
	}
	return rest[:indent(rest)]
}

// isNextLine reports whether text is a line of its own that lacks its line break,
// which chat models drop. Its indentation shows that.
func (s *site) isNextLine(text string) bool {
	if blank(s.head) || strings.HasSuffix(s.head, " ") && !opensBlock(s.head) || strings.Trim(firstLine(s.suffix), " \t"+closers+";") != "" {
		return false
	}
	lead, own := text[:indent(text)], s.head[:indent(s.head)]
	// Two spaces are the custom before a comment that follows code, though not a brace.
	comment := (strings.HasPrefix(text, "  #") || strings.HasPrefix(text, "  //")) && !strings.HasSuffix(s.head, "{")
	return lead != "" && lead != " " && strings.HasPrefix(lead, own) && !comment && !blank(firstLine(text))
}

// extent returns how much of text belongs to the suggestion, and whether it
// found the place where it ends.
func (s *site) extent(text string, final bool) (end int, stopped bool) {
	rest := firstLine(s.suffix)
	start := scanner{}.scan(s.head+rest, len(s.head))
	state := scanner{quote: start.quote, comment: start.comment}
	oneLine := !blank(rest) && !strings.HasPrefix(text, "\n")
	block := blockEnd{base: -1, next: nextLine(s.suffix)}
	if !blank(s.head) {
		block.base = indent(s.head)
	}
	for at, n := 0, 0; at < len(text); n++ {
		line, _, ended := strings.Cut(text[at:], "\n")
		if !ended && !final {
			return end, n > 0 && state.depth == 0 && block.before(line, false)
		}
		full := line
		if n == 0 {
			full = s.head + line
		}
		if block.repeats(full, line) || state.depth == 0 && (n >= maxLines || n > 0 && block.before(line, true)) {
			return end, true
		}
		if once, stuck := loops(text[:at+len(line)]); stuck && state.depth == 0 {
			return min(end, once), true
		}
		closesBlock := false
		from := at
		if state.depth == 0 && block.continues(full) {
			from += len(line) // It leaves the brackets as they were.
		}
		for i := from; i < at+len(line); i++ {
			if quote := state.quote; state.step(text, i) {
				if s.doubles(text[i], text[:i], start) {
					return s.upToCloser(text, i, end), true
				}
				closesBlock = blank(text[at:i])
			} else if n == 0 && quote != 0 && quote == start.quote && state.quote == 0 && strings.HasPrefix(rest, text[i:i+1]) {
				return i, true // The string is closed already.
			}
		}
		if !blank(line) {
			end = at + len(line)
			block.saw(full)
		}
		if state.depth == 0 && (oneLine || closesBlock) || n == 0 && s.withoutOverlap(line) != line {
			return end, true
		}
		at, state = at+len(line)+1, scanner{depth: state.depth}
	}
	if !blank(rest) && strings.HasPrefix(text, "\n") {
		return len(text), false // The closer that follows the cursor needs its own line.
	}
	return end, false
}

// loops reports whether text ends with one line over and over, and where the
// first of them ends.
func loops(text string) (once int, stuck bool) {
	line := "\n" + lastLine(text)
	repeats := strings.Repeat(line, loopLines-1)
	head, repeated := strings.CutSuffix(text, repeats)
	return len(head), repeated && !blank(line) && strings.TrimSpace(lastLine(head)) == strings.TrimSpace(line)
}

// doubles reports whether the buffer already has a closer that the suggestion
// did not open. kept is the suggestion up to that closer.
func (s *site) doubles(closer byte, kept string, start scanner) bool {
	before, first := lastLine(kept), !strings.Contains(kept, "\n")
	at := scanner{quote: start.quote}.firstUnmatched(s.suffix)
	switch {
	case at < 0 || s.suffix[at] != closer:
		return false
	case !strings.Contains(s.suffix[:at], "\n"):
		return lacking(closer, s.head+kept, s.suffix) == 0
	case first && !blank(s.head+before):
		return start.depth == 0 // Otherwise it was opened on this line, and is still due.
	case first:
		before = s.head + before
	}
	theirs := lastLine(s.suffix[:at])
	return indent(theirs) >= indent(before) || !blank(before) && start.depth == 0
}

// upToCloser is where a suggestion ends when the closer at i is dropped.
func (s *site) upToCloser(text string, i, end int) int {
	if blank(firstLine(s.suffix)) && blank(lastLine(text[:i])) {
		return end
	}
	return i
}

// withoutOverlap drops an ending that the rest of the line already has.
func (s *site) withoutOverlap(text string) string {
	rest := strings.TrimSpace(firstLine(s.suffix))
	short, overlaps := strings.CutSuffix(text, rest)
	if rest == "" || !overlaps || len(rest) == 1 && !notInWord(rune(rest[0])) {
		return text
	}
	if with, without := (scanner{}).scan(text, len(text)), (scanner{}).scan(text, len(short)); with != without && without != (scanner{}) {
		return text // It closes something of its own.
	}
	if strings.Contains(closers, rest[:1]) && lacking(rest[0], s.head+short, s.suffix) > 0 {
		return text // The line needs both.
	}
	if strings.HasPrefix(s.suffix, " ") {
		short = strings.TrimRight(short, " ")
	}
	return short
}

// blockEnd finds, by indentation, where the cursor's block ends.
type blockEnd struct {
	base, last int // of the cursor's line, and of the latest with text
	any, gap   bool
	next       string // the next line of the buffer with text
}

func (b *blockEnd) saw(line string) {
	b.last, b.any, b.gap = indent(line), true, false
	if b.base < 0 {
		b.base = b.last
	}
}

// before reports whether the block ends ahead of line, which may be partial.
func (b *blockEnd) before(line string, whole bool) bool {
	switch {
	case !b.any:
		return false
	case blank(line):
		b.gap = b.gap || whole
		return whole && b.last <= b.base
	case b.gap:
		return indent(line) <= b.base
	}
	return indent(line) < b.base && !strings.Contains(closers, strings.TrimSpace(line)[:1])
}

func (b *blockEnd) repeats(full, added string) bool {
	same := func(line string) bool { return strings.TrimSpace(line) == strings.TrimSpace(b.next) }
	return !blank(added) && strings.Trim(b.next, " \t"+closers+";,") != "" &&
		(same(full) || same(added)) && (!b.any || indent(full) == indent(b.next))
}

// continues reports whether line closes a block and opens the next, as "} else {"
// does, unless the buffer's next line does that already.
func (b *blockEnd) continues(line string) bool { return reopens(line) && !reopens(b.next) }

func reopens(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && strings.Contains(closers, line[:1]) && lacking(line[0], line[1:], "") > 0
}

func nextLine(suffix string) string {
	lines := strings.Split(suffix, "\n")[1:]
	if i := slices.IndexFunc(lines, func(line string) bool { return !blank(line) }); i >= 0 {
		return lines[i]
	}
	return ""
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }
func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
