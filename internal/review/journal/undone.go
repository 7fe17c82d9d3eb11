package journal

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

const undoneSuffix = ".undone"

// Undone names the files of an undo that the conversation's model has yet to hear of.
type Undone struct {
	Restored []string `json:"restored"`
	Kept     []string `json:"kept,omitempty"`
}

// AddUndone stores an undo until the model is told of it.
func (s Store) AddUndone(conversationID string, undone Undone) error {
	data, err := jsonx.Marshal(undone)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(s.folder(conversationID), newName("files"+undoneSuffix)), data, 0o600)
}

// Undone lists a conversation's undos, the oldest first. told forgets them.
func (s Store) Undone(conversationID string) (list []Undone, told func()) {
	var paths []string
	for _, name := range namesIn(s.folder(conversationID)) {
		if !strings.HasSuffix(name, undoneSuffix) {
			continue
		}
		path := filepath.Join(s.folder(conversationID), name)
		var undone Undone
		if data, err := os.ReadFile(path); err == nil && jsonx.Unmarshal(data, &undone) == nil {
			list, paths = append(list, undone), append(paths, path)
		}
	}
	return list, func() {
		for _, path := range paths {
			_ = os.Remove(path) // At worst the model is told twice.
		}
	}
}
