package chatfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

const (
	headingUser    = "## You"
	headingAnswer  = "## Assistant"
	maxNoteLen     = 400
	maxOutputLines = 12 // shown of a command
)

// Turn renders a prompt and its answer as that arrives.
type Turn struct {
	settled string
	output  []string        // the latest lines of the latest command
	text    strings.Builder // since the last tool call
}

// NewTurn starts a turn. attached names what was sent with the prompt, if anything.
func NewTurn(prompt, attached string) *Turn {
	t := &Turn{settled: "\n\n" + headingUser + block(prompt)}
	if attached != "" {
		t.Note("Attached: " + attached)
	}
	t.settled += "\n\n" + headingAnswer
	return t
}

// Write continues the answer.
func (t *Turn) Write(text string) { t.text.WriteString(text) }

// Replace puts text in the place of the answer since the last call of [Turn.Note].
func (t *Turn) Replace(text string) {
	t.text.Reset()
	t.Write(text)
}

// Note adds a short line that is not the model's.
func (t *Turn) Note(text string) {
	t.settle(note(text))
}

func (t *Turn) settle(more string) {
	t.settled, t.output = t.String()+more, nil
	t.text.Reset()
}

// Output continues a command's output with whole lines, of which the last few are shown.
func (t *Turn) Output(text string) {
	for line := range strings.Lines(text) {
		t.output = append(t.output, display.Clip(strings.TrimSuffix(line, "\n"), maxNoteLen))
	}
	t.output = t.output[max(0, len(t.output)-maxOutputLines):]
}

func (t *Turn) outputBlock() string {
	if len(t.output) == 0 {
		return ""
	}
	return block(display.Fenced("text", strings.Join(t.output, "\n")))
}

// Todos adds the model's to-do list.
func (t *Turn) Todos(todos []ui.Todo) {
	var list strings.Builder
	for _, todo := range todos {
		fmt.Fprintf(&list, "- %s %s\n", todo.Box(), display.Inline(todo.Content))
	}
	t.settle(block(list.String()))
}

// Aside is a note that goes above the text under way, which can still be replaced.
func (t *Turn) Aside(text string) { t.settled, t.output = t.settled+t.outputBlock()+note(text), nil }

func note(text string) string { return "\n\n> " + display.Inline(display.Clip(text, maxNoteLen)) }

// String is what the turn adds to a transcript.
func (t *Turn) String() string { return t.settled + t.outputBlock() + block(t.text.String()) }

// Cost describes what a turn used.
func Cost(model string, used ui.Totals) string {
	text := fmt.Sprintf("%s, %d tokens in (%d cached), %d out", model, used.PromptTokens, used.CacheHitTokens, used.CompletionTokens)
	for _, currency := range slices.Sorted(maps.Keys(used.Cost)) {
		text += fmt.Sprintf(", %.4f %s", used.Cost[currency], currency)
	}
	if used.Estimated > 0 {
		text += " (estimated)"
	}
	return text
}

// block returns text as paragraphs in which no line reads as one of the file's
// headings, and no code fence stays open over what follows.
func block(text string) string {
	text = strings.TrimLeft(strings.TrimRight(display.Plain(text), " \t\n"), "\n")
	if text == "" {
		return ""
	}
	lines, fence := strings.Split(text, "\n"), ""
	for i, line := range lines {
		if posesAsHeading(line) {
			lines[i] = strings.Replace(line, "#", `\#`, 1)
		}
		fence = fenceAfter(fence, line)
	}
	if fence != "" {
		lines = append(lines, fence)
	}
	return "\n\n" + strings.Join(lines, "\n")
}

func posesAsHeading(line string) bool {
	if !strings.HasPrefix(strings.TrimSpace(line), "##") {
		return false
	}
	words := "## " + strings.Join(strings.Fields(strings.ReplaceAll(line, "#", " ")), " ")
	return slices.ContainsFunc([]string{Marker, headingUser, headingAnswer}, func(h string) bool { return strings.EqualFold(h, words) })
}

// fenceAfter returns the line that would close the code block open after line, or "".
func fenceAfter(open, line string) string {
	bare := strings.TrimSpace(line)
	if open != "" {
		if run := strings.TrimSpace(open); strings.HasPrefix(bare, run) && strings.Trim(bare, run[:1]) == "" {
			return ""
		}
		return open
	}
	if !strings.HasPrefix(bare, "```") && !strings.HasPrefix(bare, "~~~") {
		return ""
	}
	info := strings.TrimLeft(bare, bare[:1])
	if bare[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return line[:strings.Index(line, bare)] + bare[:len(bare)-len(info)]
}
