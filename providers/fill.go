package providers

import (
	"fmt"
	"slices"
	"strings"
)

// fillNames lists the values of fim other than a template of the user's own.
func fillNames() []string {
	return []string{"chat", "completions", "deepseek", "mistral", "ollama", "llamacpp",
		"qwen", "starcoder", "codellama", "deepseek-coder", "codestral"}
}

// CheckFIM says what is wrong with the spec's fim, if anything.
func (s Spec) CheckFIM() error {
	if s.FIM == "" || slices.Contains(fillNames(), s.FIM) ||
		strings.Count(s.FIM, "{prefix}") == 1 && strings.Count(s.FIM, "{suffix}") == 1 {
		return nil
	}
	return fmt.Errorf("%q is not one of %s, or a template with {prefix} and {suffix} once each", s.FIM, strings.Join(fillNames(), ", "))
}

// FillFormat returns the value of fim that is in force, or "" if completions
// are asked for with a chat prompt.
func (s Spec) FillFormat() string {
	switch {
	case s.Kind != "" && s.Kind != "openai", s.FIM == "chat":
		return ""
	case s.FIM == "" && s.Host() == "api.deepseek.com":
		return "deepseek"
	}
	return s.FIM
}

// Fills reports whether completions use real fill-in-the-middle.
func (s Spec) Fills() bool { return s.FillFormat() != "" }
