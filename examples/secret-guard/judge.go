package main

import (
	"slices"
	"strings"
)

// isPlaceholder reports whether s refers to a secret or stands in for one.
func isPlaceholder(s string) bool {
	variable := s[0] == '$' && only(s[1:], isWord) && (len(s) < 8 || !isRandom(s[1:]))
	wrapped := slices.Contains([]string{"<>", "{}", "%%", "@@"}, s[:1]+s[len(s)-1:]) && (hasWords(s) || !isRandom(s) || len(s) < 10)
	return variable || wrapped || s == "%s" || s == "%v" || strings.Trim(s, "*xX.") == "" ||
		strings.HasPrefix(s, "$(") || containsAny(s, "${", "{{", "#{", redacted, "[HIDDEN]")
}

// namesSecret reports whether s is a label or an identifier such as "New password".
func namesSecret(s string) bool {
	return containsAny(strings.ToLower(s), "pass", "pwd", "secret", "token", "key")
}

// isLocation reports whether s is a path or a URL.
func isLocation(s string) bool {
	_, rooted := after(s, 0, "/", "./", "../", "~/")
	return strings.Contains(s, "://") || rooted && wordShare(s) >= 0.5 ||
		endsInAny(s, ".pem", ".key", ".txt", ".json", ".yml", ".yaml", ".js", ".py", ".go", ".html")
}

// wordShare is the part of the letters and digits of s that lie in words which a
// person could say. A change of case starts a word, as in an identifier.
func wordShare(s string) float64 {
	inWords, total := 0, 0
	for at := 0; at < len(s); {
		end := skip(s, at, isUpper)
		if end-at > 1 && end < len(s) && isLower(s[end]) {
			end-- // The last capital starts the next word.
		} else if end-at <= 1 {
			end = skip(s, end, isLower)
		}
		if isSayable(strings.ToLower(s[at:end])) {
			inWords += end - at
		}
		end = max(end, at+1)
		if isAlnum(s[at]) {
			total += end - at
		}
		at = end
	}
	return float64(inWords) / float64(max(1, total))
}

func isSayable(word string) bool {
	vowels, consonants, rare := 0, 0, 0
	for i := range len(word) {
		consonants++
		if strings.IndexByte("aeiouy", word[i]) >= 0 {
			vowels, consonants = vowels+1, 0
		}
		if strings.IndexByte("jqxz", word[i]) >= 0 {
			rare++
		}
		if consonants > 4 {
			return false
		}
	}
	return len(word) >= 3 && vowels*6 >= len(word) && vowels < len(word) && rare*6 <= len(word) || word == "id"
}

// hasWords reports whether s is mostly words.
func hasWords(s string) bool { return wordShare(s) >= 0.7 }

// isRandom reports whether s is one word that reads like no name and no number.
func isRandom(s string) bool {
	return has(s, isLetter) && only(s, func(b byte) bool { return b > ' ' && b < 0x7f }) && !hasWords(s)
}

func isKeyByte(b byte) bool { return isBase64(b) || isName(b) }

// isMixed reports whether s has small letters, capitals and digits.
func isMixed(s string) bool { return has(s, isLower) && has(s, isUpper) && hasDigit(s) }

// isKey reports whether s is surely generated, with little help from a name.
func isKey(s string) bool {
	mixed := has(s, isLower) && has(s, isUpper)
	if len(s) < 16 || !isRandom(s) || !hasDigit(s) && !mixed || isLocation(s) || isPattern(s) {
		return false
	}
	return wordShare(s) < 0.35 || !namesSecret(s) && (wordShare(s) < 0.55 || hasDigit(s) && only(s, isAlnum))
}

// isPattern reports whether s repeats itself or counts up, as samples in tests do.
func isPattern(s string) bool {
	return strings.Count(s, s[:4]) > 1 || containsAny(strings.ToLower(s), "000000", "010203", "123456", "abcdef", `\`, "0-9", "a-z", "}:{", "arn:", "urn:")
}

// looksGenerated reports whether s is one word that no person would have written.
func looksGenerated(s string) bool {
	mixed := has(s, isLower) && has(s, isUpper) && (!hasWords(s) || hasOddNumber(s))
	return len(s) >= 8 && !has(s, isBlank) && (hasDigit(s) || mixed && len(s) >= 24 && !namesSecret(s) || len(s) >= 16 && isKey(s))
}

// looksChosen reports whether s is surely a password and not a word, a name or
// code: it is random, or has the digits and signs that people add.
func looksChosen(s string) bool {
	if len(s) < 7 || strings.HasPrefix(s, "0x") || has(s, isBlank) || !has(s, isLetter) || isLocation(s) || containsAny(s, "%s", "%d", "%v", `\`, "::") {
		return false
	}
	if operand := strings.TrimLeft(s, "&*!@$"); only(operand, isPath) && (hasWords(operand) || strings.Contains(operand, ".")) {
		s = operand // &variable
	}
	if strings.ContainsAny(s, "!@#$%^&*") && (hasDigit(s) || has(s, isUpper) && has(s, isLower)) {
		return true
	}
	if strings.ContainsAny(s, "()[]{}<>,;:") || strings.Contains(s, ".") && !isKey(s) {
		return false
	}
	if len(s) >= 10 && isRandom(s) && !namesSecret(s) && (!strings.Contains(s, "_") || isKey(s)) {
		return true
	}
	leet := strings.ContainsAny(strings.TrimRight(s, "0123456789"), "0123456789") && has(s, isUpper) && (!hasWords(s) || hasOddNumber(s))
	return has(s, isLower) && !strings.Contains(s, "_") && !namesSecret(s) && (leet || isDigit(s[len(s)-1]))
}

// hasOddNumber reports whether s holds a number that the name of a type or an algorithm would not.
func hasOddNumber(s string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(s, func(r rune) bool { return r < '0' || r > '9' }), func(number string) bool {
		return len(number) > 1 && !slices.Contains(strings.Fields("11 12 13 16 32 64 128 256 384 509 512 1024 2048 25519"), number)
	})
}

// isExpression reports whether a bare word is code. A random password may hold
// brackets too, but it has signs that code lacks, or leaves them open.
func isExpression(s string) bool {
	if !strings.ContainsAny(s, "()[]{}<>") && !strings.Contains(s, "::") {
		return strings.ContainsAny(s[len(s)-1:], ",;:")
	}
	head := s[:skip(s, 0, func(b byte) bool { return isWord(b) || b == '.' })]
	if len(s) < 10 || !isRandom(s) || wordShare(s) > 0.5 || !has(s, isUpper) || !has(s, isLower) ||
		len(head) > 3 && hasWords(head) || strings.ContainsAny(s, ".,;") {
		return true
	}
	open := strings.Count(s, "(") != strings.Count(s, ")") || strings.Count(s, "[") != strings.Count(s, "]")
	return !open && !strings.ContainsAny(s, "!@#$%^&")
}
