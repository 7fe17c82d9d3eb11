package nextedit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// format is a way to ask a model to rewrite the lines at the cursor.
type format struct {
	above, below int  // lines of the region, beside the cursor's
	aroundBytes  int  // of the file that are shown with the region
	earlier      bool // the region is also shown as it was before the latest edit
	edits        int
	maxTokens    int
	form         providers.Form
	// prompt returns messages whose user parts, end to end, are the prompt. Each text
	// has its own, so that a guard's work on one can be told from its work on another.
	prompt func(*scene) []extension.Message
	// read returns the rewritten region in an answer.
	read func(answer string, s *scene) (string, error)
}

// reserves reports whether text holds a token that would break the prompt's layout.
func (f format) reserves(text string) bool {
	return slices.ContainsFunc(f.form.Stops, func(marker string) bool { return strings.Contains(text, marker) })
}

func part(text string) extension.Message {
	return extension.Message{Role: extension.RoleUser, Name: extension.NameContext, Content: text}
}

func (s *scene) regionMessage() extension.Message {
	return extension.Message{Role: extension.RoleUser, Name: nameRegion, Content: s.region.Shown}
}

func label(name string) string { return display.Line(name, 2*display.MaxTitle) }

const noChange = "NO_CHANGE"

const chatInstruction = "You predict what a programmer will change next. You get their latest edits, oldest first, " +
	"a part of the file that they are in, and a region of it around their cursor. " +
	"If those edits call for a further change inside the region, reply with one fenced code block that holds " +
	"the whole region with that change made, and every other line exactly as it is. " +
	"Never take back one of their edits, and leave style and spacing alone. " +
	"If you are not sure of a change, reply with only " + noChange + ". Write nothing else."

var chat = format{above: 3, below: 8, aroundBytes: 6 << 10, edits: 6, maxTokens: 1024,
	form: providers.Form{Layout: providers.AsWritten}, prompt: chatPrompt, read: readChat}

// fenceFor returns a fence that no line of text can close.
func fenceFor(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

func chatPrompt(s *scene) []extension.Message {
	block := func(title, text string) extension.Message {
		return part(title + "\n" + fenceFor(text) + "\n" + endLine(text) + fenceFor(text) + "\n\n")
	}
	messages := []extension.Message{{Role: extension.RoleSystem, Content: chatInstruction}}
	for _, e := range s.edits {
		messages = append(messages, block("An edit in "+label(e.name)+" turned", e.before), block("into", e.after))
	}
	fence := fenceFor(s.region.Shown)
	return append(messages, block("This part of "+label(s.region.Name)+" now reads", s.around),
		part(fmt.Sprintf("The region, with the cursor on its line %d:\n%s\n", s.line+1, fence)), s.regionMessage(), part(fence+"\n"))
}

func readChat(answer string, s *scene) (string, error) {
	if strings.HasPrefix(strings.TrimSpace(answer), "<think>") {
		_, answer, _ = strings.Cut(answer, "</think>")
	}
	if strings.Count(answer, noChange) > strings.Count(s.region.Shown, noChange) || strings.TrimSpace(answer) == noChange {
		return "", errNoChange
	}
	lines := workspace.SplitLines(answer)
	fences := func(lines []string) (at []int) {
		for i, line := range lines {
			if strings.HasPrefix(strings.TrimSpace(line), "```") {
				at = append(at, i)
			}
		}
		return at
	}
	switch at, own := fences(lines), len(fences(workspace.SplitLines(s.region.Shown))); len(at) - own {
	case 0:
		if region := workspace.SplitLines(s.region.Shown); written(region) > 0 && !isBareRegion(region, lines) {
			return "", errNoRegion
		}
		return answer, nil
	case 1:
		return "", errCutOff
	case 2:
		if language := strings.Trim(lines[at[0]], "` \n"); language != "diff" || strings.HasSuffix(s.region.Name, ".diff") || strings.HasSuffix(s.region.Name, ".patch") {
			return strings.Join(lines[at[0]+1:at[len(at)-1]], ""), nil
		}
	}
	return "", errNoRegion
}

// startsLikeCode matches a line that does not start as a sentence or a list's item does.
var startsLikeCode = lazy.Regexp(`^\s*[a-z_})\]]`)

// isBareRegion reports whether an answer with no fence is the region, with no talk
// around it: one end resembles the region's, and the other does too or is new code.
func isBareRegion(region, answer []string) bool {
	first, last := firstWritten(answer), lastWritten(answer)
	sameFirst, sameLast := likeness(first, firstWritten(region)) > 0, likeness(last, lastWritten(region)) > 0
	return sameFirst && (sameLast || startsLikeCode().MatchString(last)) || sameLast && startsLikeCode().MatchString(first)
}

const fileMark = "<|file_sep|>"

var sweepStops = []string{fileMark, "</s>", "<|endoftext|>"}

// sweep is the raw prompt that Sweep's 1.5B next-edit model was trained on.
var sweep = format{above: 10, below: 10, earlier: true, edits: 3, maxTokens: 1024,
	form: providers.Form{Layout: providers.Raw, Stops: sweepStops}, prompt: sweepPrompt, read: readSweep}

func sweepPrompt(s *scene) (messages []extension.Message) {
	for _, e := range s.edits {
		messages = append(messages, part(fileMark+label(e.name)+".diff\noriginal:\n"+endLine(e.before)), part("updated:\n"+endLine(e.after)))
	}
	name := label(s.region.Name)
	return append(messages, part(fileMark+"original/"+name+"\n"+endLine(s.earlier)),
		part(fileMark+"current/"+name+"\n"), s.regionMessage(), part(fileMark+"updated/"+name+"\n"))
}

// readSweep cuts the answer at a marker, since not every server heeds stops.
func readSweep(answer string, _ *scene) (string, error) {
	for _, marker := range sweepStops {
		answer, _, _ = strings.Cut(answer, marker)
	}
	return answer, nil
}
