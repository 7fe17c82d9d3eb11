package tool

import "github.com/reasonix-ls/reasonix-ls/internal/config"

// Policy returns what the user's permissions say of an effect: [config.Allow],
// [config.Ask] or [config.Deny].
func Policy(permissions config.Permissions, effect Effect) string {
	switch effect {
	case Reads:
		return config.Allow
	case Writes:
		return permissions.Write
	case Runs:
		return permissions.Bash
	case External:
		return config.Ask
	}
	for _, level := range []string{config.Deny, config.Ask} { // The stricter of the two holds.
		if permissions.Write == level || permissions.Bash == level {
			return level
		}
	}
	return config.Allow
}
