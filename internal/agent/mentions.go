package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const maxMentions = 32

// The mentions that name no file, unless there is one of that name.
const (
	MentionDiff        = "diff"
	MentionDiagnostics = "diagnostics"
)

// MentionEndings is the punctuation that may follow a mention without being part of it.
const MentionEndings = ".,;:!?)\"'`"

var (
	mentionPattern = lazy.Regexp("(?:^|[\\s(\"'`])@(?:\"([^\"\\n]+)\"(:\\d+(?:-\\d+)?)?|(\\S+))")
	linesPattern   = lazy.Regexp(`^(.+):(\d{1,9})(?:-(\d{1,9}))?$`)
	codePattern    = lazy.Regexp("(?s)```.*?```|`[^`\n]*`")
)

// proseOf returns Markdown without its code, where a word such as @Override names no file.
func proseOf(text string) string { return codePattern().ReplaceAllString(text, "") }

// mentionsIn lists what follows each @ that starts a word. A name with spaces is in quotes.
func mentionsIn(text string) (names []string) {
	if strings.Contains(text, "@") {
		for _, match := range mentionPattern().FindAllStringSubmatch(text, -1) {
			names = append(names, match[1]+match[2]+match[3])
		}
	}
	return names
}

// mention is what a name in a prompt stands for.
type mention struct {
	uri     uri.URI // of a file or a folder
	lines   workspace.LineSpan
	special string // else MentionDiff or MentionDiagnostics

	scheme host.Scheme // else a plugin's
	id     string
}

// mentioned returns the text for the prompt's mentions, but for the files in
// attached. It may take room bytes. What can't be had is left out with a warning.
func (t *turn) mentioned(ctx context.Context, prompt string, attached []uri.URI, room int) (string, error) {
	var text strings.Builder
	var taken []mention
	var unknown []string
	inProse := mentionsIn(proseOf(prompt))
	for _, name := range mentionsIn(prompt) {
		m, ok := t.findMention(name)
		if !ok && strings.Contains(prompt, `@"`+name+`"`) {
			m, ok = t.findPluginMention(name)
		} else if !ok {
			m, ok = t.findPluginMention(strings.TrimRight(name, MentionEndings))
		}
		if !ok && len(unknown) < maxMentions && slices.Contains(inProse, name) && !slices.Contains(unknown, "@"+name) {
			unknown = append(unknown, "@"+name)
		}
		if !ok || slices.Contains(taken, m) || slices.Contains(attached, m.uri) {
			continue
		}
		if len(taken) == maxMentions {
			t.user.Warn(fmt.Sprintf("Only the first %d mentions are attached", maxMentions))
			break
		}
		taken = append(taken, m)
		block, err := t.loadMention(ctx, m, room-text.Len())
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		if err != nil {
			t.user.Warn(err.Error())
		}
		text.WriteString(block)
	}
	if unknown != nil {
		t.user.Warn("Nothing was attached for " + strings.Join(unknown, " ") + ": there is no such file or folder")
	}
	return text.String(), nil
}

// findMention finds what a name such as "src/a.go:10-20," means.
func (t *turn) findMention(name string) (mention, bool) {
	bare := strings.TrimRight(name, MentionEndings)
	if u := cmp.Or(t.existing(name), t.existing(bare)); u != "" {
		return mention{uri: u}, true
	}
	if match := linesPattern().FindStringSubmatch(bare); match != nil {
		first, _ := strconv.Atoi(match[2])
		last, _ := strconv.Atoi(cmp.Or(match[3], match[2]))
		m := mention{uri: t.existing(match[1]), lines: workspace.LineSpan{First: max(1, min(first, last)) - 1, End: max(1, first, last)}}
		return m, m.uri != ""
	}
	return mention{special: bare}, bare == MentionDiff || bare == MentionDiagnostics
}

// existing returns the file or folder at a path, or "".
func (t *turn) existing(path string) uri.URI {
	if strings.Trim(path, ".") == "" {
		return ""
	}
	if !filepath.IsAbs(path) && t.root != "" {
		path = filepath.Join(t.root, path)
	}
	u := uri.File(filepath.Clean(path))
	if _, err := os.Stat(path); !filepath.IsAbs(path) || err != nil && t.Workspace.Document(u) == nil {
		return ""
	}
	return u
}

func (t *turn) loadMention(ctx context.Context, m mention, room int) (string, error) {
	if m.id != "" {
		return t.loadPluginMention(ctx, m, room)
	}
	if m.special == "" {
		at := Attachment{URI: m.uri}
		if m.lines.End > 0 {
			at.Range = &workspace.Range{Start: workspace.Position{Line: uint32(m.lines.First)}, End: workspace.Position{Line: uint32(m.lines.End)}}
		}
		// A path into the workspace does not name what a link there leads out to.
		root, _ := t.Workspace.RootOf(m.uri)
		return t.attach(ctx, at, root == "", room)
	}
	env, title, language := t.readEnv(), "problems that the editor reports", "text"
	var text string
	var err error
	switch {
	case m.special == MentionDiagnostics:
		text, err = env.Problems(ctx)
	case t.Untrusted:
		err = errors.New("git does not run in an untrusted workspace")
	default:
		title, language = "changes that are not committed", "diff"
		text, err = env.Uncommitted(ctx)
	}
	if err == nil && len(text) > room {
		err = errNoRoom
	}
	if err != nil {
		return "", fmt.Errorf("@%s is left out: %w", m.special, err)
	}
	if text == "" || text == tool.NoneReported {
		t.user.Warn("@" + m.special + " has nothing to show")
	}
	return attachmentLead + title + " (@" + m.special + "):\n" + display.Fenced(language, cmp.Or(text, "[none]")), nil
}

// readEnv is what the built-in tools need to read on the user's behalf.
func (t *turn) readEnv() tool.Env { return tool.Env{Workspace: t.Workspace, Gen: t.gen, Root: t.root} }
