package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sort"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	usualReadLines = 2000
	maxReadBytes   = 100 << 10
	noteBytes      = 256 // kept free for what follows the lines
)

// readFile is the tool read_file.
func (e Env) readFile(ctx context.Context, arguments []byte) (string, error) {
	var args struct {
		Path   string `json:"path"`
		Offset int    `json:"offset"`
		Limit  int    `json:"limit"`
	}
	if err := decode(arguments, &args); err != nil {
		return "", err
	}
	if args.Offset < 0 || args.Limit < 0 {
		return "", errors.New("offset and limit can't be negative")
	}
	u, err := e.Resolve(args.Path)
	if err != nil {
		return "", err
	}
	file, err := e.Workspace.Admit(ctx, u, workspace.ByServer)
	if err != nil {
		return "", err
	}
	total := file.LineCount()
	if args.Offset > 0 && args.Offset >= total {
		return "", fmt.Errorf("offset %d is past the end of %s, which has %d lines", args.Offset, file.Name, total)
	}
	span := readSpan(file, args.Offset, cmp.Or(args.Limit, usualReadLines))
	wanted := numberedSize(file, span) + noteBytes
	room, why := e.Room(ctx, wanted)-noteBytes, ""
	if room < wanted-noteBytes {
		fitting := sort.Search(span.End-span.First, func(n int) bool {
			return numberedSize(file, workspace.LineSpan{First: span.First, End: span.First + n + 1}) > room
		})
		span.End, why = span.First+max(1, fitting), "cut to fit the model's window: "
	}
	excerpt, err := file.Load(ctx, e.Gen, extension.PurposeTool, span)
	if err != nil {
		return "", err
	}
	e.Seen.Read(excerpt)
	if file.Len() == 0 && excerpt.Shown == "" {
		return "[the file is empty]", nil
	}
	shown := excerpt.Shown
	if span.End == span.First+1 { // cut only now, so that the guards have seen all of it
		shown = shorten(shown, min(maxReadBytes, e.Room(ctx, len(shown)+noteBytes)-noteBytes))
	}
	text := numbered(span.First, shown)
	if span.End < total {
		text += fmt.Sprintf("[%s%d more lines; continue with offset %d]\n", why, total-span.End, span.End)
	}
	return text, nil
}

// readSpan takes as many of the lines asked for as fit, and at least one.
func readSpan(file *workspace.File, first, count int) workspace.LineSpan {
	end := first + min(count, file.LineCount()-first)
	if bound := file.LineStart(first) + maxReadBytes; file.LineStart(end) > bound {
		end = max(first+1, file.LineAt(bound))
	}
	return workspace.LineSpan{First: first, End: end}
}

// numberedSize is the most that [numbered] makes of some lines.
func numberedSize(file *workspace.File, span workspace.LineSpan) int {
	return file.LineStart(span.End) - file.LineStart(span.First) + (span.End-span.First)*len(fmt.Sprint(span.End, "→"))
}

// numbered writes text as "1→text" lines that end in LF. firstLine counts from 0.
func numbered(firstLine int, text string) string {
	var out strings.Builder
	for i, line := range workspace.SplitLines(text) {
		fmt.Fprintf(&out, "%d→%s\n", firstLine+i+1, workspace.TrimEnding(line))
	}
	return out.String()
}
