package journal

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

const undoneSuffix = ".undone"

// Undone names the files of an undo, for the conversation's model.
type Undone struct {
	Restored []string `json:"restored"`
	Kept     []string `json:"kept,omitempty"`
	ToldIn   string   `json:"toldIn,omitempty"` // the id of the turn that told the model
}

// AddUndone stores an undo, for the model to be told of it.
func (s Store) AddUndone(conversationID string, undone Undone) error {
	return undone.write(filepath.Join(s.folder(conversationID), newName("files"+undoneSuffix)))
}

func (u Undone) write(path string) error {
	data, err := jsonx.Marshal(u)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

// Untold lists, oldest first, a conversation's undos that no turn has told the
// model of, or only a dropped one. toldIn records the turn that does.
func (s Store) Untold(conversationID string, dropped []string) (list []Undone, toldIn func(turnID string)) {
	var paths []string
	for _, name := range namesIn(s.folder(conversationID)) {
		if !strings.HasSuffix(name, undoneSuffix) {
			continue
		}
		path := filepath.Join(s.folder(conversationID), name)
		var undone Undone
		data, err := os.ReadFile(path)
		if err == nil {
			err = jsonx.Unmarshal(data, &undone)
		}
		if err == nil && (undone.ToldIn == "" || slices.Contains(dropped, undone.ToldIn)) {
			list, paths = append(list, undone), append(paths, path)
		}
	}
	return list, func(turnID string) {
		for i, undone := range list {
			undone.ToldIn = turnID
			_ = undone.write(paths[i]) // At worst the model is told twice.
		}
	}
}
