// Package bom has the byte order mark, with which some editors start a UTF-8 file.
//
// It is part of reasonix-ls and not for outside use.
package bom

// Mark is the byte order mark.
const Mark = "\uFEFF"

// Has reports whether text starts with the mark.
func Has[T string | []byte](text T) bool {
	return len(text) >= len(Mark) && string(text[:len(Mark)]) == Mark
}

// Trim returns text without a mark at its start.
func Trim[T string | []byte](text T) T {
	if Has(text) {
		return text[len(Mark):]
	}
	return text
}
