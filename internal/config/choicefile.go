package config

import (
	"encoding/json"
	"errors"
	"fmt"
)

const choicesVersion = 1

// choiceFile is choices.json in the data folder, which all windows share.
type choiceFile struct {
	Version int `json:"version"`
	// Configs has an entry for each config.toml, as each has its own models.
	Configs map[string]choices `json:"configs,omitempty"`
	Once    []string           `json:"once,omitempty"`
}

type choices struct {
	Model   choice `json:"model,omitzero"`
	Trigger choice `json:"trigger,omitzero"`
}

// A choice overrides a key of config.toml for as long as that key's value is Over.
type choice struct {
	Value string `json:"value"`
	Over  string `json:"over"` // empty when the file doesn't set the key
}

func (p Paths) choices() string { return within(p.DataDir, "choices.json") }

func parseChoices(r *reading) (choiceFile, error) {
	f := choiceFile{Version: choicesVersion}
	switch {
	case r.missing:
	case r.failure != "":
		return choiceFile{}, errors.New(r.failure)
	case json.Unmarshal([]byte(r.text), &f) != nil:
		return choiceFile{}, fmt.Errorf("%s is damaged; delete it, and choose the model and the completion trigger again", r.file)
	case f.Version > choicesVersion:
		return choiceFile{}, fmt.Errorf("%s was written by a later reasonix-ls; update this one, or delete the file", r.file)
	}
	if f.Configs == nil {
		f.Configs = map[string]choices{}
	}
	return f, nil
}

func updateChoices(paths Paths, change func(*choiceFile)) error {
	return updateDataFile(paths, "choices", parseChoices, change)
}
