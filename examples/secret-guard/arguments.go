package main

import (
	"regexp"
	"strings"
)

const (
	// word is one argument of a command. The secret is the group that took part.
	word     = `(?:'([^'\r\n]+)'|"([^"\r\n]+)"|([^\s'"\\` + "`" + `-][^\s'"\\` + "`" + `]*))`
	sameLine = `(?:[^\r\n|;&]|\\\r?\n){0,200}?`
	literal  = `(?:'([^'\r\n]+)'|"([^"\r\n]+)")`
	argument = `(?:"[^"\r\n]{0,120}"|'[^'\r\n]{0,120}'|[^()\r\n,]{1,80}), *`

	// logins are in the names of functions that take a password after a user.
	logins = "auth login credential connect signin pdo( sequelize( bind_s( keystore."
)

// arguments lists secrets that are known by their place in a command or a call.
var arguments = []struct {
	keywords, pattern string
	judge             func(string) bool
}{
	{"mysql mariadb", `\w+ ` + sameLine + `\B-p` + word, notShort},
	{"sshpass", `sshpass +-p *` + word, notShort},
	{"login mongo", `\w+ ` + sameLine + `\B-p +` + word, looksChosen},
	{"sqlcmd", `sqlcmd ` + sameLine + `\B-P *` + word, notShort},
	{"redis-cli", `redis-cli ` + sameLine + `\B-a +` + word, notShort},
	{"curl", `curl ` + sameLine + `\B(?:-u|--user)[ =]*['"]?[^\s:'"]+:([^\s'"]+)`, notShort},
	{"identified", `IDENTIFIED (?:WITH \w+ )?BY +` + literal, notShort},
	{"identified", `identified (?:with \w+ )?by +` + literal + ` *;`, notShort},
	{"convertto-securestring", `(?i)[\w-]+ +(?:-\w+ +)*` + literal, notShort},
	{"jwt. fernet(", `(?:jwt\.(?:sign|verify|encode|decode)\([^\r\n]{1,120}?, *|Fernet\(b?)` + literal, func(s string) bool { return len(s) > 5 && !namesSecret(s) || looksChosen(s) }},
	{"echo", `echo +['"]?(?:\w+:)?([^\s'"]+)['"]? *\|[^\r\n]*(?:--password-stdin|chpasswd|sudo -S)`, notShort},
	{"htpasswd", `htpasswd +-\w*b\w* +\S+ +\S+ +` + word, notShort},
	{"hmac cookie crypt cipher sign client( search(", `(?i)\w{4,24}(?:\.new)?\((?:[^()\r\n,]{1,80}, *){0,2}(?:\[\]byte\(|b)?` + literal + `\)`, isBareKey},
	{"jdbc:oracle:", `jdbc:oracle:\w+:\w+/([^\s@]+)@`, notShort},
	{logins, `(?i)[a-z_.]{3,24} ?(?:= ?)?[(\[]` + argument + literal + ` *[),.\]]`, looksChosen},
	{logins, `(?i)[a-z_.]{3,24}\(` + argument + argument + literal + ` *[),]`, looksChosen},
}

func notShort(s string) bool { return len(s) >= 4 && !namesSecret(s) || looksChosen(s) }

func isBareKey(s string) bool { return len(s) >= 20 && isKey(s) && only(s, isKeyByte) }

func argumentRules() []rule {
	rules := []rule{{"@tcp(", findDSNPassword}, {"@unix(", findDSNPassword}}
	for _, a := range arguments {
		find := findArgument(compile("^"+a.pattern), a.judge)
		for keyword := range strings.FieldsSeq(a.keywords) {
			rules = append(rules, rule{keyword, find})
		}
	}
	return rules
}

func findArgument(pattern func() *regexp.Regexp, judge func(string) bool) func(string, int, int) []span {
	return func(text string, start, _ int) []span {
		const reach = 400
		text = text[:min(len(text), start+reach)]
		if !strings.ContainsAny(text[start:lineEnd(text, start)], `"'-@|\`) {
			return nil // Most lines are spared the pattern.
		}
		match := pattern().FindStringSubmatchIndex(text[start:])
		for i := 2; i < len(match); i += 2 {
			if match[i] < 0 {
				continue
			}
			if s := text[start+match[i] : start+match[i+1]]; !isPlaceholder(s) && judge(s) {
				return []span{{start + match[i], start + match[i+1]}}
			}
		}
		return nil
	}
}

// findDSNPassword finds the password of user:password@tcp(host).
func findDSNPassword(text string, end, _ int) []span {
	start := skipBack(text, end, 2*maxName, func(b byte) bool { return b > ' ' && !isQuote(b) })
	_, password, _ := strings.Cut(strings.TrimPrefix(text[start:end], "mysql://"), ":")
	if password == "" || isPlaceholder(password) {
		return nil
	}
	return []span{{end - len(password), end}}
}
