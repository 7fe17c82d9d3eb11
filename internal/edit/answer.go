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

var (
	// A line of explanation, as opposed to code, a comment or a string.
	sentence = pattern(`^[*_]*\p{Lu}[^={};]* [^={};]*[.:!][*_]*$|^\p{Lu}\p{Ll}+[.:!]$`)
	// What only a model says ahead of its answer, even in a file of prose.
	preamble = pattern(`(?i)^(sure|certainly|of course|okay|here(['’]s| is| are) (the|an?|your) (\w+ )?(updated|edited|revised|corrected|fixed|rewritten|new|modified))\b`)
	apology  = pattern(`^(I(['’]m| am) (sorry|unable|not able)|Sorry,|I (can['’]t|cannot|need more))`)
)

func isProse(languageID string) bool {
	return slices.Contains([]string{"markdown", "mdx", "plaintext", "text", "rst", "asciidoc", "quarto", "rmd"}, languageID)
}

// extract returns the replacement in an answer, without the reasoning, the outer
// fence and the talk around it. Whatever the original has too is taken as content.
func extract(answer, original string, prose bool) (string, error) {
	answer, err := withoutReasoning(answer, original)
	unfenced := answer
	if err == nil {
		answer, err = withoutFence(answer, original, prose)
	}
	if err == nil && strings.TrimSpace(answer) == "" {
		err = errEmpty
	}
	isCode := func(line string) bool { return !sentence().MatchString(line) }
	if err == nil && answer == unfenced && !prose && strings.ContainsAny(original, "=({;") && !slices.ContainsFunc(nonBlank(strings.Split(answer, "\n")), isCode) {
		err = fmt.Errorf("the model answered in words, not code: %q", display.Line(answer, 200))
	}
	return answer, err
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

func withoutFence(answer, original string, prose bool) (string, error) {
	lines, known := strings.Split(answer, "\n"), strings.Split(original, "\n")
	fences, own := fencesIn(lines), fencesIn(known)
	if len(fences) == 0 {
		return unfenced(answer, original)
	}
	open := fences[0]
	before := nonBlank(lines[:open.line])
	if len(before) > 0 && !isTalk(before, known, prose) {
		return answer, nil
	}
	startsFenced := len(own) > 0 && len(nonBlank(known[:own[0].line])) == 0
	doubled := len(fences) > 1 && len(nonBlank(lines[open.line+1:fences[1].line])) == 0
	if startsFenced && !doubled && open.marker == own[0].marker && open.info != "markdown" && open.info != "md" {
		return strings.Join(lines[open.line:], "\n"), nil // The selection's own fence.
	}
	last := len(fences) - 1
	for last > 0 && !fences[last].closes(open) {
		last--
	}
	if last == 0 {
		// A sidecar model may put the closing fence straight after the code.
		if body, ok := strings.CutSuffix(strings.TrimSpace(strings.Join(lines[open.line+1:], "\n")), open.marker); ok {
			return body, nil
		}
		return "", errCutOff
	}
	if inner := fences[1:last]; len(own) == 0 && len(inner) > 1 && inner[0].closes(open) {
		between := nonBlank(lines[inner[0].line+1 : inner[1].line])
		if inner[1].info != "" || len(between) > 0 && isTalk(between, known, false) {
			if prose && len(before) == 0 && !slices.Contains([]string{"", "markdown", "md"}, open.info) {
				return answer, nil
			}
			return "", errSeveralBlocks
		}
	}
	return strings.Join(lines[open.line+1:fences[last].line], "\n") + "\n", nil
}

// unfenced drops the line that announces an answer, and refuses an apology.
func unfenced(answer, original string) (string, error) {
	first, rest, _ := strings.Cut(strings.TrimLeft(answer, "\n"), "\n")
	switch {
	case apology().MatchString(first) && !apology().MatchString(strings.TrimSpace(original)):
		return "", fmt.Errorf("the model declined: %s", display.Line(answer, 200))
	case preamble().MatchString(first) && strings.HasSuffix(first, ":") && !preamble().MatchString(strings.TrimSpace(original)):
		return rest, nil
	}
	return answer, nil
}

// lostOwnTag reports whether a provider may have taken the start of the
// replacement for reasoning.
func lostOwnTag(answer, reasoning, original string) bool {
	return reasoning != "" && strings.HasPrefix(strings.TrimSpace(original), "<think>") &&
		!strings.Contains(answer, "<think>") && !strings.Contains(answer, "```")
}

func isTalk(lines, known []string, prose bool) bool {
	first, last := strings.TrimSpace(lines[0]), strings.TrimSpace(lines[len(lines)-1])
	switch {
	case slices.Contains(known, lines[0]):
		return false
	case preamble().MatchString(first):
		return true
	}
	return !prose && first == lines[0] && sentence().MatchString(first) && strings.ContainsAny(last[len(last)-1:], ".:!*")
}

func nonBlank(lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.TrimSpace(line) == "" })
}
