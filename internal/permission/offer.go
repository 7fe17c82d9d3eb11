package permission

import (
	"path"
	"slices"
	"strings"
)

// Offers returns the rules that Always allow offers for a call, the narrowest
// first. A command gets itself and, where its second word is a plain subcommand,
// that prefix. Any other call gets its tool, unless it is about files.
func Offers(c Call) []string {
	if c.Command == nil && len(c.Files) == 0 {
		return []string{c.Tool}
	}
	if c.Command == nil {
		return nil
	}
	offers := []string{c.Tool + "=" + c.Command.text}
	if parts := c.Command.parts; len(parts) > 0 && len(parts[0]) > 1 {
		program, subcommand := parts[0][0], parts[0][1]
		prefix := "Bash(" + program + " " + subcommand + ":*)"
		if isSubcommand(subcommand) && !slices.Contains(runners, path.Base(program)) && ParseAll(prefix).Allow(c) {
			offers = append(offers, prefix)
		}
	}
	return offers
}

func isSubcommand(word string) bool {
	return word != "" && 'a' <= word[0] && word[0] <= 'z' && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}
