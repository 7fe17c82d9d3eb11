package edit

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
)

var (
	errEmpty         = errors.New("the model's answer was empty")
	errOnlyReasoning = errors.New("the model gave only reasoning and an empty answer")
	errCutOff        = errors.New("the model's answer was cut off; select less, or raise max_output_tokens")
	errSeveralBlocks = errors.New("the model answered with several code blocks, and it is unclear which is the edit")
	errOwnTag        = errors.New("the selection starts with a <think> tag, which can't be told from the model's reasoning")
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// extract returns the replacement in an answer, without the reasoning, the outer
// fence and the talk around it, and whether it had that fence. An empty code
// block gives "". Whatever the original has too is taken as content.
func extract(answer, original string, prose bool) (text string, fenced bool, err error) {
	answer, err = withoutReasoning(answer, original)
	switch {
	case err != nil:
		return "", false, err
	case isBlank(answer):
		return "", false, errEmpty
	case len(fencesIn(strings.Split(answer, "\n"))) > 0:
		text, err = withoutFence(answer, original, prose)
		return text, true, err
	case !prose && onlyTalk(answer, original):
		return "", false, fmt.Errorf("the model declined, or answered in words, not code: %q", display.Line(answer, 200))
	}
	return withoutIntroduction(answer, original, prose), false, nil
}

func withoutReasoning(answer, original string) (string, error) {
	for _, tag := range []string{"think", "thinking", "reasoning"} {
		opener, closer := "<"+tag+">", "</"+tag+">"
		before, after, closed := strings.Cut(answer, closer)
		opened := strings.HasPrefix(strings.TrimSpace(answer), opener)
		// Some chat templates write the opening tag themselves.
		bare := closed && !strings.Contains(before, opener) && !strings.Contains(before, "```") &&
			strings.HasSuffix("\n"+before, "\n") && strings.HasPrefix(after, "\n")
		switch {
		case opened && strings.HasPrefix(strings.TrimSpace(original), opener) && strings.Count(answer, opener) <= strings.Count(original, opener):
		case opened && (!closed || strings.TrimSpace(after) == ""):
			return "", errOnlyReasoning
		case opened || bare && !strings.Contains(original, closer):
			return strings.TrimLeft(strings.TrimPrefix(after, " "), "\n"), nil
		}
	}
	return answer, nil
}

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

// withoutFence returns the one code block of an answer, or all of it if its
// fences belong to the text.
func withoutFence(answer, original string, prose bool) (string, error) {
	lines, known := strings.Split(answer, "\n"), strings.Split(original, "\n")
	fences, own := fencesIn(lines), fencesIn(known)
	open, last := fences[0], len(fences)-1
	for last > 0 && !fences[last].closes(open) {
		last--
	}
	before, rest := nonBlank(lines[:open.line]), lines[open.line+1:]
	inside, after := rest, []string(nil)
	if last > 0 {
		inside, after = lines[open.line+1:fences[last].line], nonBlank(lines[fences[last].line+1:])
	}
	body, outside := strings.Join(inside, "\n"), slices.Concat(before, after)
	inBlock, around := sharedWords(body, original), sharedWords(strings.Join(outside, "\n"), original)
	// Only a wrapper is marked with the language of the prose itself.
	wrapper := prose && slices.Contains(proseLanguages, open.info) && !slices.ContainsFunc(own, func(f fence) bool { return f.info == open.info })
	switch {
	case wrapper:
	case len(own) > 0 && len(fences) < len(own)+2 && open.marker == own[0].marker && (prose || len(nonBlank(known[:own[0].line])) == 0):
		return withOwnFences(lines, fences, known, own), nil
	case len(before) == 0:
	case !prose && insideString(before, rest), sharesLine(outside, original) && around >= inBlock:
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
	return body + "\n", nil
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

// lostOwnTag reports whether a provider may have taken the start of the
// replacement for reasoning.
func lostOwnTag(answer, reasoning, original string) bool {
	return reasoning != "" && strings.HasPrefix(strings.TrimSpace(original), "<think>") &&
		!strings.Contains(answer, "<think>") && !strings.Contains(answer, "```")
}

func nonBlank(lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.TrimSpace(line) == "" })
}
