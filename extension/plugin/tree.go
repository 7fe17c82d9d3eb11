package plugin

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/realpath"
)

// MaxTemplateBytes is the size of the largest skill, agent or command.
const MaxTemplateBytes = 256 << 10

// Limits on one scan of a plugin's templates.
const (
	maxScanBytes   = 16 << 20
	maxScanEntries = 20_000
	maxTemplates   = 1000
)

// tree reads a plugin's files within the limits, and never leaves its folder.
type tree struct {
	report
	root, realRoot string // empty for the user's own folders, whose links may lead anywhere
	entries, bytes int
	stopped        bool // a limit was reached
}

// entry is a folder or a regular file inside the plugin.
type entry struct {
	path   string // as it was reached
	target string // with links resolved
	fs.FileInfo
}

func (e entry) name() string { return filepath.Base(e.path) }

func (e entry) isMarkdown() bool { return !e.IsDir() && strings.EqualFold(filepath.Ext(e.path), ".md") }

func (e entry) stem() string { return strings.TrimSuffix(e.name(), filepath.Ext(e.path)) }

func (t *tree) warn(path, format string, args ...any) {
	if rel, err := filepath.Rel(t.root, path); err == nil {
		path = filepath.ToSlash(rel)
	}
	node{report: &t.report, key: fmt.Sprintf("%q", path)}.warn(format, args...)
}

func (t *tree) stop(path string, limit int, unit string) {
	t.warn(path, "skipped with all that follows: past the limit of %d %s", limit, unit)
	t.stopped = true
}

// find reports false for a path that is missing or, with a warning, unusable.
func (t *tree) find(path string) (entry, bool) {
	target, err := realpath.Existing(path)
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(target)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		t.warn(path, "skipped: %v", withoutPath(err))
	case t.realRoot != "" && !realpath.Inside(t.realRoot, target):
		t.warn(path, "skipped: a link to outside %s", t.root)
	case !info.IsDir() && !info.Mode().IsRegular():
		t.warn(path, "skipped: not a regular file")
	default:
		return entry{path, target, info}, true
	}
	return entry{}, false
}

// list returns what a folder holds in name order, without hidden entries.
func (t *tree) list(dir entry) []entry {
	if t.stopped || !dir.IsDir() {
		return nil
	}
	items, err := os.ReadDir(dir.target)
	if err != nil {
		t.warn(dir.path, "skipped: %v", withoutPath(err))
	}
	t.entries += len(items)
	if t.entries > maxScanEntries {
		t.stop(dir.path, maxScanEntries, "files and folders")
		return nil
	}
	var found []entry
	for _, item := range items {
		if strings.HasPrefix(item.Name(), ".") || item.Name() == "node_modules" {
			continue
		}
		if e, ok := t.find(filepath.Join(dir.path, item.Name())); ok {
			found = append(found, e)
		}
	}
	return found
}

// listIn lists a subfolder that need not exist.
func (t *tree) listIn(dir entry, name string) []entry {
	if sub, ok := t.find(filepath.Join(dir.path, name)); ok {
		return t.list(sub)
	}
	return nil
}

// read returns a file's text with LF line ends and no byte order mark.
func (t *tree) read(file entry) (string, bool) {
	if t.stopped {
		return "", false
	}
	if file.Size() > MaxTemplateBytes {
		t.warn(file.path, "skipped: larger than the limit of %d KiB", MaxTemplateBytes>>10)
		return "", false
	}
	t.bytes += int(file.Size())
	if t.bytes > maxScanBytes {
		t.stop(file.path, maxScanBytes>>20, "MiB of text")
		return "", false
	}
	data, err := os.ReadFile(file.target)
	text := string(data)
	switch {
	case err != nil:
		t.warn(file.path, "skipped: %v", withoutPath(err))
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		t.warn(file.path, "skipped: not UTF-8; save it in that encoding")
	default:
		return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(bom.Trim(text)), true
	}
	return "", false
}
