package mcp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

const shortestSecret = 6

// masker holds the secrets of one entry, the longest first, since one may hold another.
type masker []string

func newMasker(secrets []string) (m masker) {
	for _, secret := range secrets {
		if len(secret) < shortestSecret {
			continue
		}
		m = append(m, secret)
		quoted := strconv.QuoteToASCII(secret) // An entry is shown with its words in quotes.
		if escaped := quoted[1 : len(quoted)-1]; escaped != secret {
			m = append(m, escaped)
		}
	}
	slices.SortFunc(m, func(a, b string) int { return len(b) - len(a) })
	return m
}

// masked returns text as one line, without the entry's secrets or anything like a credential.
func (m masker) masked(text string, limit int) string {
	text = redact.Head(text, maxLogLine)
	for _, secret := range m {
		text = strings.ReplaceAll(text, secret, "****")
	}
	return display.Line(redact.Text(text), limit)
}
