package bridge

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/agent"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// The answers to an approval.
const (
	answerAllow  = "Allow"
	answerDeny   = "Deny"
	answerAnyway = "Run anyway"
	answerSave   = "Save and run"
)

const (
	maxDetailLen = 100 // of a command that is shown in a message alone
	saveLimit    = 30 * time.Second
)

// approval is the tool call that a question is about.
type approval struct {
	CallID  string    `json:"callId"`
	Tool    string    `json:"tool"`
	Detail  string    `json:"detail"`
	Unsaved []uri.URI `json:"unsaved"`
}

func (s *server) approve(ctx context.Context, turnID string, a agent.Approval) agent.Verdict {
	title, options := "Run "+display.Line(a.Tool, maxTitleLen), []string{answerAllow, answerDeny}
	if len(a.Unsaved) > 0 {
		var names []string
		for _, u := range a.Unsaved {
			_, name := s.app.Workspace.RootOf(u)
			names = append(names, name)
		}
		title += " without the unsaved edits to " + display.Line(strings.Join(names, ", "), maxMessageLen/2)
		if options = []string{answerAnyway, answerDeny}; s.client.rich {
			options = slices.Insert(options, 0, answerSave)
		}
	}
	field := extension.FormField{Key: "value", Kind: extension.FieldSelect, Options: options, Required: true}
	q := &question{TurnID: turnID, Approval: &approval{a.CallID, a.Tool, a.Detail, a.Unsaved},
		Form: extension.Form{Title: title, Message: unambiguous(a.Detail), Fields: []extension.FormField{field}}}
	asking, cancel := context.WithTimeout(ctx, host.QuestionLimit)
	defer cancel()
	answer, _ := s.ask(asking, q)[field.Key].(string)
	if q.whole != "" && s.app.Workspace.Document(q.whole) == nil {
		_ = os.Remove(workspace.PathOf(q.whole))
	}
	if !slices.Contains(options, answer) || answer == answerDeny || answer == answerSave && !s.awaitSaves(ctx, a.Unsaved) {
		return agent.Refuse
	}
	return agent.Allow
}

func (s *server) awaitSaves(ctx context.Context, files []uri.URI) bool {
	saved := func() bool {
		return !slices.ContainsFunc(s.app.Workspace.UnsavedEdits(), func(u uri.URI) bool { return slices.Contains(files, u) })
	}
	timed, cancel := context.WithTimeout(ctx, saveLimit)
	defer cancel()
	if s.app.Workspace.Await(timed, saved) == nil || saved() { // The agent ends ctx when it sees the saves.
		return true
	}
	if ctx.Err() == nil {
		s.tell(extension.SeverityWarn, "The files were not saved, so the command was not run")
	}
	return false
}

// unambiguous returns text as one line in which every character can be seen. It
// is quoted, with backslash escapes, if and only if it starts with a double quote.
func unambiguous(text string) string {
	if text == "" || text[0] == '"' || text != strings.TrimSpace(text) || !printable(text) {
		return strconv.QuoteToASCII(text)
	}
	return text
}

func printable(text string) bool {
	// IsPrint passes the letters and marks that are drawn as nothing.
	const blank = "\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\ufffd"
	return !strings.ContainsFunc(text, func(r rune) bool {
		return !strconv.IsPrint(r) || strings.ContainsRune(blank, r) || unicode.Is(unicode.Variation_Selector, r)
	})
}

// fitApproval opens the command as a file if a message would cut or alter it,
// and reports whether the user can see it whole.
func (s *server) fitApproval(ctx context.Context, q *question) bool {
	if display.Line(redact.Known(q.Message), maxDetailLen) == q.Message {
		return true
	}
	note, lines := "", strings.SplitAfter(q.Approval.Detail, "\n")
	if slices.ContainsFunc(lines, func(line string) bool {
		line = strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", " ")
		return !printable(line) || strings.HasSuffix(line, " ")
	}) {
		note = "It has characters that can't be seen, so each line is quoted."
		for i, line := range lines {
			lines[i] = strconv.QuoteToASCII(line) + "\n"
		}
	}
	text := joined("\n\n", "# "+display.Inline(q.Title)+"?", note, display.Fenced("text", strings.Join(lines, "")))
	var err error
	q.whole, err = s.showView(ctx, "approve-"+q.ID, text+"\n")
	s.reportFailure(err)
	s.trail.passing(q.whole)
	q.Message = display.Line(q.Message, maxDetailLen) + " (read it whole in approve-" + q.ID + ".md)"
	return err == nil
}
