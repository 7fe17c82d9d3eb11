// Package history stores conversations, each in one append-only file that docs/history.md
// describes. It is not for outside use.
package history

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	suffix      = ".jsonl"
	idAlphabet  = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	maxIDLength = 64
)

// ErrNotFound means that no stored conversation has the id.
var ErrNotFound = errors.New("no such conversation")

// Store is a folder of conversations, which any number of processes may share.
type Store struct{ Dir string }

// Summary is a conversation's entry in a list.
type Summary struct {
	ID, Title, Root string
	Updated         time.Time
}

// NewID returns an id that no conversation has.
func NewID() string {
	return time.Now().UTC().Format("20060102-") + strings.ToLower(rand.Text()[:12])
}

// List returns the conversations, the last written first. It reads only their headers, or
// up to the first turn where a header is damaged, and leaves out files that are not conversations.
func (s Store) List() ([]Summary, error) {
	entries, err := os.ReadDir(s.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("listing conversations: %w", err)
	}
	var list []Summary
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), suffix); ok {
			if summary, ok := s.log(id).summary(); ok {
				list = append(list, summary)
			}
		}
	}
	slices.SortFunc(list, func(a, b Summary) int {
		return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(a.ID, b.ID))
	})
	return list, nil
}

func (l *Log) summary() (Summary, bool) {
	file, err := l.open(os.O_RDONLY)
	if err != nil {
		return Summary{}, false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Summary{}, false
	}
	lines := scanner{in: bufio.NewReader(file)}
	h, err := lines.header()
	return Summary{ID: l.id, Title: h.Title, Root: h.Root, Updated: info.ModTime()}, err == nil && h.Version > 0
}

// Read returns a conversation's stored turns, without waiting for one that is running.
func (s Store) Read(id string) ([]Turn, error) {
	log := s.log(id)
	turns, err := log.readNew()
	return turns, log.describe(err)
}

// Delete removes a conversation once no turn is running in it.
func (s Store) Delete(ctx context.Context, id string) error {
	log := s.log(id)
	if err := log.lockFile(ctx); err != nil {
		return log.describe(err)
	}
	defer log.unlockFile()
	log.SetFailed(false)
	return log.describe(os.Remove(log.path))
}

// Create returns the Log of a new conversation. Nothing is on disk until its first Append.
func (s Store) Create(id string) *Log {
	log := s.log(id)
	log.isNew = true
	return log
}

// Open returns the Log of a stored conversation whose format this release knows.
func (s Store) Open(id string) (*Log, error) {
	log := s.log(id)
	file, err := log.open(os.O_RDONLY)
	if err != nil {
		return nil, log.describe(err)
	}
	defer file.Close()
	lines := scanner{in: bufio.NewReader(file)}
	if err := lines.checkHeader(); err != nil {
		return nil, log.describe(err)
	}
	return log, nil
}

// log gives an id that isn't a plain name the empty path, at which no file is ever found.
func (s Store) log(id string) *Log {
	log := &Log{id: id, busy: make(chan struct{}, 1)}
	if len(id) <= maxIDLength && strings.Trim(id, idAlphabet) == "" && filepath.IsLocal(id) {
		log.path = filepath.Join(s.Dir, id+suffix)
	}
	return log
}
