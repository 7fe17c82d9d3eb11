package main

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// prefixed lists keys that are a known prefix and then a random text of at least size bytes.
var prefixed = []struct {
	size     int
	prefixes string
}{
	{20, "sk- sk_ csk- gsk_ xai- pplx- nvapi- tvly- pcsk_ lsv2_ fw_ r8_ hf_ jina_ tgp_v1_"},                          // model services
	{16, "sk_live_ sk_test_ rk_live_ rk_test_ whsec_ sq0atp- sq0csp- shpat_ shpca_ shppa_ shpss_ FLWSECK"},           // payments
	{20, "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- glptt- glcbt- gloas- glsoat- ATATT3 ATBB ATCTT"},   // code hosts
	{24, "npm_ pypi- rubygems_ dckr_pat_ dckr_oat_ CLOJARS_ AKCp bkua_ CCIPAT_ sqp_ squ_ sqa_ PMAK- pul-"},           // packages and builds
	{16, "xoxa- xoxb- xoxc- xoxd- xoxe- xoxp- xoxr- xoxs- xapp- xkeysib- xsmtpsib- re_"},                             // messages
	{24, "GOCSPX- ya29. dop_v1_ doo_v1_ dor_v1_ HRKU- fo1_ fm2_ nfp_ rnd_ sbp_ sb_secret_ tskey- AVNS_ pscale_"},     // clouds
	{24, "hvs. hvb. hvr. dp.pt. dp.st. dp.sa. dp.ct. ops_ AGE-SECRET-KEY-1"},                                         // stores of secrets
	{24, "glc_ glsa_ sntrys_ sntryu_ NRAK- NRII- dt0c01. phx_ lin_api_ ntn_ secret_ figd_ CFPAT- pat-na1- pat-eu1-"}, // work tools
}

