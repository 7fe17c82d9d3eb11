package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

const credentialsVersion = 1

// credentialFile is credentials.json, which holds the keys that were typed to
// connect a model. Its name is on the built-in list of excluded files.
type credentialFile struct {
	Version int          `json:"version"`
	Keys    []credential `json:"keys"`
}

// SavedKey names a key that is used only while its provider has that address.
type SavedKey struct {
	Provider string `json:"provider"`
	Address  string `json:"address"`
}

type credential struct {
	SavedKey
	Key string `json:"key"`
}

func (c credential) isFor(spec providers.Spec) bool {
	return c.Provider == spec.Name && c.Address == spec.Address()
}

// Credentials is the file of saved keys.
func (p Paths) Credentials() string { return within(p.DataDir, "credentials.json") }

func parseCredentials(r *reading) (f credentialFile, err error) {
	text := strings.TrimSpace(bom.Trim(r.text))
	switch {
	case r.failure != "":
		return f, errors.New(r.failure)
	case text == "":
		return f, nil
	case json.Unmarshal([]byte(text), &f) != nil: // The library's message may quote a key.
		return credentialFile{}, fmt.Errorf("%s is not a valid list of keys; repair or delete it", r.file)
	case f.Version > credentialsVersion:
		return credentialFile{}, fmt.Errorf("%s has format version %d; update reasonix-ls", r.file, f.Version)
	}
	return f, nil
}

// rememberCredentials has the saved keys masked before any is used.
func rememberCredentials(r *reading) (problem string) {
	f, err := parseCredentials(r)
	if err != nil {
		return err.Error()
	}
	for _, c := range f.Keys {
		redact.Remember(strings.TrimSpace(c.Key))
	}
	return ""
}

// saved returns spec's key in credentials.json, or "". The [Store] reports a fault of that file.
func (k *Keys) saved(spec providers.Spec) string {
	f, _ := parseCredentials(read(k.paths.Credentials(), nil))
	if i := slices.IndexFunc(f.Keys, func(c credential) bool { return c.isFor(spec) }); i >= 0 {
		return strings.TrimSpace(f.Keys[i].Key)
	}
	return ""
}

// Saved lists the keys in credentials.json, those of providers that are gone included.
func (k *Keys) Saved() (keys []SavedKey) {
	f, _ := parseCredentials(read(k.paths.Credentials(), nil))
	for _, c := range f.Keys {
		keys = append(keys, c.SavedKey)
	}
	return keys
}

// Save stores a provider's key for all windows, in place of one that [Keys.Set] holds.
func (k *Keys) Save(spec providers.Spec, key string) error {
	name := SavedKey{spec.Name, spec.Address()}
	err := k.replaceSaved(name, credential{name, key})
	if err == nil {
		k.Set(spec.Name, "", "")
	}
	return err
}

// Delete forgets a saved key, which no window uses from then on.
func (k *Keys) Delete(name SavedKey) error { return k.replaceSaved(name) }

func (k *Keys) replaceSaved(name SavedKey, with ...credential) error {
	// A file that is replaced keeps its mode, and a new one gets this one.
	if err := os.Chmod(k.paths.Credentials(), 0o600); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return updateDataFile(k.paths, "credentials", parseCredentials, func(f *credentialFile) {
		f.Version = credentialsVersion
		f.Keys = append(slices.DeleteFunc(f.Keys, func(c credential) bool { return c.SavedKey == name }), with...)
	})
}
