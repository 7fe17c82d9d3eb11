package config

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/providers"
)

// Keys finds the API keys of providers.
type Keys struct {
	paths Paths
}

// NewKeys returns the keys of the user whose files are at paths.
func NewKeys(paths Paths) *Keys { return &Keys{paths: paths} }

// For returns the function that finds spec's key. It reads only the variable
// that spec names. A back end on loopback may have no key.
func (k *Keys) For(spec providers.Spec) providers.KeyFunc {
	return func(context.Context) (providers.Key, error) {
		source := "the environment variable " + spec.APIKeyEnv
		value := strings.TrimSpace(os.Getenv(spec.APIKeyEnv))
		switch {
		case value != "":
			return providers.Key{Value: value, Source: source}, nil
		case len(spec.APIKeyCommand) > 0 && spec.APIKeyEnv == "":
			return providers.Key{}, fmt.Errorf(
				"no API key for provider %q: this version does not run api_key_command; set api_key_env in %s",
				spec.Name, k.paths.File)
		case spec.Loopback() && spec.APIKeyEnv == "":
			return providers.Key{}, nil
		case spec.Loopback():
			return providers.Key{Source: source}, nil
		case spec.APIKeyEnv == "":
			return providers.Key{}, fmt.Errorf(
				"no API key for provider %q: in %s, set its api_key_env to the name of the environment variable that holds the key",
				spec.Name, k.paths.File)
		}
		return providers.Key{}, fmt.Errorf(
			"no API key for provider %q: set %s and restart the editor, or choose another default_model in %s",
			spec.Name, source, k.paths.File)
	}
}
