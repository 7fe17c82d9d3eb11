package shape

import (
	"strconv"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// FileLabel starts the first line of a completion's context message.
const FileLabel = "File: "

// Gap is what a completion's messages say.
type Gap struct {
	Context        []Piece
	Prefix, Suffix string
}

// Piece is text that goes before the prefix. One with no Text names the file
// being completed. One with no Path is a guard's addition.
type Piece struct{ Path, Text string }

// GapOf reads a completion's messages. Guards may have added, repeated or removed
// any, so each that is neither a prefix nor a suffix counts as context.
func GapOf(messages []extension.Message) Gap {
	var gap Gap
	for i := range messages {
		switch m := &messages[i]; {
		case m.Name == "prefix":
			gap.Prefix += m.Content
		case m.Name == "suffix":
			gap.Suffix += m.Content
		case m.Name == "context" && strings.HasPrefix(m.Content, FileLabel):
			path, text, _ := strings.Cut(m.Content[len(FileLabel):], "\n")
			gap.Context = append(gap.Context, Piece{path, text})
		case m.Content != "":
			gap.Context = append(gap.Context, Piece{Text: m.Content})
		}
	}
	return gap
}

// Lead appends the context to parts, with label(path) before each path. Each
// piece's text depends on no other, so a change leaves all before it as it was.
func (g *Gap) Lead(parts []string, label func(path string) string) []string {
	for _, piece := range g.Context {
		if piece.Path != "" {
			parts = append(parts, label(piece.Path), piece.Path, "\n")
		}
		switch {
		case strings.HasSuffix(piece.Text, "\n"):
			parts = append(parts, piece.Text, "\n")
		case piece.Text != "":
			parts = append(parts, piece.Text, "\n\n")
		}
	}
	return parts
}

// AsChat returns the request to send to a chat model: for a gap, a prompt
// to fill it, and otherwise the call's own.
func AsChat(call providers.Call) extension.Request {
	request := call.Request
	if call.Purpose != extension.PurposeCompletion || call.Form.Layout != providers.Gap {
		return request
	}
	var rules string
	var rest []extension.Message
	for _, m := range request.Messages {
		if m.Role == extension.RoleSystem && m.Name == "" {
			rules += "\n\n" + m.Content
		} else {
			rest = append(rest, m)
		}
	}
	gap, hole := GapOf(rest), holeFor(rest)
	parts := gap.Lead(nil, func(string) string { return FileLabel })
	request.Tools = nil
	request.Messages = []extension.Message{
		{Role: extension.RoleSystem, Content: instruction(hole) + rules},
		{Role: extension.RoleUser, Content: strings.Join(append(parts, gap.Prefix, hole, gap.Suffix), "")},
	}
	return request
}

// holeFor returns a marker that no message holds.
func holeFor(messages []extension.Message) string {
	hole := "<<FILL>>"
	for i, n := 0, 1; i < len(messages); i++ {
		if strings.Contains(messages[i].Content, hole) {
			n++
			hole, i = "<<FILL"+strconv.Itoa(n)+">>", -1
		}
	}
	return hole
}

func instruction(hole string) string {
	return "You complete code in an editor. The last file in the message has the marker " + hole + " at the cursor; " +
		"any others are for reference. Reply with only the text to insert in place of the marker, " +
		"with the spaces and line breaks that it needs. Repeat nothing from before or after the marker. " +
		"Write no code fence and no explanation. Stop at the end of the statement or block. " +
		"If nothing is missing, reply with nothing."
}
