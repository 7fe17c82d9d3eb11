package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/filestamp"
)

const (
	maxFileSize = 256 << 10

	// clockGrain is the coarsest step of a file system's timestamps (FAT's).
	clockGrain = 2 * time.Second
)

// A reading is what the file held at one time.
type reading struct {
	file    string
	stamp   filestamp.Stamp
	text    string
	missing bool
	failure string // why the file couldn't be read

	// settled means that any later write will change stamp. A write soon after the
	// last one can keep both the size and the timestamp.
	settled bool
}

// read returns last itself, after one stat, if the file can't have changed since.
func read(file string, last *reading) *reading {
	r := readChanged(file, last)
	if r != last {
		r.file = file
	}
	return r
}

func readChanged(file string, last *reading) *reading {
	info, err := os.Stat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		if last != nil && last.missing {
			return last
		}
		return &reading{missing: true}
	case err != nil:
		return &reading{failure: err.Error()}
	case last != nil && last.settled && last.stamp.Same(filestamp.From(info)):
		return last
	case !info.Mode().IsRegular():
		return &reading{failure: file + " is not a regular file"}
	case info.Size() > maxFileSize:
		return &reading{failure: fmt.Sprintf("%s is larger than the limit of %d KiB", file, maxFileSize>>10)}
	}
	settled := time.Since(info.ModTime()).Abs() > clockGrain
	data, err := os.ReadFile(file)
	if err != nil {
		return &reading{failure: err.Error()}
	}
	return &reading{stamp: filestamp.From(info), text: string(data), settled: settled}
}

func (r *reading) sameContent(other *reading) bool {
	return r.text == other.text && r.missing == other.missing && r.failure == other.failure
}

func (r *reading) load(paths Paths, reasonix reasonixSetup) (c *Config, warning string, err error) {
	switch {
	case r.failure != "":
		return nil, "", errors.New(r.failure)
	case r.missing && paths.Named:
		return nil, "", fmt.Errorf("%s, given by --config, does not exist", paths.File)
	}
	return parse(paths.File, r.text, reasonix)
}
