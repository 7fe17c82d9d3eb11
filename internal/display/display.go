// Package display keeps text from users, models and sidecars inert wherever it
// is shown: in a message, a terminal, a Markdown file or a prompt.
//
// It is part of reasonix-ls and not for outside use.
package display

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// The usual limits for [Line], in bytes.
const (
	MaxMessage = 2000
	MaxTitle   = 120
)

// Plain removes the characters that a terminal would act on, and those that
// reorder the text around them. Line feeds and tabs stay.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, text)
}

// Line returns text as one line of at most limit bytes, with no Markdown link:
// VS Code makes those in a message clickable, command: links included.
func Line(text string, limit int) string {
	text = strings.Join(strings.Fields(Plain(strings.ReplaceAll(text, "\r", " "))), " ")
	return Clip(strings.ReplaceAll(text, "](", "] ("), limit)
}

// Clip cuts text to limit bytes, between characters, and marks the cut.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// Inline returns text as one line of Markdown that renders as itself.
func Inline(text string) string {
	var out strings.Builder
	for _, r := range Line(text, len(text)*2) {
		if strings.ContainsRune("\\`*[]<", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// Fenced returns text as a Markdown code block that nothing in it can close.
func Fenced(language, text string) string {
	longest, run := 2, 0
	for i := range len(text) {
		run++
		if text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	fence := strings.Repeat("`", longest+1)
	return fence + strings.ReplaceAll(Line(language, 40), "`", "") + "\n" + text + fence
}

// Join puts separator between the parts that are not empty.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// Unambiguous returns text as one line in which every character can be seen. It
// is quoted, with backslash escapes, if and only if it starts with a double quote.
func Unambiguous(text string) string {
	if text == "" || text[0] == '"' || text != strings.TrimSpace(text) || !Printable(text) {
		return strconv.QuoteToASCII(text)
	}
	return text
}

// Printable reports whether every character of text can be seen.
func Printable(text string) bool {
	// IsPrint passes the letters and marks that are drawn as nothing.
	const blank = "\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\ufffd"
	return !strings.ContainsFunc(text, func(r rune) bool {
		return !strconv.IsPrint(r) || strings.ContainsRune(blank, r) || unicode.Is(unicode.Variation_Selector, r)
	})
}
