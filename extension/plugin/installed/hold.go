package installed

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
)

// useLock is the file in a copy that each process which uses the copy has a shared lock on.
const useLock = ".reasonix-ls.lock"

// Hold keeps the copies of the enabled plugins on disk, through an update or a removal
// by any process, until release. The last to release a copy that is off the list deletes it.
func (s Store) Hold(plugins []*plugin.Plugin) (release func()) {
	held := map[string]*flock.Flock{} // by the root as the list has it
	for _, p := range plugins {
		if p.Disabled || p.InPlace || filepath.Dir(p.Root) != filepath.Join(s.DataDir, copiesDir) {
			continue
		}
		lock := flock.New(filepath.Join(p.Root, useLock))
		if locked, _ := lock.TryRLock(); locked { // A copy that can't be held is used all the same.
			held[filepath.Join(copiesDir, filepath.Base(p.Root))] = lock
		}
	}
	return func() {
		for root, lock := range held {
			_ = lock.Close()
			if s.dropped(root) {
				_ = s.discard(record{Root: root})
			}
		}
	}
}

// dropped reports whether the list no longer has a copy. A list that is missing
// may only have been moved aside, so it drops nothing.
func (s Store) dropped(root string) bool {
	if _, err := os.Stat(s.listFile()); err != nil {
		return false
	}
	l, err := readList(s.listFile())
	return err == nil && !slices.ContainsFunc(l.Plugins, func(r record) bool { return filepath.Clean(r.Root) == root })
}

// discard deletes only a folder that an install could have made, whatever the list
// says. It leaves one that is held to its holders.
func (s Store) discard(r record) error {
	root := filepath.Clean(r.Root)
	if filepath.Dir(root) != copiesDir {
		return nil
	}
	root = filepath.Join(s.DataDir, root)
	lock := flock.New(filepath.Join(root, useLock))
	if free, err := lock.TryLock(); err == nil && !free {
		return nil
	}
	_ = lock.Close() // Windows deletes no open file.
	return os.RemoveAll(root)
}
