package git

import (
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"strings"
)

// Committed returns what the last commit has at an absolute path: nothing for a
// new file. It fails outside a repository, and for a file of more than limit bytes.
func Committed(ctx context.Context, path string, limit int64) (string, error) {
	dir, name := filepath.Dir(path), "./"+filepath.Base(path)
	if Top(dir) == "" {
		return "", errors.New("it is in no repository")
	}
	entry, err := run(ctx, dir, "ls-tree", "-z", "-l", "HEAD", "--", name)
	if err != nil { // There may be no commit yet.
		_, err = run(ctx, dir, "ls-files", "--", name)
		return "", err
	}
	fields := strings.Fields(entry)
	if len(fields) < 4 || fields[1] != "blob" {
		return "", nil
	}
	if size, _ := strconv.ParseInt(fields[3], 10, 64); size > limit {
		return "", errors.New("it is too large")
	}
	return run(ctx, dir, "cat-file", "blob", fields[2])
}
