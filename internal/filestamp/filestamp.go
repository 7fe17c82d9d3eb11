// Package filestamp tells whether a file has changed, without reading it.
//
// It is part of reasonix-ls and not for outside use.
package filestamp

import (
	"io/fs"
	"os"
)

// Stamp is a file's state at one time. The zero value is one that was never taken.
type Stamp struct {
	taken bool
	info  fs.FileInfo // nil if there was no file
}

// Of returns the stamp of the file at path, which need not exist.
func Of(path string) Stamp {
	info, _ := os.Stat(path)
	return From(info)
}

// From returns the stamp of a file that was just looked at.
func From(info fs.FileInfo) Stamp { return Stamp{true, info} }

// Taken reports whether s is not the zero value.
func (s Stamp) Taken() bool { return s.taken }

// Mode returns the file's mode, or 0 if there was no file.
func (s Stamp) Mode() fs.FileMode {
	if s.info == nil {
		return 0
	}
	return s.info.Mode()
}

// Same reports whether the file was neither written nor replaced between two stamps. A write
// that keeps the size can go unseen if it follows another within one tick of the disk's clock.
func (s Stamp) Same(other Stamp) bool {
	if s.info == nil || other.info == nil {
		return s.info == nil && other.info == nil && s.taken == other.taken
	}
	return s.info.Size() == other.info.Size() && s.info.ModTime().Equal(other.info.ModTime()) && os.SameFile(s.info, other.info)
}
