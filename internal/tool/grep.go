package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	maxMatches        = 200
	maxMatchLineBytes = 400
	maxGrepFileBytes  = 4 << 20 // what the loader takes at once
)

// matcher is one call of grep.
type matcher struct {
	Env
	results
	pattern  *regexp.Regexp
	tooLarge int
}

// grep is the tool grep.
func (e Env) grep(ctx context.Context, arguments []byte) (string, error) {
	var args struct {
		Pattern string `json:"pattern"`
		Path    string `json:"path"`
		Seconds int64  `json:"timeout_seconds"`
	}
	if err := decode(arguments, &args); err != nil {
		return "", err
	}
	if args.Pattern == "" {
		return "", errors.New("pattern is required")
	}
	// The same lines match, but by short matches, which more often stay clear of a mask.
	pattern, err := regexp.Compile("(?U)" + args.Pattern)
	if err != nil {
		return "", fmt.Errorf("pattern is not valid RE2: %w", err)
	}
	from, err := e.start(ctx, cmp.Or(args.Path, "."))
	if err != nil {
		return "", err
	}
	g := &matcher{Env: e, results: results{most: maxMatches}, pattern: pattern}
	text, err := e.search(ctx, from, args.Seconds, &g.results, g.file)
	if err == nil && g.tooLarge > 0 {
		text += fmt.Sprintf("\n[files over %d MiB were not searched: %d]", maxGrepFileBytes>>20, g.tooLarge)
	}
	return text, err
}

// file adds the matches of one file. Only a file whose own text matches goes to
// the guards, so nothing may be reported of it that depends on that first test:
// a file that they refuse is passed over in silence.
func (g *matcher) file(ctx context.Context, at entry) error {
	if at.folder || g.Unreadable != nil && g.Unreadable(g.path(at.name)) {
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
	if !slices.ContainsFunc(original, g.pattern.MatchString) {
		return nil
	}
	excerpt, err := file.Load(ctx, g.Gen, extension.PurposeTool, file.All())
	if err != nil {
		return ctx.Err()
	}
	shown := excerpt.Shown
	if workspace.Guarded(g.Gen) { // Later guards see a matching row without its key's markers.
		shown = redact.Keys(shown)
	}
	hits := 0
	for i, line := range pair(original, bareLines(shown)) {
		if line == nil || !g.matchesKept(original[i], *line) {
			continue
		}
		if err := g.add(fmt.Sprintf("%s:%d:%s", at, i+1, shorten(*line, maxMatchLineBytes))); err != nil {
			return err
		}
		hits++
	}
	if 2*hits >= len(original) { // The model may now have seen enough to write the whole file.
		g.Seen.Read(excerpt)
	}
	return nil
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
		return g.pattern.MatchString(shown)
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
