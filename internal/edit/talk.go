package edit

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// codeSigns are common in code and rare in talk.
const codeSigns = "=({;"

var (
	proseLanguages = []string{"markdown", "md", "mdx", "plaintext", "text", "txt", "rst", "restructuredtext", "asciidoc", "adoc", "quarto", "rmd"}

	// A sentence in any script: it starts with no small letter, and has no sign of code.
	sentence = lazy.Regexp(`^[*_¡¿]*(\p{Lu}[^={};]* [^={};]*|\p{Lu}\p{Ll}+|\p{Lo}[^={};]*)[.:!?。：！？؟।][*_]*$`)
	// Talk need not end as a sentence does: a line that starts with three words, or a list's item.
	phrase     = lazy.Regexp(`^(?:(?:[-*•]|\d+[.)]) +\S|\p{Lu}[\p{Ll}'’]*,? \p{Ll}[\p{Ll}'’]*,? \p{Ll})[^={}]*$`)
	inlineCode = lazy.Regexp("`[^`\n]+`")
	// The end of a line that opens a block of text in YAML, Lua or a shell.
	blockOpener = lazy.Regexp(`([:-] +[|>][-+]?|\[=*\[|<<[-~]?['"]?[A-Z_]+['"]?)\s*$`)
)

// isProse reports whether a file is written in words. Editors call a file of a
// language that they don't know plain text, so its name counts too.
func isProse(file *workspace.File) bool {
	extension := strings.ToLower(strings.TrimPrefix(path.Ext(file.Name), "."))
	if file.LanguageID == "plaintext" && extension != "" {
		return slices.Contains(proseLanguages, extension)
	}
	return slices.Contains(proseLanguages, file.LanguageID)
}

func isSentence(line string) bool {
	return sentence().MatchString(inlineCode().ReplaceAllString(line, "x"))
}

// insideString reports whether a fence between before and after lies in a string
// or a comment of the code.
func insideString(before, after []string) bool {
	head, tail := inlineCode().ReplaceAllString(strings.Join(before, "\n"), ""), strings.Join(after, "\n")
	for _, quote := range []string{`"""`, `'''`} {
		if strings.Count(head, quote)%2 == 1 && strings.Contains(tail, quote) {
			return true
		}
	}
	if strings.Count(head, "`")%2 == 1 && strings.Count(strings.ReplaceAll(tail, backticks, ""), "`")%2 == 1 {
		return true
	}
	return strings.Count(head, "/*") > strings.Count(head, "*/") && strings.Contains(tail, "*/") ||
		slices.ContainsFunc(before, blockOpener().MatchString)
}

// sharesLine reports whether lines has a line of original that says something.
func sharesLine(lines []string, original string) bool {
	known := strings.Split(original, "\n")
	return slices.ContainsFunc(lines, func(line string) bool { return len(wordsIn(line)) > 0 && slices.Contains(known, line) })
}

// sharedWords counts the words of original that text has. Scripts without spaces count by character.
func sharedWords(text, original string) (count int) {
	units := func(s string) map[string]bool {
		set := map[string]bool{}
		for _, word := range wordsIn(s) {
			if strings.ContainsFunc(word, unspaced) {
				for _, r := range word {
					set[string(r)] = true
				}
			} else {
				set[word] = true
			}
		}
		return set
	}
	written := units(text)
	for word := range units(original) {
		if written[word] {
			count++
		}
	}
	return count
}

func unspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// withoutIntroduction drops a first sentence that ends in a colon and announces
// the rest of an answer which has no fence.
func withoutIntroduction(answer, original string, prose bool) string {
	first, rest, _ := strings.Cut(strings.TrimLeft(answer, "\n"), "\n")
	announces := func(line string) bool { return strings.HasSuffix(line, ":") || strings.HasSuffix(line, "：") }
	own, _, _ := strings.Cut(strings.TrimSpace(original), "\n")
	_, body, _ := edges(rest)
	_, originalBody, _ := edges(original)
	switch {
	case !announces(first) || !isSentence(first) || isBlank(rest) || announces(own) && isSentence(own) && !slices.Contains(trimmedLines(rest), own):
	case len(wordsIn(first)) < 3 && !strings.ContainsFunc(first, unspaced): // a label or a key
	case len(indentOf(body)) > len(indentOf(originalBody)): // It opens a block.
	case !prose || strings.HasPrefix(rest, "\n") && sharedWords(first, original) < sharedWords(rest, original):
		return rest
	}
	return answer
}

// withoutRemarks drops the paragraphs of plain sentences at both ends of an answer
// which has no fence, where the original is code without any.
func withoutRemarks(answer, original string) string {
	if !strings.ContainsAny(original, codeSigns) || slices.ContainsFunc(trimmedLines(original), isSentence) {
		return answer
	}
	isRemark := func(paragraph string) bool {
		return !isBlank(paragraph) && !slices.ContainsFunc(nonBlank(strings.Split(paragraph, "\n")), func(line string) bool {
			return !isSentence(line) || strings.HasSuffix(line, ":")
		})
	}
	paragraphs := strings.Split(answer, "\n\n")
	for len(paragraphs) > 1 && isRemark(paragraphs[0]) {
		paragraphs = paragraphs[1:]
	}
	for len(paragraphs) > 1 && isRemark(paragraphs[len(paragraphs)-1]) {
		paragraphs = paragraphs[:len(paragraphs)-1]
	}
	return strings.Join(paragraphs, "\n\n")
}

// isLooseTalk reports whether every line of an answer is a sentence, a phrase or a
// list's item, the first starts with a letter, and the original is code of another look.
func isLooseTalk(answer, original string) bool {
	reads := func(line string) bool {
		return isSentence(line) || phrase().MatchString(inlineCode().ReplaceAllString(line, "x"))
	}
	lines := nonBlank(trimmedLines(answer))
	return strings.ContainsAny(original, codeSigns) && !slices.ContainsFunc(trimmedLines(original), reads) &&
		strings.IndexFunc(lines[0], unicode.IsLetter) == 0 && !slices.ContainsFunc(lines, func(line string) bool { return !reads(line) }) &&
		sharedWords(original, answer)*2 < len(wordsIn(answer))
}

// onlyTalk reports whether an answer without a fence is all talk, where the original has code.
func onlyTalk(answer, original string) bool {
	if slices.ContainsFunc(nonBlank(strings.Split(answer, "\n")), func(line string) bool { return !isSentence(line) }) {
		return isLooseTalk(answer, original)
	}
	first, _, _ := strings.Cut(strings.TrimSpace(original), "\n")
	return strings.ContainsAny(original, codeSigns) || first != "" && !isSentence(first+".") && sharedWords(answer, original)*2 < len(wordsIn(original))
}
