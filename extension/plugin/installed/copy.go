package installed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/reasonix-ls/reasonix-ls/internal/realpath"
)

// Limits on a package that is copied.
const (
	maxPackageBytes = 256 << 20
	maxPackageFiles = 50_000
)

// item is a folder, file or link of a package.
type item struct {
	path   string // relative to the package
	info   fs.FileInfo
	target string // of a link, relative to the link's folder
}

// survey lists what a copy of root holds, and warns of what it leaves out. It
// reads no file, so a package past a limit is refused quickly. Root has no links in it.
func survey(root string) (items []item, warnings []string, err error) {
	var size int64
	err = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil || path == root:
			return err
		case d.Name() == ".git" && d.IsDir():
			return fs.SkipDir
		case d.Name() == ".git":
			return nil
		}
		it, skipped, err := inspect(root, path, d)
		if err != nil {
			return err
		}
		if skipped != "" {
			warnings = append(warnings, fmt.Sprintf("%q is not copied: %s", it.path, skipped))
			return nil
		}
		if it.info.Mode().IsRegular() {
			size += it.info.Size()
		}
		items = append(items, it)
		if size > maxPackageBytes || len(items) > maxPackageFiles {
			return fmt.Errorf("the package is over the limit of %d MiB or %d files; \"plugin link\" uses a folder without copying it",
				maxPackageBytes>>20, maxPackageFiles)
		}
		return nil
	})
	return items, warnings, err
}

func inspect(root, path string, d fs.DirEntry) (it item, skipped string, err error) {
	if it.path, err = filepath.Rel(root, path); err != nil {
		return it, "", err
	}
	if it.info, err = d.Info(); err != nil || d.IsDir() || d.Type().IsRegular() {
		return it, "", err
	}
	if d.Type()&fs.ModeSymlink == 0 {
		return it, "it is not a regular file", nil
	}
	target, ok := resolveInside(root, path)
	if !ok {
		return it, "it links to nothing inside the package", nil
	}
	it.target, err = filepath.Rel(filepath.Dir(path), target)
	return it, "", err
}

// resolveInside follows the links in path, and reports whether they end under root.
func resolveInside(root, path string) (string, bool) {
	root, rootErr := realpath.Existing(root)
	path, err := realpath.Existing(path)
	return path, rootErr == nil && err == nil && realpath.Inside(root, path)
}

// copyItems works through [os.Root], so that a link swapped in after the
// survey still can't lead outside either folder.
func copyItems(ctx context.Context, from, to string, items []item) error {
	src, err := os.OpenRoot(from)
	if err != nil {
		return err
	}
	defer src.Close()
	dst, err := os.OpenRoot(to)
	if err != nil {
		return err
	}
	defer dst.Close()
	for _, it := range items {
		switch {
		case ctx.Err() != nil:
			err = ctx.Err()
		case it.info.IsDir():
			err = dst.Mkdir(it.path, 0o755)
		case it.target != "":
			err = dst.Symlink(it.target, it.path)
		default:
			err = copyFile(src, dst, it)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func copyFile(src, dst *os.Root, it item) error {
	in, err := src.Open(it.path)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := dst.OpenFile(it.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, it.info.Mode()&0o755|0o600)
	if err != nil {
		return err
	}
	_, err = io.CopyN(out, in, it.info.Size())
	return errors.Join(err, out.Close())
}
