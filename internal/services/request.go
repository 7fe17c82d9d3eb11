package services

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Limits on one model call.
const (
	maxCallFiles = 1000    // in attach and sources together
	maxCallBytes = 4 << 20 // of its messages, and again of its attached text
)

func checkCall(params extension.ModelCompleteParams) error {
	size := 0
	for i, m := range params.Messages {
		size += len(m.Content)
		switch {
		case m.Role != extension.RoleSystem && m.Role != extension.RoleUser && m.Role != extension.RoleAssistant:
			return fmt.Errorf("messages[%d] needs the role system, user or assistant", i)
		case len(m.ToolCalls) > 0 || m.ToolCallID != "":
			return fmt.Errorf("messages[%d] has a tool call, and a plugin's call has no tools", i)
		}
	}
	switch {
	case lastUserMessage(params.Messages) < 0:
		return errors.New("messages needs one with the role user")
	case size > maxCallBytes:
		return fmt.Errorf("the messages are larger than %d MiB", maxCallBytes>>20)
	case len(params.Attach)+len(params.Sources) > maxCallFiles:
		return fmt.Errorf("attach and sources may have %d entries in all", maxCallFiles)
	case params.MaxTokens < 0:
		return errors.New("maxTokens is negative")
	}
	return nil
}

func lastUserMessage(messages []extension.Message) int {
	for i, m := range slices.Backward(messages) {
		if m.Role == extension.RoleUser {
			return i
		}
	}
	return -1
}

// checkFiles refuses a call that names a withheld file, and returns the first one that it names.
func (p *process) checkFiles(ctx context.Context, params extension.ModelCompleteParams) (first uri.URI, err error) {
	var named []string
	for _, at := range params.Attach {
		named = append(named, at.URI)
	}
	for _, text := range append(named, params.Sources...) {
		u, err := parseURI(text)
		if err != nil {
			return "", err
		}
		if err := p.Workspace.Check(ctx, u, p.originOf(u)); err != nil {
			return "", err
		}
		first = cmp.Or(first, u)
	}
	return first, nil
}

// messagesFor adds a call's attachments to its messages. What the guards hide in
// any file of the call is also taken out of the plugin's own text.
func (p *process) messagesFor(ctx context.Context, g *host.Generation, params extension.ModelCompleteParams) ([]extension.Message, error) {
	var attached strings.Builder
	var quoters workspace.Quoters
	for i, at := range params.Attach {
		file, err := p.admit(ctx, at.URI)
		if err != nil {
			return nil, err
		}
		span, title := file.All(), display.Line(file.Name, 1024)
		if at.Range != nil {
			start, end, err := offsetsOf(file.Text, *at.Range)
			if err != nil {
				return nil, invalid("attach[%d]: %v", i, err)
			}
			span = file.Span(start, end)
			title += fmt.Sprintf(", lines %d-%d", span.First+1, span.End)
		}
		excerpt, err := file.Load(ctx, g, extension.PurposePlugin, span)
		if err != nil {
			return nil, err
		}
		if attached.Len()+len(excerpt.Shown) > maxCallBytes {
			return nil, invalid("the attached text is larger than %d MiB", maxCallBytes>>20)
		}
		attached.WriteString("File " + title + ":\n" + display.Fenced(file.LanguageID, excerpt.Shown) + "\n\n")
		quoters = append(quoters, excerpt.Nearby())
	}
	for _, source := range params.Sources {
		quoter, err := p.quoterOf(ctx, g, source)
		if err != nil {
			return nil, err
		}
		quoters = append(quoters, quoter)
	}
	messages := make([]extension.Message, len(params.Messages))
	for i, m := range params.Messages {
		messages[i] = extension.Message{Role: m.Role, Name: m.Name, Content: quoters.Quote(m.Content), Images: m.Images}
	}
	last := &messages[lastUserMessage(messages)]
	last.Content = attached.String() + last.Content
	return messages, nil
}

// quoterOf shows the guards a file in sources. One that is deleted, or is no text, stands as an empty one.
// A folder does not say which of its files are meant, so it also adds an unknown source.
func (p *process) quoterOf(ctx context.Context, g *host.Generation, source string) (*workspace.Quoter, error) {
	u, err := parseURI(source)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(workspace.PathOf(u)); err == nil && info.IsDir() {
		sources.NoteUnknown(ctx)
	}
	file, err := p.Workspace.Admit(ctx, u, p.originOf(u))
	if err != nil {
		file, err = p.Workspace.AdmitAs(ctx, u, &workspace.Document{URI: u}, p.originOf(u))
	}
	if err != nil {
		return nil, err
	}
	return file.Quoter(ctx, g, extension.PurposePlugin)
}
