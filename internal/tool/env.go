package tool

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/seen"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

var errNoFolder = errors.New("no workspace folder is open, so there are no files to work on")

// Env is all that a tool may use of the turn that calls it.
type Env struct {
	Workspace *workspace.Workspace
	Gen       *host.Generation
	Root      string     // the turn's workspace folder, or ""
	Seen      *seen.View // what the model had seen of files when it made the call
	// Draft has the files as the earlier writes of the same message would leave them. Only a tool that writes gets one.
	Draft *review.Draft
	// KeyVariables names the environment variables that a command must not get.
	KeyVariables []string
	// Unreadable, if set, tells, by absolute path, the files whose text only read_file may show.
	Unreadable     func(path string) bool
	ConversationID string
	Jobs           *Jobs
	// Written is the call's arguments as the model wrote them, before any plugin.
	Written string
	// ShowOutput shows the user more whole lines from a running command.
	ShowOutput func(lines string)
	// Room returns how many of the bytes wanted for the result fit the model's window.
	Room func(ctx context.Context, wanted int) int
	// SkillFolders, if set, lists the folders outside Root whose files may be read.
	SkillFolders func() []string
	// Delegate gives a task to a sub-agent, and returns its answer.
	Delegate func(ctx context.Context, agent plugin.Template, task string) (string, error)
}

// Resolve turns a model's path, absolute or relative to Root, into a URI. The
// file need not exist, but with its links resolved it must be inside Root.
func (e Env) Resolve(path string) (uri.URI, error) {
	if e.Root == "" {
		return "", errNoFolder
	}
	if path == "" {
		return "", errors.New("path is required")
	}
	whole := filepath.Clean(path)
	if !filepath.IsAbs(whole) {
		whole = filepath.Join(e.Root, whole)
	}
	if _, err := workspace.RealName(e.Root, whole); err != nil {
		return "", fmt.Errorf("%s %w", path, err)
	}
	return uri.File(whole), nil
}

func (e Env) unreadable(u uri.URI) bool {
	return e.Unreadable != nil && e.Unreadable(workspace.PathOf(u))
}

func (e Env) path(name string) string { return filepath.Join(e.Root, filepath.FromSlash(name)) }

// timeLimit is count units, up to most, or usual if count is not positive.
func timeLimit(count int64, unit, usual, most time.Duration) time.Duration {
	if count <= 0 {
		return usual
	}
	return time.Duration(min(count, int64(most/unit))) * unit
}

// shorten cuts a line that is longer than limit bytes, and says so.
func shorten(line string, limit int) string {
	if len(line) <= limit {
		return line
	}
	return fmt.Sprintf("%s [line cut at %d bytes]", strings.TrimRight(redact.Head(line, limit), " \t"), limit)
}
