package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

// File is one that the last commit has, or that the next could have.
type File struct {
	Name string // below the folder that was asked about, with forward slashes
	Size int64  // in the last commit
	blob string // its id there; empty for a new file
}

// Files lists, by name, the regular files of the last commit under dir, and
// the others there that git does not ignore. It leaves out what a sparse checkout does.
func Files(ctx context.Context, dir string) ([]File, error) {
	listed, err := run(ctx, dir, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	files := map[string]File{}
	tree, _ := run(ctx, dir, "ls-tree", "-z", "-r", "-l", "HEAD") // There may be no commit yet.
	for entry := range strings.SplitSeq(tree, "\x00") {
		head, name, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(head); len(fields) == 4 && strings.HasPrefix(fields[0], "100") {
			size, _ := strconv.ParseInt(fields[3], 10, 64)
			files[name] = File{name, size, fields[2]}
		}
	}
	for entry := range strings.SplitSeq(listed, "\x00") {
		switch tag, name, _ := strings.Cut(entry, " "); {
		case tag == "S":
			delete(files, name)
		case name != "" && files[name].Name == "":
			files[name] = File{Name: name}
		}
	}
	return slices.SortedFunc(maps.Values(files), func(a, b File) int { return strings.Compare(a.Name, b.Name) }), ctx.Err()
}

// New reports whether the last commit lacks the file.
func (f File) New() bool { return f.blob == "" }

// SameAs reports whether the file at path has exactly the committed bytes.
func (f File) SameAs(path string) bool {
	if info, err := os.Lstat(path); f.New() || err != nil || !info.Mode().IsRegular() || info.Size() != f.Size {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	digest := sha1.New()
	if len(f.blob) == 2*sha256.Size {
		digest = sha256.New()
	}
	fmt.Fprintf(digest, "blob %d\x00", f.Size)
	_, err = io.Copy(digest, file)
	return err == nil && hex.EncodeToString(digest.Sum(nil)) == f.blob
}

// Committed returns the file's bytes in the last commit. dir is as for [Files].
func (f File) Committed(ctx context.Context, dir string) (string, error) {
	if f.New() {
		return "", nil
	}
	return run(ctx, dir, "cat-file", "blob", f.blob)
}
