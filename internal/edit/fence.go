package edit

import (
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

const backticks = "```"

// fence is a line that opens or closes a Markdown code block.
type fence struct {
	line         int
	marker, info string
}

func fencesIn(lines []string) (fences []fence) {
	for i, line := range lines {
		line = strings.TrimSpace(line)
		for _, char := range []string{"`", "~"} {
			info := strings.TrimLeft(line, char)
			if len(line)-len(info) >= 3 && !strings.Contains(info, "`") {
				fences = append(fences, fence{i, line[:len(line)-len(info)], strings.TrimSpace(info)})
			}
		}
	}
	return fences
}

func (f fence) closes(open fence) bool {
	return f.info == "" && strings.HasPrefix(f.marker, open.marker)
}

// fenceInfo matches the rest of a line that opens a block.
var fenceInfo = lazy.Regexp(`^[\w+#-]*[ \t]*\n`)

// withFencesApart gives each fence of an answer's only block a line of its own.
// Models glue them to the talk, or to the code.
func withFencesApart(answer string) string {
	parts := strings.Split(answer, backticks)
	if len(parts) != 3 || strings.Contains(answer, backticks+"`") {
		return answer
	}
	before, block, after := parts[0], parts[1], parts[2]
	endsLine := func(text string) bool { return strings.HasSuffix(strings.TrimRight("\n"+text, " \t"), "\n") }
	opens, closes := endsLine(before), endsLine(block)
	rest, _, _ := strings.Cut(after, "\n")
	switch {
	case !strings.Contains(block, "\n") && isBlank(before+after):
		return backticks + "\n" + block + "\n" + backticks
	case !fenceInfo().MatchString(block):
	case opens && closes && strings.HasPrefix(rest, " "):
		return before + backticks + block + backticks + "\n" + after
	case opens && !closes && isBlank(rest):
		return before + backticks + block + "\n" + backticks + after
	case !opens && closes && isBlank(rest):
		return before + "\n" + backticks + block + backticks + after
	}
	return answer
}

// withoutFence returns the one code block of an answer, or all of it if its
// fences belong to the text.
func withoutFence(answer, original string, prose bool) (string, error) {
	lines, known := strings.Split(answer, "\n"), strings.Split(original, "\n")
	fences, own := fencesIn(lines), fencesIn(known)
	open, last := fences[0], len(fences)-1
	for last > 0 && !fences[last].closes(open) {
		last--
	}
	before, inside := nonBlank(lines[:open.line]), lines[open.line+1:]
	after, beyond := []string(nil), inside
	if last > 0 {
		inside, after = lines[open.line+1:fences[last].line], nonBlank(lines[fences[last].line+1:])
		beyond = after
	}
	body, outside := strings.Join(inside, "\n"), slices.Concat(before, after)
	inBlock, around := sharedWords(body, original), sharedWords(strings.Join(outside, "\n"), original)
	if !prose && len(before) > 0 { // Talk may quote a line of code, but doesn't start or end with it.
		outside = []string{outside[0], outside[len(outside)-1]}
	}
	// Only a wrapper is marked with the language of the prose itself.
	wrapper := prose && slices.Contains(proseLanguages, open.info) && !slices.ContainsFunc(own, func(f fence) bool { return f.info == open.info })
	switch {
	case wrapper, last == 1 && isBlank(body) && !sharesLine(outside, original) && (prose || len(before) == 0): // An empty block deletes.
	case len(own) > 0 && len(fences) < len(own)+2 && open.marker == own[0].marker && (prose || len(nonBlank(known[:own[0].line])) == 0):
		return withOwnFences(lines, fences, known, own), nil
	case len(before) == 0:
	case !prose && insideString(before, beyond), sharesLine(outside, original) && around >= inBlock:
		return answer, nil
	case prose && (around >= inBlock && open.info != "" || around > 2*inBlock && around*2 > len(wordsIn(original))):
		return answer, nil
	}
	if last == 0 {
		// A sidecar model may put the closing fence straight after the code.
		if body, ok := strings.CutSuffix(strings.TrimSpace(body), open.marker); ok {
			return body, nil
		}
		return "", errCutOff
	}
	inner := fences[1:last]
	if len(own) == 0 && !wrapper && len(inner) > 1 && inner[0].closes(open) && !insideString(lines[open.line+1:inner[0].line], lines[inner[0].line:]) {
		switch {
		case prose && len(before) == 0 && open.info != "":
			return answer, nil
		case !prose || len(before) > 0 || inner[1].info != "":
			return "", errSeveralBlocks
		}
	}
	if len(before) > 0 { // A block in a list is indented with its fence.
		body = strings.ReplaceAll("\n"+body, "\n"+indentOf(lines[open.line]), "\n")[1:]
	}
	return body + "\n", nil
}

// unwrapped returns the inside of a file's whole text that is one code block.
func unwrapped(text string) (string, bool) {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	fences := fencesIn(lines)
	if len(fences) != 2 || fences[0].line != 0 || fences[1].line != len(lines)-1 || !fences[1].closes(fences[0]) {
		return text, false
	}
	return strings.Join(lines[1:len(lines)-1], "\n") + "\n", true
}

// withOwnFences returns an answer whose fences are the selection's. Where the
// selection starts or ends with one, what lies beyond it is talk.
func withOwnFences(lines []string, fences []fence, known []string, own []fence) string {
	if len(nonBlank(known[own[len(own)-1].line+1:])) == 0 && len(fences) == len(own) {
		lines = lines[:fences[len(fences)-1].line+1]
	}
	if len(nonBlank(known[:own[0].line])) == 0 {
		lines = lines[fences[0].line:]
	}
	return strings.Join(lines, "\n")
}
