package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/joho/godotenv"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// reasonixSetup is what we take from the config.toml of the user's Reasonix.
// A project's reasonix.toml is never read: it could send a key anywhere.
type reasonixSetup struct {
	DefaultModel string           `toml:"default_model"`
	Providers    []providers.Spec `toml:"providers"`
	Plugins      any              `toml:"plugins"` // MCP servers
}

// ReasonixFile returns the config.toml that Reasonix would read, or "" if there is none.
func (p Paths) ReasonixFile() string {
	dirs := []string{p.ReasonixHome}
	if p.reasonixLegacy {
		system, _ := os.UserConfigDir()
		dirs = append(dirs, filepath.Join(system, "reasonix"))
		if runtime.GOOS != "windows" {
			user, _ := os.UserHomeDir()
			dirs = append(dirs, filepath.Join(os.Getenv("XDG_CONFIG_HOME"), "reasonix"), filepath.Join(user, ".config", "reasonix"))
		}
	}
	for _, dir := range dirs {
		if file := within(dir, "config.toml"); file != "" {
			if _, err := os.Stat(file); err == nil {
				return file
			}
		}
	}
	return ""
}

func (p Paths) reasonixKeys() string { return within(p.ReasonixHome, ".env") }

// parseReasonix keeps the providers that we can use. The warning names those
// that are of a kind we have, but can't be used.
func parseReasonix(r *reading) (setup reasonixSetup, warning string, err error) {
	if r.failure != "" {
		return setup, "", errors.New(r.failure)
	}
	var all reasonixSetup
	text := bom.Trim(r.text)
	if _, err := toml.Decode(text, &all); err != nil {
		return setup, "", syntaxError(r.file, err)
	}
	setup.DefaultModel, setup.Plugins = all.DefaultModel, all.Plugins
	var wrong findings
	for i, p := range all.Providers {
		p = adapt(p)
		// Reasonix may have a default address for the kind "responses". We have none.
		if !slices.Contains(kinds, p.Kind) || p.Kind == "responses" && p.BaseURL+p.RequestURL == "" {
			continue
		}
		before := len(wrong)
		wrong.provider(element("providers", i), p)
		if len(wrong) == before {
			setup.Providers = append(setup.Providers, p)
		}
	}
	return setup, describe(r.file, text, wrong), nil
}

// adapt fills in one of Reasonix's providers, and drops the values that only
// Reasonix knows and the keys that only we do.
func adapt(p providers.Spec) providers.Spec {
	p.APIKeyCommand, p.CAFile = nil, ""
	if builtIn := deepSeek(); p.Kind != "anthropic" {
		if model := reasonixModel(p.Name); model != "" && p.Host() == "" {
			builtIn.Models = []string{model}
			inherit(&p, builtIn)
		} else if p.Host() == builtIn.Host() {
			p.FIM = builtIn.FIM
		}
	}
	if !slices.Contains(thinkingModes, p.Thinking) {
		p.Thinking = ""
	}
	if !slices.Contains(reasoningProtocols, p.ReasoningProtocol) {
		p.ReasoningProtocol = ""
	}
	if len(p.Models) > 0 && !slices.Contains(p.Models, p.Default) {
		p.Default = ""
	}
	fillInProvider(&p)
	return p
}

// reasonixModel returns our built-in model for a ref to one of Reasonix's, or "".
func reasonixModel(ref string) string {
	switch ref {
	case "deepseek-flash", "deepseek-v4-flash", "deepseek-flash/deepseek-v4-flash", "deepseek-flash/deepseek-flash":
		return "deepseek-flash"
	case "deepseek-pro", "deepseek-pro/deepseek-v4-pro":
		return "deepseek-v4-pro"
	}
	return ""
}

// savedKeys parses Reasonix's .env.
func savedKeys(r *reading) (map[string]string, error) {
	if r.failure != "" {
		return nil, errors.New(r.failure)
	}
	saved, err := godotenv.Unmarshal(bom.Trim(r.text))
	if err != nil {
		// The library's message quotes the file, keys included.
		return nil, fmt.Errorf("%s has a line that is not NAME=value, or a quote that is not closed", r.file)
	}
	for name, value := range saved {
		saved[name] = strings.TrimSpace(value)
	}
	return saved, nil
}
