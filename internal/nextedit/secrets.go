package nextedit

import (
	"strings"
	"unicode"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

var (
	secretName = lazy.Regexp(`(?i)key|secret|token|pass(?:w|ph|\b|_)|pwd|auth|credential|login`)
	quoted     = lazy.Regexp("\"(?:[^\"\\\\]|\\\\.)+\"|'[^']+'|`[^`]+`")
	longRun    = lazy.Regexp(`[\w+/-]{16,}`)
)

// withoutSecrets masks what may be a credential in a line that the present text no
// longer has. A needless mask costs little there, so it goes further than [redact.Text].
func withoutSecrets(line string, present workspace.Text) string {
	if present.Contains(strings.TrimSpace(line)) {
		return line
	}
	if secretName().MatchString(line) {
		line = quoted().ReplaceAllStringFunc(line, func(literal string) string {
			if present.Contains(literal) {
				return literal
			}
			return literal[:1] + redact.Hidden + literal[:1]
		})
	}
	return longRun().ReplaceAllStringFunc(redact.Text(line), func(run string) string {
		if !strings.ContainsFunc(run, unicode.IsDigit) || present.Contains(run) {
			return run
		}
		return redact.Hidden
	})
}
