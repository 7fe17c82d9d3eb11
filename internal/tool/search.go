package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
)

const (
	usualSearchTime = 30 * time.Second
	maxSearchTime   = 120 * time.Second
	maxNames        = 1000
)

var errFull = errors.New("too many results")

// results collects the lines of a search's answer.
type results struct {
	most  int
	lines []string
}

func (r *results) add(line string) error {
	if len(r.lines) == r.most {
		return errFull
	}
	r.lines = append(r.lines, line)
	return nil
}

// search visits each entry of a walk, as [results.gather] allows.
func (e Env) search(ctx context.Context, from entry, seconds int64, found *results, visit func(context.Context, entry) error) (string, error) {
	return found.gather(ctx, seconds, func(ctx context.Context) error {
		return e.walk(ctx, from, func(at entry) error { return visit(ctx, at) })
	})
}

// gather runs a search for a limited time. One that reaches a limit still
// answers, and says that it was cut.
func (r *results) gather(ctx context.Context, seconds int64, search func(context.Context) error) (string, error) {
	limit := timeLimit(seconds, time.Second, usualSearchTime, maxSearchTime)
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := search(timed)
	var note string
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, errFull):
		note = fmt.Sprintf("[cut at %d results; narrow the search]", r.most)
	case timed.Err() != nil:
		note = fmt.Sprintf("[cut after %v; narrow the search]", limit)
	case err != nil:
		return "", err
	case len(r.lines) == 0:
		note = "[nothing found]"
	default:
		return strings.Join(r.lines, "\n"), nil
	}
	return strings.Join(append(r.lines, note), "\n"), nil
}

// String is the entry as results show it, always on one line.
func (at entry) String() string {
	name := strings.ToValidUTF8(at.name, "\uFFFD")
	if at.folder {
		name += "/"
	}
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}

// list is the tool ls.
func (e Env) list(ctx context.Context, arguments []byte) (string, error) {
	var args struct {
		Path      string `json:"path"`
		Recursive bool   `json:"recursive"`
	}
	if err := decode(arguments, &args); err != nil {
		return "", err
	}
	from, err := e.start(ctx, cmp.Or(args.Path, "."))
	if err != nil {
		return "", err
	}
	found := &results{most: maxNames}
	return e.search(ctx, from, 0, found, func(ctx context.Context, at entry) error {
		if !e.admits(ctx, at.name) {
			return fs.SkipDir
		}
		if err := found.add(at.String()); err != nil || args.Recursive || !at.folder {
			return err
		}
		return fs.SkipDir
	})
}

// glob is the tool glob.
func (e Env) glob(ctx context.Context, arguments []byte) (string, error) {
	var args struct {
		Pattern string `json:"pattern"`
		Seconds int64  `json:"timeout_seconds"`
	}
	if err := decode(arguments, &args); err != nil {
		return "", err
	}
	pattern := filepath.ToSlash(args.Pattern)
	if pattern == "" || !doublestar.ValidatePattern(pattern) {
		return "", fmt.Errorf("pattern must be a glob such as src/**/*.go, not %q", args.Pattern)
	}
	// The folder's own name may hold characters that mean something in a glob.
	if inside, ok := strings.CutPrefix(pattern, filepath.ToSlash(e.Root)+"/"); ok && e.Root != "" {
		pattern = "./" + inside
	} else if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	base, rest := doublestar.SplitPattern(pattern)
	from, err := e.start(ctx, base)
	if err != nil {
		return "", err
	}
	found := &results{most: maxNames}
	return e.search(ctx, from, args.Seconds, found, func(ctx context.Context, at entry) error {
		below := strings.TrimPrefix(at.name, from.name+"/")
		if at.folder || !doublestar.MatchUnvalidated(rest, below) || !e.admits(ctx, at.name) {
			return nil
		}
		return found.add(at.String())
	})
}

// Folder lists the files under a folder, as names and as a search would show them.
func (e Env) Folder(ctx context.Context, path string) (names []string, listing string, err error) {
	from, err := e.start(ctx, path)
	if err != nil {
		return nil, "", err
	}
	found := &results{most: maxNames}
	listing, err = e.search(ctx, from, 0, found, func(ctx context.Context, at entry) error {
		if at.folder || !e.admits(ctx, at.name) {
			return nil
		}
		names = append(names, at.name)
		return found.add(at.String())
	})
	return names, listing, err
}
