package tool

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/git-pkgs/gitignore"

	"github.com/reasonix-ls/reasonix-ls/internal/git"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const maxIgnoreBytes = 1 << 20

// ignoreRules are git's rules as they hold in one folder. Its methods take names from Root.
type ignoreRules struct {
	top     *os.Root // of the repository, or else the workspace folder
	root    string   // the workspace folder's name in top
	matcher gitignore.Matcher
}

// rulesAbove returns the rules that the folders above dir have for it. Rules that
// ignore dir itself, or the workspace folder, are dropped: it was asked for by name.
// The caller closes top.
func (e Env) rulesAbove(dir string) (rules ignoreRules, err error) {
	root := workspace.RealPath(e.Root)
	top := cmp.Or(git.Top(root), root)
	if rules.top, err = os.OpenRoot(top); err != nil {
		return rules, fmt.Errorf("the workspace folder can't be read: %w", errors.Unwrap(err))
	}
	inside, _ := filepath.Rel(top, root) // top is root, or above it.
	rules.root = filepath.ToSlash(inside)
	rules.addDownTo(".", rules.root)
	rules.addDownTo(rules.root, path.Join(rules.root, dir))
	return rules, nil
}

// addDownTo adds the rules of from, and of the folders between it and dir. Both are named from top.
func (r *ignoreRules) addDownTo(from, dir string) {
	if dir == from {
		return
	}
	var parents []string
	for parent := dir; parent != from; {
		parent = path.Dir(parent)
		parents = append([]string{parent}, parents...)
	}
	for _, parent := range parents {
		r.enter(parent)
	}
	if r.matcher.MatchPath(dir, true) {
		r.matcher = gitignore.Matcher{}
	}
}

// within returns the rules with those of dir added. They hold until the next call
// on r, so a path is only ever matched against the rules of its own folders.
func (r *ignoreRules) within(dir string) *ignoreRules {
	inner := *r
	inner.enter(path.Join(r.root, dir))
	return &inner
}

// enter adds the rules of a folder. Those above it do not reach into a repository of its own.
func (r *ignoreRules) enter(dir string) {
	if _, err := r.top.Lstat(path.Join(dir, ".git")); err == nil {
		r.matcher = gitignore.Matcher{}
		r.add(path.Join(dir, ".git/info/exclude"), dir)
	}
	r.add(path.Join(dir, ".gitignore"), dir)
}

func (r *ignoreRules) add(file, dir string) {
	info, err := r.top.Lstat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxIgnoreBytes {
		return
	}
	if dir == "." {
		dir = ""
	}
	if rules, err := r.top.ReadFile(file); err == nil {
		r.matcher.AddPatterns(rules, dir)
	}
}

func (r *ignoreRules) ignores(at entry) bool {
	return r.matcher.MatchPath(path.Join(r.root, at.name), at.folder)
}
