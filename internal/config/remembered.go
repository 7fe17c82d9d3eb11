package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

const rememberedVersion = 1

// RememberedRule is a rule that the user chose with Always allow.
type RememberedRule struct {
	Root string `json:"root"` // the workspace folder in which it holds, with links resolved
	Rule string `json:"rule"`
}

// rememberedFile is permissions.json in the data folder, which all windows share.
type rememberedFile struct {
	Version int              `json:"version"`
	Allow   []RememberedRule `json:"allow"`
}

func parseRemembered(r *reading) (rememberedFile, error) {
	f := rememberedFile{Version: rememberedVersion}
	switch {
	case r.missing:
	case r.failure != "":
		return rememberedFile{}, errors.New(r.failure)
	case json.Unmarshal([]byte(r.text), &f) != nil:
		return rememberedFile{}, fmt.Errorf("%s is damaged; mend it, or delete it to forget every Always allow", r.file)
	case f.Version > rememberedVersion:
		return rememberedFile{}, fmt.Errorf("%s was written by a later reasonix-ls; update this one, or delete the file", r.file)
	}
	return f, nil
}

// Remembered lists the rules of every folder, oldest first.
func (p Paths) Remembered() ([]RememberedRule, error) {
	f, err := parseRemembered(read(within(p.DataDir, "permissions.json"), nil))
	return f.Allow, err
}

// Remember stores a rule.
func (p Paths) Remember(rule RememberedRule) error {
	return updateDataFile(p, "permissions", parseRemembered, func(f *rememberedFile) {
		if !slices.Contains(f.Allow, rule) {
			f.Allow = append(f.Allow, rule)
		}
	})
}

// Forget removes rules.
func (p Paths) Forget(rules ...RememberedRule) error {
	return updateDataFile(p, "permissions", parseRemembered, func(f *rememberedFile) {
		f.Allow = slices.DeleteFunc(f.Allow, func(r RememberedRule) bool { return slices.Contains(rules, r) })
	})
}
