package inference

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

const (
	ledgerSuffix = ".v1.jsonl"
	daysKept     = 31
)

// ledger is the usage of all the user's windows, in one file for each local day;
// docs/storage.md gives the format. Each call is one appending write, which needs
// no lock between processes.
type ledger struct {
	dir string

	mu      sync.Mutex
	day     string
	file    *os.File
	info    fs.FileInfo // of file
	offset  int64       // how much of file is in sum
	sum     Totals
	unsaved Totals // this day's calls that could not be written
}

// add records one call. If it can't be written, it counts in this process only.
func (l *ledger) add(now time.Time, used Totals) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.write(now, used) != nil {
		l.unsaved = l.unsaved.Plus(used)
	}
}

func (l *ledger) write(now time.Time, used Totals) error {
	if _, err := l.open(now, true); err != nil {
		return err
	}
	record, err := jsonx.Marshal(used)
	if err != nil {
		return err
	}
	// The first newline ends any line that a crash left unfinished.
	record = append(append([]byte{'\n'}, record...), '\n')
	if _, err := l.file.Write(record); err != nil {
		return err
	}
	// With nothing unread before it, the record need not be read back.
	if end, err := l.file.Seek(0, io.SeekCurrent); err == nil && end == l.offset+int64(len(record)) {
		l.offset, l.sum = end, l.sum.Plus(used)
	}
	return nil
}

// total returns the usage on the day of now. With create, it also makes sure
// that the day's file can be opened for writing.
func (l *ledger) total(now time.Time, create bool) (Totals, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	size, err := l.open(now, create)
	if !create && errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if size > l.offset {
		err = l.readTo(size)
	}
	return l.sum.Plus(l.unsaved), err
}

// readTo adds up the whole lines that are new, and skips the damaged ones.
func (l *ledger) readTo(size int64) error {
	data := make([]byte, size-l.offset)
	if _, err := l.file.ReadAt(data, l.offset); err != nil {
		return err
	}
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	l.offset += int64(len(data))
	for line := range bytes.Lines(data) {
		var used Totals
		if len(line) > 1 && jsonx.Unmarshal(line, &used) == nil {
			l.sum = l.sum.Plus(used)
		}
	}
	return nil
}

// open makes l.file the file of now's day, and returns its size. It starts over
// when that file was deleted, replaced or shortened.
func (l *ledger) open(now time.Time, create bool) (int64, error) {
	if day := now.Format(time.DateOnly); day != l.day {
		l.day, l.unsaved = day, Totals{}
	}
	path := filepath.Join(l.dir, l.day+ledgerSuffix)
	if l.file != nil {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, l.info) && info.Size() >= l.offset {
			return info.Size(), nil
		}
		_ = l.file.Close() // every write has already been checked
	}
	l.file, l.offset, l.sum = nil, 0, Totals{}
	flags := os.O_RDWR | os.O_APPEND
	if create {
		if err := os.MkdirAll(l.dir, 0o700); err != nil {
			return 0, err
		}
		flags |= os.O_CREATE
	}
	file, err := os.OpenFile(path, flags, 0o600)
	if err != nil {
		return 0, err
	}
	if l.info, err = file.Stat(); err != nil {
		return 0, errors.Join(err, file.Close())
	}
	l.file = file
	l.prune(now)
	return l.info.Size(), nil
}

// prune deletes the files of old days. One that stays is tried again next time.
func (l *ledger) prune(now time.Time) {
	entries, _ := os.ReadDir(l.dir)
	for _, entry := range entries {
		name, ours := strings.CutSuffix(entry.Name(), ledgerSuffix)
		day, err := time.ParseInLocation(time.DateOnly, name, now.Location())
		if ours && err == nil && day.AddDate(0, 0, daysKept).Before(now) {
			_ = os.Remove(filepath.Join(l.dir, entry.Name()))
		}
	}
}
