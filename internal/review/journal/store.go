// Package journal keeps what each turn's tools did to files, so that it can be
// taken back. docs/history.md describes the files. Nothing in them may reach a
// model or a plugin.
//
// It is part of reasonix-ls and not for outside use.
package journal

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The bounds of the journal. Past the last two, the oldest turns go.
const (
	MaxFileBytes  = 16 << 20 // of one step's texts
	maxTurnBytes  = 64 << 20 // of one turn's texts
	maxStoreBytes = 256 << 20
	maxTurns      = 1000
)

const (
	turnSuffix = ".jsonl"
	lockSuffix = ".lock"
)

// Store is a folder of journals, which any number of processes may share.
type Store struct{ Dir string }

// Entry names one turn's journal.
type Entry struct {
	ConversationID, TurnID string

	path string
}

// folder is a conversation's, or "" for an id that is not a plain name.
func (s Store) folder(conversationID string) string {
	if !filepath.IsLocal(conversationID) || strings.ContainsAny(conversationID, `./\`) {
		return ""
	}
	return filepath.Join(s.Dir, conversationID)
}

// newName returns a file name that sorts by time.
func newName(rest string) string { return fmt.Sprintf("%020d-%s", time.Now().UnixNano(), rest) }

// List returns a conversation's journals, or with no id everyone's, the latest first.
func (s Store) List(conversationID string) (list []Entry) {
	ids := []string{conversationID}
	if conversationID == "" {
		ids = namesIn(s.Dir)
	}
	for _, id := range ids {
		for _, name := range namesIn(s.folder(id)) {
			if stem, ok := strings.CutSuffix(name, turnSuffix); ok {
				_, turnID, _ := strings.Cut(stem, "-")
				list = append(list, Entry{id, turnID, filepath.Join(s.folder(id), name)})
			}
		}
	}
	slices.SortFunc(list, func(a, b Entry) int { return cmp.Compare(filepath.Base(b.path), filepath.Base(a.path)) })
	return list
}

func namesIn(dir string) (names []string) {
	entries, _ := os.ReadDir(dir) // Most conversations have no folder.
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// KeepCorrection stores a text of the user's that could not be applied, for as
// long as its conversation, and returns the file's path.
func (s Store) KeepCorrection(conversationID, text string) (string, error) {
	dir := s.folder(conversationID)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	path := filepath.Join(dir, newName("correction.txt"))
	return path, os.WriteFile(path, []byte(text), 0o600)
}

// Delete removes all that is kept of a conversation.
func (s Store) Delete(conversationID string) error {
	if err := os.RemoveAll(s.folder(conversationID)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("deleting the conversation's journal: %w", err)
	}
	return nil
}

// prune removes the oldest turns that are past the bounds, to make room for one more.
func (s Store) prune() {
	size := int64(0)
	for i, entry := range s.List("") {
		if info, err := os.Stat(entry.path); err == nil {
			size += info.Size()
		}
		if i < maxTurns-1 && size <= maxStoreBytes {
			continue
		}
		if turn, err := entry.lock(); err == nil { // One that is in use stays.
			_ = os.Remove(entry.path)
			turn.Close()
			_ = os.Remove(entry.path + lockSuffix)
			_ = os.Remove(filepath.Dir(entry.path)) // if that was its last
		}
	}
}
