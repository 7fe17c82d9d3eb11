package redact

import (
	"strings"
	"unicode/utf8"
)

// No guard knows half a secret, so text that guards have yet to see is cut between
// lines or else between words, and never inside a private key.

// wordEnds are the bytes that no token or key holds.
const wordEnds = " \t\r\n\"'`,;()[]{}<>"

// Head returns at most limit bytes from the start of text. What follows the limit
// helps to place the cut, so pass up to [MaxSecretBytes] of it.
func Head(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	at := max(0, limit)
	if lineEnd := strings.LastIndexByte(text[:at], '\n') + 1; lineEnd > at/2 && at-lineEnd <= MaxSecretBytes {
		at = lineEnd
	} else if start, end := wordAround(text, at); start > 0 && end-start <= MaxSecretBytes {
		at = start
	}
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	if start, _, split := keyAround(text, at); split {
		at = start
	}
	return text[:at]
}

// Tail is [Head] for the end of text. It also leaves out a value whose name it cuts off.
func Tail(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	at := len(text) - max(0, limit)
	reach := min(len(text), at+min(limit/2, MaxSecretBytes))
	if found := strings.IndexByte(text[at-1:reach], '\n'); found >= 0 {
		at = afterWrapped(text[:reach], at+found)
	} else if found := strings.IndexAny(text[at-1:reach], ",;"); found >= 0 {
		at += found
	} else if start, end := wordAround(text, at); end-start <= MaxSecretBytes {
		at = end
	}
	for at < len(text) && !utf8.RuneStart(text[at]) {
		at++
	}
	if _, end, split := keyAround(text, at); split {
		at = end
	}
	return text[at:]
}

// afterWrapped moves the start of a line past the lines that continue the one before.
func afterWrapped(text string, at int) int {
	for {
		before := strings.TrimRight(text[:at], " \t\r\n")
		size := strings.IndexByte(text[at:], '\n') + 1
		if size == 0 || before == "" || !strings.ContainsAny(before[len(before)-1:], `=:(\+|`) {
			return at
		}
		at += size
	}
}

func wordAround(text string, at int) (start, end int) {
	from, to := max(0, at-MaxSecretBytes-1), min(len(text), at+MaxSecretBytes+1)
	size := strings.IndexAny(text[at:to], wordEnds)
	if size < 0 {
		size = to - at
	}
	return from + strings.LastIndexAny(text[from:at], wordEnds) + 1, at + size
}
