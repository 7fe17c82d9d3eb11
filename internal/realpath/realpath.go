// Package realpath resolves the links in a path, Windows junctions included.
//
// It is part of reasonix-ls and not for outside use.
package realpath

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// maxLinks is more than any system follows in one path: Linux 40, Windows 63.
const maxLinks = 64

// Of follows the links in path, also where its end does not exist yet. In a
// loop of links, it returns a path that still holds one.
func Of(path string) string {
	r := resolver{evalSymlinks: filepath.EvalSymlinks}
	return r.resolve(path)
}

// Existing is [Of] for a path that must exist.
func Existing(path string) (string, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return "", err // Resolving a missing path takes a call for each pair of its folders.
	}
	target, err := filepath.EvalSymlinks(Of(path))
	if err == nil && IsLink(target) {
		return "", fmt.Errorf("%s leads through too many links", path)
	}
	return target, err
}

// Inside reports whether path is dir or lies below it. It follows no link, so
// both should come from [Of] or [Existing].
func Inside(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// IsLink reports whether path is a symbolic link or a junction.
func IsLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// resolver follows what [filepath.EvalSymlinks] leaves. On Windows that function
// returns a junction as it is, and fails for a path below one, while
// [os.Readlink] reads both kinds of link. It is still needed there for a name's
// true case and long form.
type resolver struct {
	evalSymlinks func(string) (string, error)
	followed     int
}

func (r *resolver) resolve(path string) string {
	resolved, err := r.evalSymlinks(path)
	if err != nil {
		resolved = r.resolveInParent(path)
	}
	target, err := os.Readlink(resolved)
	if err != nil || r.followed >= maxLinks {
		return resolved
	}
	r.followed++
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(resolved), target)
	}
	return r.resolve(target)
}

// resolveInParent resolves the folder of path, and then tries its last name there.
func (r *resolver) resolveInParent(path string) string {
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	realParent := r.resolve(parent)
	path = filepath.Join(realParent, filepath.Base(path))
	if realParent != parent {
		if resolved, err := r.evalSymlinks(path); err == nil {
			return resolved
		}
	}
	return path
}
