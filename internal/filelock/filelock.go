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

// Acquire waits for the lock whose file is name in dir, and makes both if need
// be. It gives up after limit, or when ctx ends.
func Acquire(ctx context.Context, dir, name string, limit time.Duration) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	lock := flock.New(filepath.Join(dir, name))
	if _, err := lock.TryLockContext(ctx, retry); err != nil {
		return nil, fmt.Errorf("can't lock %s; another window or command may be using it: %w", lock.Path(), err)
	}
	return func() { _ = lock.Close() }, nil
}