// shapes lists the other secrets that can be told by their own form. The secret
// is a pattern's last group, or the whole match if it has none.
var shapes = []struct{ keywords, pattern string }{
	{"sk-", `sk-[\w-]{20,}`},
	{"sk_live_ sk_test_ rk_live_ rk_test_", `\w{24,}`},
	{"ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `g\w{23,}`},
	{"akia asia", `A[KS]IA[A-Z0-9]{16}\b`},                                                  // AWS
	{"aiza", `AIza[\w-]{35}`},                                                               // Google
	{"1//0", `1//0[\w-]{40,}`},                                                              // Google's refresh tokens
	{"sg.", `SG\.[\w-]{16,}\.[\w-]{16,}`},                                                   // SendGrid
	{"key- dapi", `(?:key-|dapi)[0-9a-f]{32}\b`},                                            // Mailgun, Databricks
	{"sk0 sk1 sk2 sk3 sk4 sk5 sk6 sk7 sk8 sk9 ska skb skc skd ske skf", `SK[0-9a-f]{32}\b`}, // Twilio
	{"mta mte mti mtm mtq", `MT[\w-]{22,26}\.[\w-]{6}\.[\w-]{27,}`},                         // Discord
	{"eyj", `eyJhdXRocyI6[\w+/]{20,}=*`},                                                    // Docker's config.json, in base64
	{"eyj", `eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}`},                                           // JSON Web Tokens
	{"$2a$ $2b$ $2y$", `\$2.\$\d\d\$[./A-Za-z0-9]{53}`},                                     // hashes of passwords
	{"$1$ $5$ $6$ $y$ $apr1$ $argon2", `\$\w+(?:\$[\w./+=,]{1,64}){1,3}\$[\w./+]{22,}`},
	{"hooks.slack.com/ hooks.zapier.com/", `[\w.]+/(?:services|workflows|triggers|hooks/catch)/([\w/]{12,})`},
	{"discord", `discord(?:app)?\.com/api/(?:v\d+/)?webhooks/(\d+/[\w-]{16,})`},
	{"webhook.office.com/ outlook.office.com/", `[\w.]+/webhook\w*/([\w@/-]{36,})`},
	{"bearer", `(?i:bearer) +([\w.~+/-]{16,}=*)`},
	{"authorization", `(?i:authorization[\\"':=, \]]+(?:basic|token|bot|api-?key|key|ssws)) +([\w.+/-]{8,}=*)`},
}

// marked lists secrets whose mark lies inside them. A pattern must match the whole word.
var marked = []struct{ keywords, pattern string }{
	{":aa", `(?:bot)?(\d{8,10}:AA[\w-]{32,34})`}, // Telegram
	{"-us", `[0-9a-f]{32}-us\d\d?`},              // Mailchimp
	{"7q~ 8q~", `[\w.~-]{3}\dQ~[\w.~-]{31,34}`},  // Microsoft Entra
	{".atlasv1.", `\w{14}\.atlasv1\.[\w-]{60,}`}, // Terraform
}

// tokenRules find secrets that need no name.
func tokenRules() []rule {
	rules := []rule{{"://", findURLPassword}}
	add := func(keywords string, find func(string, int, int) []span) {
		for keyword := range strings.FieldsSeq(keywords) {
			rules = append(rules, rule{keyword, find})
		}
	}
	for _, group := range prefixed {
		for prefix := range strings.FieldsSeq(group.prefixes) {
			add(prefix, findPrefixed(prefix, group.size))
		}
	}
	for _, shape := range shapes {
		add(shape.keywords, findShape(compile("^"+shape.pattern)))
	}
	for _, shape := range marked {
		add(shape.keywords, findMarked(compile("^"+shape.pattern+"$")))
	}
	return rules
}

// compile leaves the work until a keyword is met, so the plugin starts at once.
func compile(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func startsWord(text string, at int) bool {
	afterEscape := at > 1 && text[at-2] == '\\' // as in "\nsk-…"
	return at == 0 || !isAlnum(text[at-1]) || afterEscape
}

func findPrefixed(prefix string, size int) func(string, int, int) []span {
	return func(text string, start, end int) []span {
		if text[start:end] != prefix || !startsWord(text, start) {
			return nil
		}
		text = text[:min(len(text), start+maxValue)]
		body := strings.TrimRight(text[end:skip(text, end, func(b byte) bool { return isName(b) || b == '.' || b == '=' })], ".")
		if first, _, _ := strings.Cut(body, "="); len(first) < size || !isRandom(first) || hasWords(first) {
			return nil
		}
		return []span{{start, end + len(body)}}
	}
}

// secretOf returns the last group of the pattern's match in text, which starts at offset.
func secretOf(pattern *regexp.Regexp, text string, offset int) []span {
	match := pattern.FindStringSubmatchIndex(text)
	if match == nil {
		return nil
	}
	start, end := match[len(match)-2], match[len(match)-1]
	if isProse(text[start:end]) {
		return nil
	}
	return []span{{offset + start, offset + end}}
}

func findShape(pattern func() *regexp.Regexp) func(string, int, int) []span {
	return func(text string, start, _ int) []span {
		if !startsWord(text, start) {
			return nil
		}
		return secretOf(pattern(), text[start:min(len(text), start+maxValue)], start)
	}
}

func findMarked(pattern func() *regexp.Regexp) func(string, int, int) []span {
	return func(text string, start, end int) []span {
		const reach = 256
		inToken := func(b byte) bool { return isName(b) || b == '~' || b == '.' }
		start = skipBack(text, start, reach, inToken)
		return secretOf(pattern(), text[start:skip(text[:min(len(text), end+reach)], end, inToken)], start)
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

// findURLPassword finds the secret of scheme://user:password@host or scheme://key@host.
func findURLPassword(text string, _, end int) []span {
	authority := text[end:skip(text, end, func(b byte) bool { return b > ' ' && !strings.ContainsRune("/\"'`", rune(b)) })]
	colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if at >= 20 && (colon < 0 || colon >= at-1) && isRandom(authority[:at]) {
		return []span{{end, end + at}}
	}
	if colon < 0 || at <= colon+1 {
		return nil
	}
	if password := authority[colon+1 : at]; isPlaceholder(password) || slices.Contains([]string{"password", "passwd", "pass", "pwd"}, password) {
		return nil
	}
	return []span{{end + colon + 1, end + at}}
}
