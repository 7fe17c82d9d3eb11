package nextedit

import (
	"slices"
	"strings"
	"unicode"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const secretWord = `(?i:key|secret|token|pass(?:w|ph|\b|_)|pwd|auth|credential|login)`

var (
	secretName = lazy.Regexp(secretWord)
	// setting matches a value with no quotes, as a shell or YAML has it: NAME=value, --name value or name: value.
	setting = lazy.Regexp(`(` + secretWord + `\w*=|--[\w-]*` + secretWord + `[\w-]* +|^[\s-]*[\w.-]*` + secretWord + `\w*: +)([^\s"'(){}\[\],;=$]+)(?:\s|$)`)
	quoted  = lazy.Regexp("\"(?:[^\"\\\\]|\\\\.)+\"|'[^']+'|`[^`]+`")
	longRun = lazy.Regexp(`[\w+/-]{16,}`)
)

// rowBytes is a length that every full row of a key exceeds.
const rowBytes = 48

// looksRandom tells a token, or a row of a key, from a long name. A row with no
// digit has about as many capitals as small letters.
func looksRandom(run string) bool {
	var upper, lower int
	for _, r := range run {
		switch {
		case unicode.IsDigit(r):
			return true
		case unicode.IsUpper(r):
			upper++
		case unicode.IsLower(r):
			lower++
		}
	}
	return len(run) >= rowBytes && 3*min(upper, lower) >= len(run)
}

// keysTouched knows the rows of each private key that c changes in text. Only its
// markers give a row away, and they may be the first thing to be deleted.
func keysTouched(text workspace.Text, c workspace.Change) *workspace.Quoter {
	const reach = 2 * redact.MaxSecretBytes
	from := max(0, c.Start-reach)
	wide, at := text.Slice(from, min(text.Len(), c.Start+len(c.Old)+reach)), c.Start-from
	if !redact.InKey(wide, at) && !redact.InKey(wide, at+len(c.Old)) && redact.Keys(c.Old) == c.Old {
		return &workspace.Quoter{}
	}
	return workspace.NewQuoter(wide, redact.Keys(wide))
}

// withoutSecrets masks what may be a credential in a line that the present text no
// longer has. A needless mask costs little there, so it goes further than [redact.Text].
func withoutSecrets(line string, present workspace.Text) string {
	if present.Contains(strings.TrimSpace(line)) {
		return line
	}
	if secretName().MatchString(line) {
		for _, at := range slices.Backward(setting().FindAllStringSubmatchIndex(line, -1)) {
			if start, end := at[4], at[5]; !present.Contains(line[start:end]) {
				line = line[:start] + redact.Hidden + line[end:]
			}
		}
		line = quoted().ReplaceAllStringFunc(line, func(literal string) string {
			if present.Contains(literal) {
				return literal
			}
			return literal[:1] + redact.Hidden + literal[:1]
		})
	}
	return longRun().ReplaceAllStringFunc(redact.Text(line), func(run string) string {
		if !looksRandom(run) || present.Contains(run) {
			return run
		}
		return redact.Hidden
	})
}
