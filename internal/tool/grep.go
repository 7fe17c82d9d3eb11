package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	maxMatches          = 200
	maxContextLines     = 100 // on each side of a match
	maxLinesWithContext = 1000
	maxMatchLineBytes   = 400
	maxGrepFileBytes    = 4 << 20 // what the loader takes at once
)

// matcher is one call of grep.
type matcher struct {
	Env
	results
	pattern  pattern
	context  int
	tooLarge int
}

// grep is the tool grep.
func (e Env) grep(ctx context.Context, arguments []byte) (string, error) {
	var args struct {
		Pattern string `json:"pattern"`
		Path    string `json:"path"`
		Glob    string `json:"glob"`
		AnyCase bool   `json:"ignore_case"`
		Context int    `json:"context"`
		Seconds int64  `json:"timeout_seconds"`
	}
	if err := decode(arguments, &args); err != nil {
		return "", err
	}
	if args.Pattern == "" {
		return "", errors.New("pattern is required")
	}
	if args.Context < 0 || args.Context > maxContextLines {
		return "", fmt.Errorf("context must be from 0 to %d", maxContextLines)
	}
	flags := "(?U)" // The same lines match, but by short matches, which more often stay clear of a mask.
	if args.AnyCase {
		flags = "(?Ui)"
	}
	pattern, err := compilePattern(flags + args.Pattern)
	if err != nil {
		return "", fmt.Errorf("pattern is not valid RE2: %w", err)
	}
	from, err := e.start(ctx, cmp.Or(args.Path, "."))
	if err != nil {
		return "", err
	}
	wanted, err := e.globFilter(args.Glob, from)
	if err != nil {
		return "", err
	}
	g := &matcher{Env: e, results: results{most: maxMatches}, pattern: pattern, context: args.Context}
	if g.context > 0 {
		g.most = maxLinesWithContext
	}
	text, err := g.gather(ctx, args.Seconds, func(ctx context.Context) error {
		return e.scan(ctx, from, &g.pattern, wanted, func(at entry) error { return g.file(ctx, at) })
	})
	if err == nil && g.tooLarge > 0 {
		text += fmt.Sprintf("\n[files over %d MiB were not searched: %d]", maxGrepFileBytes>>20, g.tooLarge)
	}
	return text, err
}

// globFilter returns the test for grep's glob. One with no slash is for a file's
// name, and any other for its path from Root or from where the search starts.
func (e Env) globFilter(given string, from entry) (wanted func(entry) bool, err error) {
	glob, without := strings.CutPrefix(filepath.ToSlash(cmp.Or(given, "*")), "!")
	if glob == "" || !doublestar.ValidatePattern(glob) {
		return nil, fmt.Errorf("glob must be one such as *.go or src/**/*.{ts,tsx}, not %q", given)
	}
	if !strings.Contains(glob, "/") {
		return func(at entry) bool { return doublestar.MatchUnvalidated(glob, path.Base(at.name)) != without }, nil
	}
	if strings.HasSuffix(glob, "/") {
		glob += "**"
	}
	glob = strings.TrimPrefix(path.Clean(strings.TrimPrefix(glob, filepath.ToSlash(e.Root)+"/")), "/")
	return func(at entry) bool {
		return (doublestar.MatchUnvalidated(glob, at.name) || doublestar.MatchUnvalidated(glob, strings.TrimPrefix(at.name, from.name+"/"))) != without
	}, nil
}

// file adds the matches of one file. Only a file whose own text matches goes to
// the guards, so nothing may be reported of it that depends on that first test:
// a file that they refuse is passed over in silence.
func (g *matcher) file(ctx context.Context, at entry) error {
	if g.Unreadable != nil && g.Unreadable(g.path(at.name)) {
		return nil
	}
	file, err := g.Workspace.Admit(ctx, uri.File(g.path(at.name)), workspace.ByServer)
	if err != nil {
		return ctx.Err()
	}
	if file.Len() > maxGrepFileBytes {
		g.tooLarge++
		return nil
	}
	original := bareLines(file.String())
	if !slices.ContainsFunc(original, g.pattern.matches) {
		return nil
	}
	excerpt, err := file.Load(ctx, g.Gen, extension.PurposeTool, file.All())
	if err != nil {
		return ctx.Err()
	}
	shown := excerpt.Shown
	if workspace.HasGuards(g.Gen) { // Later guards see a matching row without its key's markers.
		shown = redact.Keys(shown)
	}
	earlier := len(g.lines)
	err = g.addMatches(at, original, pair(original, bareLines(shown)))
	if 2*(len(g.lines)-earlier) >= len(original) { // The model may now have seen enough to write the whole file.
		g.Seen.Read(excerpt)
	}
	return err
}

// addMatches adds the matching lines of a file and their context, as the guards left them.
func (g *matcher) addMatches(at entry, original []string, shown []*string) error {
	matches := make([]bool, len(shown))
	for i, line := range shown {
		matches[i] = line != nil && g.matchesKept(original[i], *line)
	}
	next := -1 // the line after the last one added
	for i := range shown {
		if !matches[i] {
			continue
		}
		first := max(0, i-g.context)
		if g.context > 0 && first > next && len(g.lines) > 0 {
			if err := g.add("--"); err != nil {
				return err
			}
		}
		for next = max(next, first); next <= min(i+g.context, len(shown)-1); next++ {
			if err := g.addLine(at, next, shown[next], matches[next]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *matcher) addLine(at entry, index int, text *string, matches bool) error {
	if text == nil {
		return nil
	}
	format := "%s-%d-%s"
	if matches {
		format = "%s:%d:%s"
	}
	return g.add(fmt.Sprintf(format, at, index+1, shorten(*text, maxMatchLineBytes)))
}

func bareLines(text string) []string {
	lines := workspace.SplitLines(text)
	for i, line := range lines {
		lines[i] = workspace.TrimEnding(line)
	}
	return lines
}

// pair gives, for each original line, what the guards left of it. If they added
// or removed lines, only untouched ones can be placed, and the rest are nil.
func pair(original, shown []string) []*string {
	paired := make([]*string, len(original))
	if len(original) == len(shown) {
		for i := range shown {
			paired[i] = &shown[i]
		}
		return paired
	}
	left := map[string]int{}
	for _, line := range shown {
		left[line]++
	}
	for i, line := range original {
		if left[line] > 0 {
			left[line]--
			paired[i] = &original[i]
		}
	}
	return paired
}

// matchesKept reports whether shown has a match in its start or end that the
// guards left alone, with a byte to spare for anchors. Such a match is in the
// original too, whatever was masked. If a match in the mask counted,
// "guess|MASK" would find the line only when the secret held the guess.
func (g *matcher) matchesKept(original, shown string) bool {
	if original == shown {
		return g.pattern.matches(shown)
	}
	head, tail, most := 0, 0, min(len(original), len(shown))
	for head < most && original[head] == shown[head] {
		head++
	}
	for tail < most-head && original[len(original)-1-tail] == shown[len(shown)-1-tail] {
		tail++
	}
	return slices.ContainsFunc(g.pattern.FindAllStringIndex(shown, -1), func(match []int) bool {
		return match[1] < head || match[0] > len(shown)-tail
	})
}
