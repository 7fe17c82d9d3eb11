package main

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	maxFiles     = 20000
	maxFileBytes = 1 << 20
	maxTextRunes = 160
)

// todo is one marked comment. Its line counts from 1.
type todo struct {
	line int
	text string
}

// marked matches a marker that opens a comment, a list item or a line.
var marked = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|//|/\*|<!--|--|"""|[#;%]|^\s*[*-])[\s!]*((?:TODO|FIXME)\b.*)`)
})

// scanFile returns nothing for a file that is missing, large or not text.
func scanFile(path string) []todo {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return nil
	}
	return scanText(string(data))
}

func scanText(text string) (todos []todo) {
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		number++
		if !strings.Contains(line, "TODO") && !strings.Contains(line, "FIXME") {
			continue
		}
		if match := marked().FindStringSubmatch(line); match != nil {
			todos = append(todos, todo{number, tidy(match[1])})
		}
	}
	return todos
}

// tidy drops the end of a block comment and shortens what is left.
func tidy(comment string) string {
	for _, closer := range []string{"*/", "-->", `"""`} {
		comment, _, _ = strings.Cut(comment, closer)
	}
	runes := []rune(strings.TrimSpace(comment))
	if len(runes) > maxTextRunes {
		return string(runes[:maxTextRunes]) + "…"
	}
	return string(runes)
}

// skipped reports whether a file or folder of this name holds other people's or
// generated text.
func skipped(name string) bool {
	return strings.HasPrefix(name, ".") ||
		slices.Contains([]string{"node_modules", "vendor", "target", "dist", "build", "venv", "__pycache__"}, name)
}

func inSkippedFolder(root, path string) bool {
	name, inside := relative(root, path)
	return inside && slices.ContainsFunc(strings.Split(name, "/"), skipped)
}

// relative names path from root, with forward slashes, if it is root or lies under it.
func relative(root, path string) (name string, inside bool) {
	if name, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(name) {
		return filepath.ToSlash(name), true
	}
	return path, false
}

// walk visits the files under root, and reports whether it got to all of them.
func walk(ctx context.Context, root string, visit func(path string)) (complete bool, err error) {
	seen := 0
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".":
			return err
		case entry.IsDir() && (err != nil || skipped(entry.Name())):
			return fs.SkipDir
		case entry.Type().IsRegular() && !skipped(entry.Name()):
			seen++
			if seen > maxFiles {
				return fs.SkipAll
			}
			visit(filepath.Join(root, name))
		}
		return ctx.Err()
	})
	return seen <= maxFiles, err
}
