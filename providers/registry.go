package providers

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Factory makes the provider for a spec. It is cheap and opens no connection.
type Factory func(Spec, KeyFunc) (Provider, error)

// Registry holds a factory for each value of [Spec.Kind].
type Registry map[string]Factory

// Open makes the provider that spec describes.
func (r Registry) Open(spec Spec, key KeyFunc) (Provider, error) {
	factory, ok := r[spec.Kind]
	if !ok {
		return nil, fmt.Errorf("provider %q has kind %q, which is not supported; set kind to one of: %s",
			spec.Name, spec.Kind, strings.Join(slices.Sorted(maps.Keys(r)), ", "))
	}
	return factory(spec, key)
}
