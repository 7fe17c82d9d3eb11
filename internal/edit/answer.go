package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
)

var (
	errEmpty         = errors.New("the model's answer was empty")
	errOnlyReasoning = errors.New("the model gave only reasoning and an empty answer")
	errCutOff        = errors.New("the model's answer was cut off; select less, or raise max_output_tokens")
	errSeveralBlocks = errors.New("the model answered with several code blocks, and it is unclear which is the edit")
	errPatch         = errors.New("the model answered with a patch, not with the new text")
	errOwnTag        = errors.New("the selection starts with a <think> tag, which can't be told from the model's reasoning")
)

// extract returns the replacement in an answer, without the reasoning, the outer
// fence and the talk around it, and whether it had that fence. An empty code
// block gives "". Whatever the original has too is taken as content.
func extract(answer, original string, prose bool) (text string, fenced bool, err error) {
	answer, err = withoutReasoning(answer, original)
	if !strings.Contains(original, backticks) {
		answer = withFencesApart(answer)
	}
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
	if !prose {
		answer = withoutRemarks(answer, original)
	}
	return withoutIntroduction(answer, original, prose), false, nil
}

// isPatch reports whether text quotes a line of original as one to take out, in
// a diff or between conflict markers.
func isPatch(text, original string) bool {
	lines, known := nonBlank(strings.Split(text, "\n")), strings.Split(original, "\n")
	adds := func(prefix string) bool {
		starts := func(line string) bool { return strings.HasPrefix(line, prefix) }
		return slices.ContainsFunc(lines, starts) && !slices.ContainsFunc(known, starts)
	}
	removes := slices.ContainsFunc(lines, func(line string) bool {
		return line[0] == '-' && len(wordsIn(line)) > 0 && slices.Contains(known, line[1:])
	})
	return removes && (adds("+") || adds("@@")) || adds("<<<<<<< ") && adds(">>>>>>> ") && sharesLine(lines, original)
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

// lostOwnTag reports whether a provider may have taken the start of the
// replacement for reasoning.
func lostOwnTag(answer, reasoning, original string) bool {
	return reasoning != "" && strings.HasPrefix(strings.TrimSpace(original), "<think>") &&
		!strings.Contains(answer, "<think>") && !strings.Contains(answer, "```")
}
