package main

import "strings"

// findLiterals finds secrets that have neither a name nor a known prefix: words
// that can hardly be anything else. Each has a digit, so only those are judged.
func findLiterals(text string) (found []span) {
	const shortest, longest = 8, 128
	for at := 0; at < len(text); at++ {
		if !isDigit(text[at]) {
			continue
		}
		start, end := skipBack(text, at, longest, inLiteral), skip(text, at, inLiteral)
		if end-start >= shortest && end-start <= longest {
			padded := skip(text, end, oneOf("="))
			c := candidate{text[skipBack(text, start, 2*maxName, inLine):start], text[start:end], text[padded:min(len(text), padded+2)], padded > end}
			if c.isSecret() {
				found = append(found, span{start, padded})
			}
		}
		at = end
	}
	return found
}

func inLiteral(b byte) bool {
	return isName(b) || b == '+' || b == '/' || b == '!' || b == '@' || b == '#' || b == '$' || b == '&' || b == '*'
}

// candidate is a word, with what precedes it in its line and the bytes that follow it.
type candidate struct {
	before, word, after string
	isPadded            bool // as base64 is
}

var (
	// typedPassword is what people make up when a capital, a digit and a sign are demanded.
	typedPassword = compile(`^[A-Z][a-z]{2,}(?:[!@#$&*_-]?[A-Za-z][a-z]{2,})?(?:[!@#$&*]\d{2,4}|[_-]?\d{1,4}[!@#*]{1,2}|[!@#*]\d)$|^[A-Z][a-z]{2,}[!@#$&*][A-Za-z][a-z]{2,}\d{1,4}$`)
	// wordAndNumber is a password without a sign, or a name that someone numbered.
	wordAndNumber = compile(`^[A-Za-z][a-z]{3,}\d{2,4}$`)

	// accountWords and keyWords tell that a line may hold a secret, and publicWords
	// that its random text is meant to be seen.
	accountWords = []string{"passw", "pwd", "pw:", "login", "log in", "sign in", "user", "admin", "root", "credential", "secret"}
	keyWords     = []string{"token", "key", "auth", "crypt", "sid,", "client"}
	publicWords  = strings.Fields(`hash sum digest sha md5 integrity nonce commit etag base64 b64 decode fromhex attr want expect assert id" id' _id id: id= uid`)
)

func (c candidate) isSecret() bool {
	isString := c.before != "" && isQuote(c.before[len(c.before)-1]) && c.after != "" && (isQuote(c.after[0]) || c.after[0] == '\\')
	isBare := endsInAny(c.before, " ", "=") && (c.after == "" || isSpace(c.after[0]) || isQuote(c.after[0]))
	if !isString && !isBare || strings.HasPrefix(c.word, "0x") || !has(c.word, isLetter) {
		return false
	}
	c.before = strings.ToLower(c.before)
	switch {
	case isUpper(c.word[0]) && !only(c.word, isName) && typedPassword().MatchString(c.word):
		return isString || c.ofAccount() || c.followsFlag()
	case containsAny(c.before, publicWords...):
		return false
	case len(c.word) >= 32 && only(c.word, isHex):
		return (len(c.word) == 32 || len(c.word) == 40) && (c.ofAccount() || c.ofKey()) && (c.isArgument() || c.isAssigned()) && !isPattern(c.word)
	case isString && c.isArgument() && len(c.word) <= 20 && wordAndNumber().MatchString(c.word):
		endsCall := isUpper(c.word[0]) && endsInAny(c.before, `", "`, `', '`) && strings.HasSuffix(c.after, ")")
		return hasOddNumber(c.word) && (endsCall || containsAny(c.before, "passw", "pwd", "login"))
	case !isNoise(c.word):
		return false
	case isString:
		return c.ofAccount() || c.ofKey() && len(c.word) >= 16 || c.isArgument() && len(c.word) >= 12 && !c.isPadded && (only(c.word, isAlnum) || len(c.word) >= 24 && only(c.word, isName))
	}
	// In code such a word is a name, so it counts only in a command or a sentence.
	inCode := containsAny(c.before, "(", ")", "{", "}", ";", "\t", "//", " = ", "import ") || len(strings.Fields(c.before)) < 2
	return only(c.word, isAlnum) && !inCode && (c.ofAccount() || c.followsFlag() || len(c.word) >= 12 && wordShare(c.word) < 0.4)
}

func (c candidate) ofAccount() bool { return containsAny(c.before, accountWords...) }

func (c candidate) ofKey() bool { return containsAny(c.before, keyWords...) }

func (c candidate) lead() string { return strings.TrimRight(c.before, "\"'` ") }

func (c candidate) isArgument() bool {
	return strings.Contains(c.before, "(") && endsInAny(c.lead(), ",", "(")
}

func (c candidate) isAssigned() bool { return strings.HasSuffix(c.lead(), "=") }

func (c candidate) followsFlag() bool {
	return strings.HasPrefix(c.lead()[strings.LastIndexByte(c.lead(), ' ')+1:], "-") && !strings.HasSuffix(c.lead(), "-")
}

func isHex(b byte) bool { return isDigit(b) || 'a' <= b && b <= 'f' }

// isNoise reports whether s has few words, and changes between small letters,
// capitals and digits more often than a name does.
func isNoise(s string) bool {
	if len(s) < 10 || !isMixed(s) || !only(s, isKeyByte) || (strings.Count(s, "_")+strings.Count(s, "-"))*8 > len(s) {
		return false
	}
	changes := 0
	for i := 1; i < len(s); i++ {
		if isLower(s[i]) != isLower(s[i-1]) || isUpper(s[i]) != isUpper(s[i-1]) {
			changes++
		}
	}
	return changes*5 >= len(s)*2 && wordShare(s) < 0.55 && !hasEndWord(s) && !isPattern(s) && !isPlaceholder(s)
}

// hasEndWord reports whether s starts or ends with a capitalised word, as a name does.
func hasEndWord(s string) bool {
	isTitle := func(word string) bool {
		return len(word) >= 4 && isUpper(word[0]) && isSayable(strings.ToLower(word))
	}
	s = strings.TrimSuffix(strings.TrimSuffix(s, "32"), "64")
	return isTitle(s[:skip(s, 1, isLower)]) || isTitle(s[max(0, skipBack(s, len(s), len(s), isLower)-1):])
}
