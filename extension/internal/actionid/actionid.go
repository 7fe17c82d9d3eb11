// Package actionid holds the rule for an action's id, which the host and the fake host share.
package actionid

import "strings"

// Rule is [Valid] in words.
const Rule = "an id holds only a-z, 0-9 and -"

// Valid reports whether an action may have this id.
func Valid(id string) bool {
	return id != "" && strings.Trim(id, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}
