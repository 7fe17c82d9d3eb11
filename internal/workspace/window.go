package workspace

import (
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// window is whole lines of a file, with a margin on each side.
type window struct{ before, text, after string }

// pass shows guard the window with its margins, and returns what it made of the
// window alone.
func (w window) pass(guard func(string) (string, error)) (string, error) {
	wide := w.before + w.text + w.after
	shown, err := guard(wide)
	switch {
	case err != nil || wide == w.text:
		return shown, err
	case shown == wide:
		return w.text, nil
	}
	lines, exact := w.cut(SplitLines(wide), SplitLines(shown))
	if exact {
		return strings.Join(lines, ""), nil
	}
	// A rewrite crosses the window's edge, and its lines can't be told apart. The
	// guard shows which are the window's when it is given that alone.
	narrow, err := guard(w.text)
	return keepOnly(SplitLines(narrow), lines), err
}

// cut returns the lines of shown that stand for the window. Unless it is exact,
// some of them may stand for a margin. Lines that were added at the very start
// or end, such as a notice, count as the window's.
func (w window) cut(wide, shown []string) (lines []string, exact bool) {
	first := len(SplitLines(w.before))
	end := len(wide) - len(SplitLines(w.after))
	exact = true
	for _, p := range align(wide, shown) {
		from, to := max(p.Start, first), min(p.End, end)
		switch {
		case p.Start == p.End:
			if from <= to || p.Start == 0 || p.Start == len(wide) {
				lines = append(lines, shown[p.ReplStart:p.ReplEnd]...)
			}
		case from >= to || p.ReplStart == p.ReplEnd:
		case p.End-p.Start == p.ReplEnd-p.ReplStart:
			lines = append(lines, shown[p.ReplStart+from-p.Start:p.ReplStart+to-p.Start]...)
		default:
			lines = append(lines, shown[p.ReplStart:p.ReplEnd]...)
			exact = exact && from == p.Start && to == p.End
		}
	}
	return lines, exact
}

// keepOnly joins lines, with a mask in place of each that is not among allowed.
func keepOnly(lines, allowed []string) string {
	known := map[string]bool{}
	for _, line := range allowed {
		known[TrimEnding(line)] = true
	}
	var text strings.Builder
	for _, line := range lines {
		bare := TrimEnding(line)
		if !known[bare] {
			line = redact.Hidden + line[len(bare):]
		}
		text.WriteString(line)
	}
	return text.String()
}
