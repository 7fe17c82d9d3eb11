package main

import (
	"slices"
	"strings"
)

// maxValue is the longest secret that is looked for, in bytes.
const maxValue = 8 << 10

// assignmentRules find values that are secret by the name they are given. People
// choose passwords, so any literal may be one; a key has to look generated.
func assignmentRules() []rule {
	var rules []rule
	for keyword := range strings.FieldsSeq("password passwd passphrase _pwd _pass secret") {
		rules = append(rules, rule{keyword, findAssigned(true)})
	}
	for keyword := range strings.FieldsSeq("token apikey api_key api-key accesskey access_key access-key privatekey private_key accountkey") {
		rules = append(rules, rule{keyword, findAssigned(false)})
	}
	return rules
}

// aboutSecrets end the names of things that describe a secret without being one.
var aboutSecrets = strings.Fields(`url uri endpoint path file dir name id type kind env var header field
	label prompt text message error hint placeholder pattern regex prefix format length ref`)

func findAssigned(chosen bool) func(string, int, int) []span {
	return func(text string, start, end int) []span {
		if end < len(text) && isLower(text[end]) {
			return nil // another word, such as tokenizer
		}
		nameEnd := skip(text[:min(len(text), end+64)], end, func(b byte) bool { return isWord(b) || b == '-' })
		operator, at := assignment(text, nameEnd)
		if operator == "" {
			return nil
		}
		value, quoted := literal(text, at)
		s := text[value.start:value.end]
		var secret bool
		switch {
		case s == "":
		case quoted:
			secret = isQuotedSecret(s, chosen)
		case operator == "=" && at == nameEnd+1 && !strings.ContainsFunc(text[start:nameEnd], isLowerRune):
			secret = isEnvSecret(s, chosen)
		default:
			secret = operator != ":=" && isBareSecret(s, chosen)
		}
		if !secret || isPlaceholder(s) || describesSecret(text[end:nameEnd]) {
			return nil
		}
		return []span{value}
	}
}

func isLowerRune(r rune) bool { return 'a' <= r && r <= 'z' }

func describesSecret(suffix string) bool {
	suffix = strings.ToLower(suffix)
	return slices.ContainsFunc(aboutSecrets, func(word string) bool { return strings.HasSuffix(suffix, word) })
}

// assignment reads what follows a name, and returns the operator and the place of
// the value. It passes over closing quotes and a type, as in `key: str = …`.
func assignment(text string, at int) (operator string, value int) {
	at = skip(text, at, func(b byte) bool { return b == '"' || b == '\'' || b == '\\' || b == ']' || isBlank(b) })
	typeStart := skip(text, at, func(b byte) bool { return b == ':' || b == '&' || isBlank(b) })
	if typeEnd := skip(text, typeStart, isLetter); typeEnd > typeStart && strings.HasPrefix(text[typeEnd:], " = ") {
		at = typeEnd + 1
	}
	for _, operator := range []string{"==", "::", ":=", "=>", "=", ":"} {
		if strings.HasPrefix(text[at:], operator) {
			if operator == "==" || operator == "::" {
				break
			}
			return operator, skip(text, at+len(operator), isBlank)
		}
	}
	return "", 0
}

// literal returns the value that starts at at: the inside of a string, which a
// line's end may cut short, or else one word.
func literal(text string, at int) (value span, quoted bool) {
	text = text[:min(len(text), at+maxValue)]
	for _, quote := range []string{`"`, `'`, "`", `\"`} {
		if !strings.HasPrefix(text[at:], quote) {
			continue
		}
		start := at + len(quote)
		end := start
		for ; end < len(text) && text[end] != '\n' && text[end] != '\r' && !strings.HasPrefix(text[end:], quote); end++ {
			if strings.HasPrefix(text[end:], `\\`) || strings.HasPrefix(text[end:], `\`+quote) {
				end++
			}
		}
		return span{start, end}, true
	}
	word := text[at:skip(text, at, func(b byte) bool { return b > ' ' && b != '"' && b != '\'' && b != '`' && b != '\\' })]
	if first, rest, _ := strings.Cut(word, "&"); strings.Contains(rest, "=") {
		word = first // the rest is more of a URL's query
	}
	return span{at, at + len(word)}, false
}

// isPlaceholder reports whether s refers to a secret or stands in for one.
func isPlaceholder(s string) bool {
	variable := s[0] == '$' && skip(s, 1, isWord) == len(s)
	wrapped := slices.Contains([]string{"<>", "{}", "%%"}, s[:1]+s[len(s)-1:])
	return variable || wrapped || s == "%s" || s == "%v" || strings.Trim(s, "*xX.") == "" ||
		slices.ContainsFunc([]string{"${", "$(", "{{", "#{", redacted}, func(mark string) bool { return strings.Contains(s, mark) })
}

// namesSecret reports whether s is a label or an identifier such as "New password".
func namesSecret(s string) bool {
	s = strings.ToLower(s)
	return slices.ContainsFunc([]string{"pass", "pwd", "secret", "token", "key"}, func(word string) bool { return strings.Contains(s, word) })
}

// looksGenerated reports whether s is one word that no person would have written.
func looksGenerated(s string, minLength int) bool {
	mixedCase := s != strings.ToLower(s) && s != strings.ToUpper(s)
	return len(s) >= minLength && !strings.ContainsAny(s, " \t") &&
		(hasDigit(s) || len(s) >= 24 && mixedCase && !namesSecret(s))
}

func isQuotedSecret(s string, chosen bool) bool {
	if !chosen {
		return looksGenerated(s, 8)
	}
	// A blank at either end is a sign of code between two strings: "Password: " + name + "!".
	return len(s) >= 4 && !isBlank(s[0]) && !strings.ContainsRune("),;+", rune(s[0])) && (hasDigit(s) || !namesSecret(s))
}

// isEnvSecret judges the value of NAME=value, where a bare word is a literal.
func isEnvSecret(s string, chosen bool) bool {
	return !isExpression(s) && (looksGenerated(s, 8) || chosen && len(s) >= 6 && !namesSecret(s))
}

// isBareSecret judges an unquoted value, which is a literal in YAML or INI but a
// variable or a type in code.
func isBareSecret(s string, chosen bool) bool {
	if isExpression(s) || !hasDigit(s) {
		return false
	}
	if skip(s, 0, func(b byte) bool { return isWord(b) || b == '.' }) < len(s) || isDigit(s[0]) {
		return len(s) >= 12 || chosen && len(s) >= 6
	}
	// It could be an identifier, so it must also read unlike one.
	if namesSecret(s) || strings.Contains(s, ".") {
		return false
	}
	return len(s) >= 16 && !strings.Contains(s, "_") || chosen && len(s) >= 7 && isDigit(s[len(s)-1])
}

func isExpression(s string) bool {
	return strings.ContainsAny(s, "()[]{}<>") || strings.Contains(s, "::") || strings.ContainsAny(s[len(s)-1:], ",;:")
}
