package main

import (
	"regexp"
	"strings"
)

// tokenRules find secrets that can be told by their own shape.
func tokenRules() []rule {
	var rules []rule
	for _, shape := range []struct{ keywords, pattern string }{
		{"sk-", `sk-[\w-]{20,}`},                             // OpenAI, Anthropic, DeepSeek
		{"sk_live_ sk_test_ rk_live_ rk_test_", `\w{24,}`},   // Stripe
		{"ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `g\w{23,}`}, // GitHub
		{"glpat-", `glpat-[\w-]{20,}`},                       // GitLab
		{"xoxa- xoxb- xoxp- xoxr- xoxs-", `xox[\w-]{18,}`},   // Slack
		{"akia asia", `A[KS]IA[A-Z0-9]{16}\b`},               // AWS
		{"aiza", `AIza[\w-]{35}`},                            // Google
		{"npm_ hf_", `[a-z]+_[A-Za-z0-9]{30,}`},              // npm, Hugging Face
		{"pypi-", `pypi-[\w-]{50,}`},                         // PyPI
		{"eyj", `eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}`},        // JSON Web Tokens
		{"bearer", `(?i:bearer) +([\w.~+/-]{16,}=*)`},
		{"authorization", `(?i:authorization[\\"':=, ]+(?:basic|token)) +([\w+/-]{8,}=*)`},
	} {
		find := findToken(regexp.MustCompile("^" + shape.pattern))
		for keyword := range strings.FieldsSeq(shape.keywords) {
			rules = append(rules, rule{keyword, find})
		}
	}
	return append(rules, rule{"://", findURLPassword})
}

// findToken matches pattern at the start of a word. The secret is its last group,
// or the whole match if it has none.
func findToken(pattern *regexp.Regexp) func(string, int, int) []span {
	return func(text string, start, _ int) []span {
		afterEscape := start > 1 && text[start-2] == '\\' // as in "\nsk-…"
		if start > 0 && isAlnum(text[start-1]) && !afterEscape {
			return nil
		}
		match := pattern.FindStringSubmatchIndex(text[start:min(len(text), start+maxValue)])
		if match == nil {
			return nil
		}
		s := span{start + match[len(match)-2], start + match[len(match)-1]}
		if isProse(text[s.start:s.end]) {
			return nil
		}
		return []span{s}
	}
}

// isProse reports whether s is lower-case words, such as a CSS class. A key is
// as good as certain to hold a digit, a capital or a longer run of letters.
func isProse(s string) bool {
	if hasDigit(s) || s != strings.ToLower(s) {
		return false
	}
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if len(word) >= 20 {
			return false
		}
	}
	return true
}

// findURLPassword finds the password of scheme://user:password@host.
func findURLPassword(text string, _, end int) []span {
	authority := text[end:skip(text, end, func(b byte) bool { return b > ' ' && !strings.ContainsRune("/\"'`", rune(b)) })]
	colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon < 0 || at <= colon+1 || isPlaceholder(authority[colon+1:at]) {
		return nil
	}
	return []span{{end + colon + 1, end + at}}
}
