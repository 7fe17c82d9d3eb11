package plugin

import (
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A guard that was meant to be required fails closed, so the mark is read
// loosely: a mistake in it must not make the plugin optional.

// marksRequired reports whether the token that was just read is such a mark. It
// may be misspelt, have a value such as "true" or 1, or stand beside runtime.
func marksRequired(dec *jsontext.Decoder, token jsontext.Token) bool {
	kind, count := dec.StackIndex(dec.StackDepth())
	if dec.StackDepth() > 2 || kind != '{' || count == 0 || count%2 == 1 {
		return false
	}
	keys := slices.Collect(dec.StackPointer().Tokens())
	return (len(keys) == 1 || meansRuntime(keys[0])) && strings.HasPrefix(strings.ToLower(keys[len(keys)-1]), "req") &&
		slices.Contains([]string{"true", "yes", "1"}, strings.ToLower(token.String()))
}

func meansRuntime(key string) bool { return strings.HasPrefix(strings.ToLower(key), "run") }

// mentionsRequired looks for the mark in a manifest that is not valid JSON.
func mentionsRequired(data []byte) bool {
	return regexp.MustCompile(`(?i)\brequired\W{1,8}true\b`).Match(data)
}

// checkRequired refuses a required plugin whose runtime was not understood.
func (p *Plugin) checkRequired(top object) {
	p.RuntimeIgnored = p.Runtime == nil && slices.ContainsFunc(top.names(), meansRuntime)
	switch {
	case !p.Required || p.Runtime != nil:
	case p.RuntimeIgnored:
		top.get("runtime").fail("is missing, though the plugin is marked as required")
	default:
		p.Required = false // There is no sidecar to wait for.
	}
}
