// Package tool has the built-in tools that read the workspace and run
// commands. It decides nothing about permissions.
//
// It is part of reasonix-ls and not for outside use.
package tool

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Env is what the tools of one turn work in.
type Env struct {
	// OnRead, if set, is given each file that read_file shows.
	OnRead    func(*workspace.Document)
	Workspace *workspace.Workspace
	Gen       *host.Generation
	Root      string // the turn's workspace folder, or ""
}

// Resolve turns a model's path, absolute or relative to Root, into a URI. The
// file need not exist, but with its links resolved it must be inside Root.
func (e Env) Resolve(path string) (uri.URI, error) {
	if e.Root == "" {
		return "", errors.New("no workspace folder is open, so there are no files to work on")
	}
	if path == "" {
		return "", errors.New("path is required")
	}
	whole := filepath.Clean(path)
	if !filepath.IsAbs(whole) {
		whole = filepath.Join(e.Root, whole)
	}
	if _, err := e.realName(whole); err != nil {
		return "", fmt.Errorf("%s %w", path, err)
	}
	return uri.File(whole), nil
}

// realName is where an absolute path leads within Root, with forward slashes.
// Its errors continue a sentence that starts with the path.
func (e Env) realName(path string) (string, error) {
	root, err := followLinks(e.Root)
	if err != nil {
		return "", err
	}
	if path, err = followLinks(path); err != nil {
		return "", err
	}
	name, err := filepath.Rel(root, path)
	if err != nil || !filepath.IsLocal(name) {
		return "", fmt.Errorf("is outside the workspace folder %s", e.Root)
	}
	return filepath.ToSlash(name), nil
}

// followLinks resolves the part of path that exists.
func followLinks(path string) (string, error) {
	rest := ""
	for path != filepath.Dir(path) {
		if _, err := os.Lstat(path); err == nil {
			break
		}
		path, rest = filepath.Dir(path), filepath.Join(filepath.Base(path), rest)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", errors.New("leads through a link that can't be followed")
	}
	return filepath.Join(target, rest), nil
}

func (e Env) path(name string) string { return filepath.Join(e.Root, filepath.FromSlash(name)) }

// decode reads a call's arguments. Models send none at all for an empty object.
func decode(arguments []byte, into any) error {
	if len(bytes.TrimSpace(arguments)) == 0 {
		return nil
	}
	if err := jsonx.Unmarshal(arguments, into); err != nil {
		return fmt.Errorf("the arguments don't fit the tool's schema: %w", err)
	}
	return nil
}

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
	// A guard would not know the first half of a secret, so no word is split unless it is the only one.
	kept := line[:limit]
	if at := strings.LastIndexAny(line[:limit+1], " \t\"',;()[]{}<>"); at > 0 {
		kept = line[:at]
	}
	return fmt.Sprintf("%s [line cut at %d bytes]", strings.ToValidUTF8(kept, ""), limit)
}
