package config

import (
	"encoding/json"
	"errors"
	"reflect"
)

// Review is the ConfigChange point. source is "file" or "editor", and settings
// holds the new default_model, completion, edit and privacy, keyed as in the file.
// If ok is false those keep their old values. Otherwise the members of adopted,
// which may be empty, replace the new ones. A nil Review accepts everything.
//
// A Review may call [Store.Current] and [Store.Problem], but no other method.
type Review func(source string, settings json.RawMessage) (adopted json.RawMessage, ok bool)

// settings is the part of a Config that a Review sees.
type settings struct {
	DefaultModel string     `json:"default_model"`
	Completion   Completion `json:"completion"`
	Edit         Edit       `json:"edit"`
	Privacy      Privacy    `json:"privacy"`
}

// settings returns a deep copy whose list is never nil.
func (c *Config) settings() settings {
	return settings{c.DefaultModel, c.Completion, c.Edit, Privacy{append([]string{}, c.Privacy.Exclude...)}}
}

func (c *Config) with(s settings) *Config {
	next := *c
	next.DefaultModel, next.Completion, next.Edit, next.Privacy = s.DefaultModel, s.Completion, s.Edit, s.Privacy
	return &next
}

func (s settings) equal(other settings) bool { return reflect.DeepEqual(s, other) }

// decide returns the settings to adopt in place of old. A replacement that isn't
// valid is an error, and leaves the proposed ones.
func (r Review) decide(source string, proposed *Config, old settings) (settings, error) {
	if r == nil {
		return proposed.settings(), nil
	}
	payload, err := json.Marshal(proposed.settings())
	if err != nil {
		return proposed.settings(), err
	}
	replacement, ok := r(source, payload)
	if !ok {
		return old, nil
	}
	adopted := proposed.settings()
	if len(replacement) == 0 {
		return adopted, nil
	}
	if err := json.Unmarshal(replacement, &adopted); err != nil {
		return proposed.settings(), err
	}
	if adopted.DefaultModel == "" {
		adopted.DefaultModel = proposed.DefaultModel
	}
	replaced := proposed.with(adopted)
	if wrong := replaced.validate(); len(wrong) > 0 {
		return proposed.settings(), errors.New(wrong[0].String())
	}
	return replaced.settings(), nil
}
