package bridge

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/chatfile"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	maxSuggestions = 100
	suggestLimit   = 2 * time.Second
)

// suggestParams is the body of reasonix/suggest.
type suggestParams struct {
	Text string  `json:"text"`
	URI  uri.URI `json:"uri,omitzero"`
}

type suggestion struct {
	Label      string `json:"label"`
	InsertText string `json:"insertText"`
	Detail     string `json:"detail,omitzero"`
}

type suggestionList struct {
	Items []suggestion `json:"items"`
}

func (s *server) suggest(p suggestParams) (job, error) {
	return func(ctx context.Context) (any, error) { return suggestionList{s.suggestions(ctx, p)}, nil }, nil
}

func (s *server) suggestions(ctx context.Context, p suggestParams) (items []suggestion) {
	if part, ok := strings.CutPrefix(p.Text, "@"); ok {
		items = s.fileSuggestions(ctx, part, cmp.Or(p.URI, s.nearby()))
	} else if part, ok := strings.CutPrefix(strings.ToLower(p.Text), "/"); ok {
		for _, c := range s.app.Agent.Commands(s.app.Host.Current()) {
			if strings.Contains(strings.ToLower(c.Name), part) {
				detail := display.Line(joined(": ", c.ArgumentHint, c.Description), 2*maxTitleLen)
				items = append(items, suggestion{c.Name, c.Name + " ", detail})
			}
		}
	}
	return items[:min(len(items), maxSuggestions)]
}

// fileSuggestions lists the files that the model's own search would find, and
// whose path holds part.
func (s *server) fileSuggestions(ctx context.Context, part string, near uri.URI) (items []suggestion) {
	root, _ := s.app.Workspace.RootOf(near)
	if root = cmp.Or(append([]string{root}, s.app.Workspace.Roots()...)...); root == "" {
		return nil
	}
	pattern := "**/*"
	if part = literal(strings.TrimPrefix(strings.Trim(part, `"`), "./")); part != "" {
		pattern = "**/{*" + part + "*,*" + part + "*/**}"
	}
	ctx, cancel := context.WithTimeout(ctx, suggestLimit)
	defer cancel()
	args, _ := jsonx.Marshal(map[string]string{"pattern": pattern})
	found, _ := tool.Env{Workspace: s.app.Workspace, Gen: s.app.Host.Current(), Root: root}.Glob(ctx, args)
	for name := range strings.SplitSeq(found, "\n") {
		if info, err := os.Stat(filepath.Join(root, name)); err != nil || info.IsDir() {
			continue // a note of the tool's
		}
		mention := "@" + name
		if strings.ContainsFunc(name, unicode.IsSpace) {
			mention = `@"` + name + `"`
		}
		items = append(items, suggestion{Label: "@" + name, InsertText: mention + " "})
	}
	return items
}

// literal returns a glob that matches text in either case, and any one character for a special one.
func literal(text string) string {
	var glob strings.Builder
	for _, r := range text {
		switch lower, upper := unicode.ToLower(r), unicode.ToUpper(r); {
		case lower != upper:
			glob.WriteString("[" + string(lower) + string(upper) + "]")
		case strings.ContainsRune(`*[]{},\`, r):
			glob.WriteByte('?') // An escape would be a separator on Windows.
		default:
			glob.WriteRune(r)
		}
	}
	return glob.String()
}

// chatCompletion completes the word at the cursor in a chat file's draft.
func (s *server) chatCompletion(chat *chatFile, at workspace.Position) job {
	doc, encoding := s.app.Workspace.Document(chat.uri), s.app.Workspace.Encoding
	if doc == nil {
		return ready(popupList{})
	}
	from, cursor := chatfile.Parse(doc.String()).DraftFrom, doc.Offset(at, encoding)
	if from < 0 || cursor < from {
		return ready(popupList{})
	}
	typed := doc.Slice(from, cursor)
	word := typed[len(strings.TrimRightFunc(typed, func(r rune) bool { return !unicode.IsSpace(r) })):]
	if strings.HasPrefix(word, "/") && word != strings.TrimSpace(typed) { // A command starts its prompt.
		return ready(popupList{})
	}
	span := workspace.Range{Start: doc.Position(cursor-len(word), encoding), End: doc.Position(cursor, encoding)}
	return func(ctx context.Context) (any, error) {
		list := popupList{IsIncomplete: true}
		for _, item := range s.suggestions(ctx, suggestParams{Text: word}) {
			list.Items = append(list.Items, popupItem{Label: item.Label, Detail: item.Detail, FilterText: item.Label, TextEdit: textEdit{span, item.InsertText}})
		}
		return list, nil
	}
}
