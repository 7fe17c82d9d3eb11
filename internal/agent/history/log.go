package history

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

const lockRetry = 10 * time.Millisecond

// Log is one conversation's file. It holds no descriptor outside Lock and Unlock, so it needs no
// closing. Lock also excludes other goroutines that share the Log.
type Log struct {
	id, path string
	busy     chan struct{} // full from Lock to Unlock; guards the fields below

	isNew  bool // the first Append has yet to make the file
	failed bool // see Failed
	held   *flock.Flock
	seen   position
}

// Path is where the conversation is, or will be, stored.
func (l *Log) Path() string { return l.path }

// Lock waits until no other turn runs in the conversation, in any process, and returns the turns
// that this Log has neither returned nor appended. After an error the lock is not held.
func (l *Log) Lock(ctx context.Context) (fresh []Turn, err error) {
	select {
	case l.busy <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if l.isNew {
		return nil, nil
	}
	if err = l.lockFile(ctx); err == nil {
		fresh, err = l.readNew()
	}
	if err != nil {
		l.Unlock()
	}
	return fresh, l.describe(err)
}

// Unlock ends what a successful Lock began.
func (l *Log) Unlock() {
	l.unlockFile()
	select {
	case <-l.busy:
	default:
	}
}

// Append stores a turn with one write, and returns when it is on disk. The caller holds the Lock.
// After an error the turn is not stored and Append may be called again.
func (l *Log) Append(turn Turn) error {
	if len(l.busy) == 0 {
		return errors.New("history: Append without Lock")
	}
	var data bytes.Buffer
	if l.seen.midLine {
		data.WriteByte('\n')
	}
	if l.seen.offset == 0 {
		if err := appendLine(&data, headerFor(turn)); err != nil {
			return l.describe(err)
		}
	}
	if err := appendLine(&data, turn); err != nil {
		return l.describe(err)
	}
	return l.describe(l.write(data.Bytes()))
}

func (l *Log) write(data []byte) error {
	file, err := l.openToWrite()
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err = file.WriteAt(data, l.seen.offset); err == nil {
		err = file.Sync()
	}
	if err != nil {
		return errors.Join(err, file.Truncate(l.seen.offset))
	}
	if l.seen.offset == 0 {
		syncFolder(filepath.Dir(l.path))
	}
	l.seen = position{offset: l.seen.offset + int64(len(data))}
	return nil
}

func (l *Log) openToWrite() (*os.File, error) {
	switch {
	case l.isNew:
		return l.create()
	case l.seen.offset == 0: // all that the file holds is a torn header
		return l.open(os.O_WRONLY | os.O_TRUNC)
	}
	return l.open(os.O_WRONLY)
}

// create takes the lock before it makes the file, so that no other process gets in between.
func (l *Log) create() (*os.File, error) {
	if l.path == "" {
		return nil, fmt.Errorf("an id is 1 to %d letters, digits, - and _", maxIDLength)
	}
	if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
		return nil, err
	}
	l.held = l.newLock()
	locked, err := l.held.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, fs.ErrExist
	}
	file, err := l.open(os.O_WRONLY | os.O_CREATE | os.O_EXCL)
	if err != nil {
		l.unlockFile()
		return nil, err
	}
	l.isNew = false
	return file, nil
}

// syncFolder makes a new file's name durable. Windows and some file systems can't sync a folder,
// and the turn is stored all the same.
func syncFolder(path string) {
	if runtime.GOOS == "windows" {
		return
	}
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
}

// readNew returns the turns past l.seen, and moves it to the end of the file.
func (l *Log) readNew() ([]Turn, error) {
	file, err := l.open(os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() == l.seen.offset {
		return nil, err
	}
	// A file that was cut short from outside has nothing new, but its end must be found again.
	from, cut := l.seen, info.Size() < l.seen.offset
	if cut {
		from = position{}
	}
	lines := scanner{in: bufio.NewReader(io.NewSectionReader(file, from.offset, info.Size()-from.offset)), position: from}
	if from.offset == 0 {
		if err := lines.checkHeader(); err != nil {
			return nil, err
		}
	}
	turns, err := lines.turns()
	if err != nil {
		return nil, err
	}
	l.seen = lines.position
	if cut {
		return nil, nil
	}
	return turns, nil
}

func (l *Log) open(flag int) (*os.File, error) { return os.OpenFile(l.path, flag, 0o600) }

// newLock names a file of its own, because a lock on Windows would keep readers out.
func (l *Log) newLock() *flock.Flock {
	return flock.New(l.path+".lock", flock.SetPermissions(0o600))
}

func (l *Log) lockFile(ctx context.Context) error {
	if _, err := os.Stat(l.path); err != nil {
		return err
	}
	lock := l.newLock()
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return err
	}
	l.held = lock
	return nil
}

// unlockFile also removes the lock's file if the conversation is gone. That is safe only then:
// whoever locks the old file or a new one finds nothing to write to.
func (l *Log) unlockFile() {
	if l.held == nil {
		return
	}
	_ = l.held.Unlock()
	if _, err := os.Stat(l.path); errors.Is(err, fs.ErrNotExist) {
		_ = os.Remove(l.held.Path())
	}
	l.held = nil
}

func (l *Log) describe(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%w: %.80q", ErrNotFound, l.id)
	}
	return fmt.Errorf("conversation %.80q: %w", l.id, err)
}
