package main

import (
	"slices"
	"strings"
)

// A kind says how much a name tells of its value.
type kind int

const (
	vague     kind = iota // such as key or auth: the value must be long and random
	generated             // such as token: the value must not read like words
	short                 // such as pwd, which has other meanings: the value must look like a password
	chosen                // such as password: any literal may be one
)

// nameRules find values that are secret by the name they are given. A keyword
// needs three bytes, so a shorter one ends with what follows it: "=", or "·" for a space.
func nameRules(settings bool) []rule {
	var rules []rule
	for k, keywords := range []string{
		vague:     "key auth credential credentials creds salt pepper sessionid session_id sessid .sid cookie sig= signature= _pat appid _login",
		generated: "token bearer",
		short:     "pass pwd _pw pw= pw· psk bindpw rootpw passwords secrets",
		chosen:    "password passwd passphrase passcode passwort secret mnemonic",
	} {
		for keyword := range strings.FieldsSeq(keywords) {
			rules = append(rules, rule{strings.ReplaceAll(keyword, "·", " "), func(text string, start, end int) []span {
				n, ok := nameAt(text, start, end, kind(k))
				if !ok {
					return nil
				}
				n.settings = settings
				return n.secrets()
			}})
		}
	}
	return rules
}

// name is a word that may name a secret.
type name struct {
	text       string // as far as a value may reach
	start, end int
	kind       kind
	settings   bool
}

const maxName = 64

var (
	// aboutSecrets end the names of things that describe a secret without being one.
	aboutSecrets = strings.Fields(`url uri endpoint path file dir name id type kind env var header field
		label prompt text message error hint placeholder pattern regex prefix format length ref arn list
		policy mode size algorithm encoding method class title description`)

	// secretKeys come before "key" in the name of a secret one, and plainKeys in that of another.
	secretKeys = strings.Fields(`api access private priv account app application auth signing sign encryption encrypt crypto
		master license licence client service admin session subscription consumer shared storage deploy hmac jwt server write`)
	plainKeys = strings.Fields(`pub public publishable site cache primary foreign sort partition row object idempotency host
		map storage translation i18n resource`)
)

// nameAt reads the name around a keyword, and reports whether it may be a secret's.
func nameAt(text string, start, end int, k kind) (name, bool) {
	if text[end-1] == '=' || text[end-1] == ' ' {
		end--
	}
	if end < len(text) && (isLower(text[end]) || k <= short && isUpper(text[end]) && isUpper(text[end-1])) {
		return name{}, false // another word, such as tokenizer
	}
	n := name{text: text[:min(len(text), end+maxValue)], kind: k}
	n.start, n.end = skipBack(text, start, maxName, isName), skip(text[:min(len(text), end+maxName)], end, isName)
	before, keyword := strings.ToLower(text[n.start:start]), strings.ToLower(text[start:end])
	rest := strings.ToLower(text[end:n.end])
	if endsInAny(rest, aboutSecrets...) || k == vague && has(rest, isLetter) && !endsInAny(rest, "data", "hex", "base64", "b64", "value") {
		return n, false
	}
	qualifier := strings.TrimRight(before, "_-")
	switch {
	case n.isQuoted() && n.follows("::"), n.follows(":") && strings.HasPrefix(text[n.end:], ":"): // a type, or a part of an ARN
		return n, false
	case keyword == "key" && endsInAny(qualifier, secretKeys...), keyword == "key" && n.follows("API ", "api ", "ccess ", "icense "):
		n.kind = generated
	case keyword == "key":
		return n, qualifier != "" && !endsInAny(qualifier, plainKeys...) || n.shouts() || n.follows("?", "&", ".") || n.startsWith(`Key"`)
	case k == short && rest == "" && (qualifier != before && keyword != "passwords" && keyword != "secrets" || keyword != "pw" && strings.HasSuffix(keyword, "pw") || isUpper(text[start]) && endsInAny(before, "db", "user", "admin") ||
		endsInAny(before, "store", "require")):
		n.kind = chosen // DB_PASS
	case k == short:
		return n, rest == "" && !endsInAny(before, "by", "com", "low", "high", "one") && !n.follows("--- ")
	}
	return n, true
}

// shouts reports whether the name is in capitals, like a variable of the environment.
func (n *name) shouts() bool { return !has(n.text[n.start:n.end], isLower) }

func (n *name) startsWith(prefix string) bool { return strings.HasPrefix(n.text[n.start:], prefix) }

func (n *name) follows(marks ...string) bool { return endsInAny(n.text[:n.start], marks...) }

// isLiteral judges a string that is surely the name's value.
func (n *name) isLiteral(s string) bool {
	if s == "" || isPlaceholder(s) {
		return false
	}
	if n.kind < short || n.kind == short && !n.settings {
		return n.isLikely(s)
	}
	// A blank at either end is a sign of code between two strings: "Password: " + name + "!".
	return len(s) >= 4 && !isBlank(s[0]) && (!oneOf("),;+")(s[0]) || looksChosen(s)) && (hasDigit(s) || !namesSecret(s) || len(s) >= 10 && isRandom(s) && only(s, isAlnum))
}

// isLikely judges a word that may be the name's value, or may be something else.
func (n *name) isLikely(s string) bool {
	switch {
	case s == "" || isPlaceholder(s):
		return false
	case n.kind == vague:
		return isKey(s) && (len(s) >= 40 || !strings.ContainsAny(s, ":{"))
	case n.kind == generated:
		return looksGenerated(s) && !isLocation(s)
	}
	return looksChosen(s) || isKey(s)
}

// isWord judges an unquoted word, which is a literal in YAML or INI but a
// variable or a type in code.
func (n *name) isWord(s string) bool {
	if s == "" || isPlaceholder(s) || isExpression(s) {
		return false
	}
	if n.kind >= short {
		return looksChosen(s) || isKey(s) || isDigit(s[0]) && len(s) >= 6 && !strings.HasPrefix(s, "0x") || len(s) >= 10 && isRandom(s) && !only(strings.TrimLeft(s, "&*"), isPath)
	}
	return isKey(s) || n.kind == generated && len(s) >= 12 && hasDigit(s) && (isDigit(s[0]) || isRandom(s) && !namesSecret(s) && !strings.ContainsAny(s, "._"))
}

func isPath(b byte) bool { return isWord(b) || b == '.' }

// notValues are what settings say of a secret in place of giving it.
var notValues = strings.Fields("true false null none nil yes required optional string boolean enabled disabled undefined inherit")

// isSetting judges an unquoted word where no variable can stand.
func (n *name) isSetting(s string) bool {
	if s == "" || isPlaceholder(s) || isLocation(s) || slices.Contains(notValues, strings.ToLower(s)) {
		return false
	}
	if n.kind < short {
		return n.isLikely(s) && !isExpression(s) || isKey(s) && !strings.ContainsAny(s, ".,")
	}
	tag := oneOf("!&*[{|>")(s[0]) || isExpression(s)
	return n.isWord(s) || len(s) >= 10 && isRandom(s) && !strings.ContainsAny(s, ".,") || !tag && len(s) >= 6 && (hasDigit(s) || !namesSecret(s))
}
