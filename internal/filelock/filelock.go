// Package filelock keeps two processes from changing a stored file at once.
//
// It is part of reasonix-ls and not for outside use.
package filelock

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const retry = 10 * time.Millisecond

// Acquire waits for the lock whose file is at path, and makes that file and its
// folder if need be. It gives up after limit, or when ctx ends.
func Acquire(ctx context.Context, path string, limit time.Duration) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, retry); err != nil {
		return nil, fmt.Errorf("can't lock %s; another window or command may be using it: %w", path, err)
	}
	return func() { _ = lock.Close() }, nil
}
