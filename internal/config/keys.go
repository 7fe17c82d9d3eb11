package config

import (
	"context"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// Keys finds the API keys of providers. Its methods are safe for concurrent use.
type Keys struct {
	paths        Paths
	commandLimit time.Duration
	ctx          context.Context // ends at Close
	cancel       context.CancelFunc
	running      sync.WaitGroup

	mu    sync.Mutex
	given map[string]givenKey // by provider
	runs  map[string]*keyRun  // by provider: running, or succeeded
}

type givenKey struct{ value, address string }

// NewKeys returns the keys of the user whose files are at paths.
func NewKeys(paths Paths) *Keys {
	k := &Keys{paths: paths, commandLimit: time.Minute, given: map[string]givenKey{}, runs: map[string]*keyRun{}}
	k.ctx, k.cancel = context.WithCancel(context.Background())
	return k
}

// Close ends the key commands that still run, and waits for them.
func (k *Keys) Close() {
	k.mu.Lock()
	k.cancel()
	k.mu.Unlock()
	k.running.Wait()
}

// Set holds a key in memory for one provider, ahead of every other source.
// An empty key clears it. With an address, it is used only while that is the provider's.
func (k *Keys) Set(provider, address, key string) {
	key = strings.TrimSpace(key)
	redact.Remember(key)
	k.mu.Lock()
	defer k.mu.Unlock()
	k.given[provider] = givenKey{key, address}
}

// For returns the function that finds spec's key: the one given to [Keys.Set],
// else a saved one, its variable in the environment, its command, or its variable
// in Reasonix's .env. The key is empty for a server that may need none.
func (k *Keys) For(spec providers.Spec) providers.KeyFunc {
	return func(ctx context.Context) (providers.Key, error) {
		key, err := k.find(ctx, spec)
		switch {
		case err != nil:
			return providers.Key{}, providers.WithCause(providers.CauseNoKey, fmt.Errorf("no API key for provider %q: %w", spec.Name, err))
		case key.Value == "" && needsKey(spec):
			return providers.Key{}, providers.WithCause(providers.CauseNoKey, k.missing(spec))
		}
		redact.Remember(key.Value)
		return key, nil
	}
}

func (k *Keys) find(ctx context.Context, spec providers.Spec) (providers.Key, error) {
	k.mu.Lock()
	given := k.given[spec.Name]
	k.mu.Unlock()
	typed := k.saved(spec)
	variable := providers.Key{Value: strings.TrimSpace(os.Getenv(spec.APIKeyEnv)), Source: "the environment variable " + spec.APIKeyEnv}
	switch {
	case given.value != "" && (given.address == "" || given.address == spec.Address()):
		return providers.Key{Value: given.value, Source: "your editor (setKey)"}, nil
	case typed != "":
		return providers.Key{Value: typed, Source: k.paths.Credentials()}, nil
	case variable.Value != "":
		return variable, nil
	case len(spec.APIKeyCommand) > 0:
		// Only the program is named: its arguments may hold a secret.
		source := "api_key_command (" + spec.APIKeyCommand[0] + ")"
		value, err := k.fromCommand(ctx, spec)
		if err != nil {
			return providers.Key{}, fmt.Errorf("%s: %w", source, err)
		}
		return providers.Key{Value: value, Source: source}, nil
	case spec.APIKeyEnv == "":
		return providers.Key{}, nil
	}
	file := k.paths.reasonixKeys()
	saved, err := savedKeys(read(file, nil))
	if value := saved[spec.APIKeyEnv]; value != "" {
		return providers.Key{Value: value, Source: spec.APIKeyEnv + " in " + file}, nil
	}
	if !needsKey(spec) {
		return variable, nil
	}
	return variable, err
}

// needsKey follows Reasonix: a server on a private network may do without, and
// so may one for which no key is named, unless it is a known vendor's.
func needsKey(spec providers.Spec) bool {
	host := spec.Host()
	address, _ := netip.ParseAddr(host)
	address = address.Unmap()
	if spec.Loopback() || address.IsPrivate() || address.IsLinkLocalUnicast() {
		return false
	}
	// With no address, the kind's own vendor is meant.
	vendors := []string{"", "api.deepseek.com", "api.openai.com", "api.anthropic.com", "openrouter.ai"}
	return spec.APIKeyEnv != "" || slices.Contains(vendors, host)
}

func (k *Keys) missing(spec providers.Spec) error {
	if spec.APIKeyEnv == "" {
		return fmt.Errorf("no API key for provider %q: connect a model, or set its api_key_env or api_key_command in %s", spec.Name, k.paths.File)
	}
	return fmt.Errorf("no API key for provider %q: connect a model, or set the environment variable %s where reasonix-ls is started", spec.Name, spec.APIKeyEnv)
}

// KeyVariables lists the variables that hold the providers' keys.
func (c *Config) KeyVariables() []string {
	// The built-in provider's key is a secret even when a table replaces it.
	names := []string{deepSeek().APIKeyEnv}
	for _, p := range c.Providers {
		if p.APIKeyEnv != "" && !slices.Contains(names, p.APIKeyEnv) {
			names = append(names, p.APIKeyEnv)
		}
	}
	return names
}

// rememberKeys has keys masked before any is used, since a sidecar or a tool
// may print one first. dotenv is Reasonix's .env.
func (c *Config) rememberKeys(dotenv *reading) {
	saved, _ := savedKeys(dotenv) // A fault is reported when a key is needed.
	for _, name := range c.KeyVariables() {
		redact.Remember(strings.TrimSpace(os.Getenv(name)))
		redact.Remember(saved[name])
	}
}
