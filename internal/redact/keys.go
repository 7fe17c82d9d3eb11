package redact

import (
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

const (
	// MaxSecretBytes is the size of the largest secret that a cut never hides from a guard.
	MaxSecretBytes = 8 << 10

	// Hidden stands in for text that the server keeps from a model on a guard's behalf.
	Hidden = "[HIDDEN]"
)

const keyLabel = "PRIVATE KEY"

var (
	keyMarker = lazy.Regexp(`-----(BEGIN|END) [A-Z0-9 ]*` + keyLabel + `[A-Z ]*-----`)
	// The last row of a key, and its checksum, may be short.
	keyRow = lazy.Regexp(`\\[nr]|([A-Za-z0-9+/=]{4,})`)
)

// fullRow is the shortest run of base64 that shows a block to be a real key, and
// not code that mentions the markers.
const fullRow = 32

// keyAround returns the private key, with its markers, that a cut at at would divide.
func keyAround(text string, at int) (start, end int, split bool) {
	const reach = 2 * MaxSecretBytes
	from := max(0, at-reach)
	near := text[from:min(len(text), at+reach)]
	if !strings.Contains(near, keyLabel) {
		return 0, 0, false
	}
	markers := keyMarker().FindAllStringSubmatchIndex(near, -1)
	for i := 1; i < len(markers); i++ {
		open, shut := markers[i-1], markers[i]
		if from+open[0] < at && at < from+shut[1] && enclose(near, open, shut) {
			return from + open[0], from + shut[1], len(keyRows(near[open[1]:shut[0]])) > 0
		}
	}
	return 0, 0, false
}

// InKey reports whether the place at in text lies inside a private key.
func InKey(text string, at int) bool {
	_, _, split := keyAround(text, at)
	return split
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
	if strings.Contains(before, "-----BEGIN") || strings.Contains(after, "-----END") {
		wide := before + text + after
		for _, at := range []int{len(before), len(before) + len(text)} {
			if start, end, split := keyAround(wide, at); split {
				for _, row := range keyRows(keyMarker().ReplaceAllString(wide[start:end], " ")) {
					rows[row] = true
				}
			}
		}
	}
	return hideRows(shown, rows)
}

// Continued is [CutKeys] for text that follows before, and whose rest is not known yet.
func Continued(before, text string) string {
	return CutKeys(text, before, text, "\n-----END "+keyLabel+"-----")
}

// Keys masks the rows of every private key in a text whose lines are to be shown apart.
func Keys(text string) string {
	if !strings.Contains(text, keyLabel) {
		return text
	}
	rows, markers := map[string]bool{}, keyMarker().FindAllStringSubmatchIndex(text, -1)
	for i := 1; i < len(markers); i++ {
		if open, shut := markers[i-1], markers[i]; enclose(text, open, shut) {
			for _, row := range keyRows(text[open[1]:shut[0]]) {
				rows[row] = true
			}
		}
	}
	return hideRows(text, rows)
}

// enclose reports whether two matches of keyMarker may be the ends of one key.
func enclose(text string, open, shut []int) bool {
	return text[open[2]:open[3]] == "BEGIN" && text[shut[2]:shut[3]] == "END" && shut[0]-open[1] <= 2*MaxSecretBytes
}

func hideRows(text string, rows map[string]bool) string {
	if len(rows) == 0 {
		return text
	}
	return keyRow().ReplaceAllStringFunc(text, func(row string) string {
		if rows[row] {
			return Hidden
		}
		return row
	})
}
