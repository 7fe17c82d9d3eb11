package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

const consentsVersion = 1

// Consent is the user's answer to a question of whether something may run.
type Consent struct {
	Subject string `json:"subject"`
	Root    string `json:"root,omitempty"`  // the workspace folder in which it holds, with links resolved; empty is all
	Terms   string `json:"terms,omitempty"` // a digest of what the user was shown
	Allowed bool   `json:"allowed"`
}

// consentsFile is consents.json in the data folder, which all windows share.
type consentsFile struct {
	Version  int       `json:"version"`
	Consents []Consent `json:"consents"`
}

func parseConsents(r *reading) (consentsFile, error) {
	f := consentsFile{Version: consentsVersion}
	switch {
	case r.missing:
	case r.failure != "":
		return consentsFile{}, errors.New(r.failure)
	case json.Unmarshal([]byte(r.text), &f) != nil:
		return consentsFile{}, fmt.Errorf("%s is damaged; mend it, or delete it to be asked again", r.file)
	case f.Version > consentsVersion:
		return consentsFile{}, fmt.Errorf("%s was written by a later reasonix-ls; update this one, or delete the file", r.file)
	}
	return f, nil
}

// Consents lists the answers of every folder, oldest first.
func (p Paths) Consents() ([]Consent, error) {
	f, err := parseConsents(read(within(p.DataDir, "consents.json"), nil))
	return f.Consents, err
}

// RememberConsent stores an answer, in place of any about that subject in that folder.
func (p Paths) RememberConsent(answer Consent) error {
	return updateDataFile(p, "consents", parseConsents, func(f *consentsFile) {
		f.Consents = append(slices.DeleteFunc(f.Consents, func(c Consent) bool { return c.Subject == answer.Subject && c.Root == answer.Root }), answer)
	})
}

// ForgetConsents removes answers.
func (p Paths) ForgetConsents(answers ...Consent) error {
	return updateDataFile(p, "consents", parseConsents, func(f *consentsFile) {
		f.Consents = slices.DeleteFunc(f.Consents, func(c Consent) bool { return slices.Contains(answers, c) })
	})
}
