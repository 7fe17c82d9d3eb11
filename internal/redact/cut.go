package redact

import (
	"regexp"
	"strings"
	"sync"
)

const (
	// MaxSecretBytes is the size of the largest secret that a cut never hides from a guard.
	MaxSecretBytes = 8 << 10

	// Hidden stands in for text that the server keeps from a model on a guard's behalf.
	Hidden = "[HIDDEN]"
)

const keyLabel = "PRIVATE KEY"

var (
	keyMarker = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`-----(BEGIN|END) [A-Z0-9 ]*` + keyLabel + `[A-Z ]*-----`)
	})
	// The last row of a key, and its checksum, may be short.
	keyRow = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\[nr]|([A-Za-z0-9+/=]{4,})`) })
)

// fullRow is the shortest run of base64 that shows a block to be a real key, and
// not code that mentions the markers.
const fullRow = 32

// SplitKey returns the two parts of the body of a private key that a cut between
// before and after divides, or two empty strings.
func SplitKey(before, after string) (head, tail string) {
	const reach = 2 * MaxSecretBytes
	before, after = before[max(0, len(before)-reach):], after[:min(len(after), reach)]
	if !strings.Contains(before, keyLabel) || !strings.Contains(after, keyLabel) {
		return "", ""
	}
	opens, closes := keyMarker().FindAllStringIndex(before, -1), keyMarker().FindStringIndex(after)
	if opens == nil || closes == nil {
		return "", ""
	}
	open := opens[len(opens)-1]
	if !strings.HasPrefix(before[open[0]:], "-----BEGIN") || !strings.HasPrefix(after[closes[0]:], "-----END") {
		return "", ""
	}
	if head, tail = before[open[1]:], after[:closes[0]]; len(keyRows(head+tail)) == 0 {
		return "", ""
	}
	return head, tail
}

// keyRows lists the base64 of a key's body, from its first full row on.
func keyRows(body string) (rows []string) {
	for _, match := range keyRow().FindAllStringSubmatch(body, -1) {
		if row := match[1]; len(row) >= fullRow || rows != nil && row != "" {
			rows = append(rows, row)
		}
	}
	return rows
}

// CutKeys masks, in shown, the rows of a private key that lost a marker when
// text was cut from between before and after. shown is text as guards left it.
func CutKeys(shown, before, text, after string) string {
	rows := map[string]bool{}
	note := func(head, tail string) {
		for _, row := range keyRows(head + tail) {
			rows[row] = true
		}
	}
	if strings.Contains(before, keyLabel) {
		note(SplitKey(before, text+after))
	}
	if strings.Contains(after, keyLabel) {
		note(SplitKey(before+text, after))
	}
	if len(rows) == 0 {
		return shown
	}
	return keyRow().ReplaceAllStringFunc(shown, func(row string) string {
		if rows[row] {
			return Hidden
		}
		return row
	})
}
