package main

import "strings"

// secrets finds the value that goes with a name, however the two are joined.
func (n *name) secrets() []span {
	for _, find := range [...]func(*name) []span{
		(*name).inElement, (*name).assigned, (*name).fallback, (*name).besideIt, (*name).asArgument, (*name).afterBlank,
	} {
		if found := find(n); found != nil {
			return append(found, n.inExpression()...)
		}
	}
	return n.inExpression()
}

// closed is the place behind the name's closing quotes and brackets.
func (n *name) closed() int { return skip(n.text, n.end, oneOf("\"'`\\]*")) }

func (n *name) isQuoted() bool {
	return n.end < len(n.text) && (isQuote(n.text[n.end]) || n.text[n.end] == '\\')
}

func (n *name) keep(value span, judge func(string) bool) []span {
	if !judge(n.text[value.start:value.end]) {
		return nil
	}
	return []span{value}
}

// stringAt returns the string at at if judge takes it, with those that continue it.
func (n *name) stringAt(at int, judge func(string) bool) []span {
	value, end, ok := quoted(n.text, at)
	if !ok {
		return nil
	}
	found := n.keep(value, judge)
	for found != nil {
		next := skip(n.text, end, func(b byte) bool { return isSpace(b) || b == '+' || b == '\\' })
		value, end, ok = quoted(n.text, next)
		if !ok || value.end-value.start < 8 || !isRandom(n.text[value.start:value.end]) {
			break
		}
		found = append(found, value)
	}
	return found
}

// declaredType is what may stand between a name and its equals sign.
var declaredType = compile(`^(?:\[\w*\]|\??: *[\w&'"<\[][\w&'"<>\[\]|.? ]{0,40}?| +(?:\[\]|\*)?\w+|[ \t]+(?i:as string|n?varchar2?\(\d+\)))(?: *:?=[ "']| +:?=[\r\n])`)

// operator returns the sign that gives the name a value, and the place behind it.
func (n *name) operator() (sign string, end int) {
	at, _ := after(n.text, n.closed(), " { get; set; }", " { get; init; }", " { get; }")
	rest := n.text[at:min(len(n.text), at+maxName)]
	if equals := strings.IndexByte(rest[:lineEnd(rest, 0)], '='); equals > 2 && !n.isQuoted() && oneOf("[?: \t")(rest[0]) {
		if typed := declaredType().FindString(rest); typed != "" && !strings.HasSuffix(typed, `="`) {
			return ":=", at + len(typed) - 1
		}
	}
	at = skip(n.text, at, isBlank)
	if at == n.end && n.shouts() && strings.HasPrefix(n.text[at:], "=") && !strings.HasPrefix(n.text[at:], "==\"") && !n.follows(" ", "(", ".") {
		return "=", at + 1 // The value may start with any sign.
	}
	end, _ = after(n.text, at, "===", "!==", "==", "!=", "::", ":=", "=>", "<-", "?=", "||=", "??=", "=", ":")
	return n.text[at:end], end
}

// assigned finds the value of `name = value`, `name: value` and their like.
func (n *name) assigned() []span {
	sign, at := n.operator()
	switch sign {
	case "", "::":
		return nil
	case "===", "!==", "==", "!=":
		return n.stringAt(skip(n.text, at, isBlank), func(s string) bool { return n.kind == chosen && n.isLikely(s) })
	}
	if n.follows("${") || sign == ":" && strings.HasSuffix(n.text[:skipBack(n.text, n.start, maxName, isPath)], "${") {
		start := skip(n.text, at, oneOf("-=")) // ${NAME:-default}
		return n.keep(span{start, skip(n.text, start, func(b byte) bool { return b > ' ' && b != '}' })}, n.isSetting)
	}
	start := skip(n.text, at, isBlank)
	if bold, ok := after(n.text, at, "** "); ok {
		start = bold
	}
	if marks := skip(n.text, start, oneOf(`\(|>-`)); endsLine(n.text, marks) {
		return n.onNextLine(sign, lineEnd(n.text, marks), strings.ContainsAny(n.text[start:marks], "|>"))
	}
	if value, _, ok := quoted(n.text, start); ok {
		if name, fallback, ok := strings.Cut(n.text[value.start:value.end], ":-"); ok && strings.HasPrefix(name, "${") {
			return n.keep(span{value.end - len(fallback), value.end - strings.Count(fallback, "}")}, n.isSetting)
		}
		return n.stringAt(start, n.isLiteral)
	}
	if inner, ok := after(n.text, start, "[["); ok { // Lua's long string, unless it is a list of lists
		if end := skip(n.text, inner, func(b byte) bool { return b > ' ' && !oneOf(`[],"'`)(b) }); strings.HasPrefix(n.text[end:], "]]") {
			return n.keep(span{inner, end}, n.isWord)
		}
	}
	if found := n.inCall(start); found != nil || sign != "=" && sign != ":" && sign != "?=" {
		return found
	}
	return n.bareAt(start, sign == "=" && start == n.end+1)
}

// bareAt judges an unquoted value. It is tight if only "=" parts it from the name.
func (n *name) bareAt(at int, tight bool) []span {
	value := bare(n.text, at)
	word := n.text[at:value.end]
	cut := func(mark string) span { return span{at, at + strings.Index(word+mark, mark)} }
	line := n.text[skipBack(n.text, n.start, 4*maxName, inLine):n.start]
	switch {
	case tight && (n.follows("?", "&") || n.follows("&amp;")): // a URL's query
		return n.keep(cut("&"), n.isSetting)
	case tight && n.follows(",") && strings.Contains(line, ":"): // host:port,password=…
		return n.keep(cut(","), n.isWord)
	case tight && strings.Contains(word, ";") && (n.follows(";", "; ", `"`, "'") || n.shouts() || strings.Contains(word[cut(";").end-at:], "=")),
		tight && n.follows(";", "; ") && strings.Contains(line, "="): // a connection string
		return n.keep(cut(";"), n.isSetting)
	case tight && (n.shouts() || n.startsWith("-") || strings.Contains(line, "user=") && !strings.ContainsAny(line+word, ",")):
		return n.keep(value, n.isSetting)
	case n.settings && n.kind == chosen && strings.Contains(strings.ToLower(n.text[n.start:n.end]), "phrase"):
		return n.keep(span{at, lineEnd(n.text, at)}, n.isLiteral)
	case n.settings && endsLine(n.text, value.end):
		return n.keep(value, n.isSetting)
	case !endsLine(n.text, value.end) && strings.ContainsAny(word, "()[]{}<>"):
		return nil
	}
	return n.keep(value, n.isWord)
}

// onNextLine finds a value that was wrapped, or the lines of a YAML block.
func (n *name) onNextLine(sign string, at int, block bool) (found []span) {
	start := skip(n.text, at, isSpace)
	for !block && (strings.HasPrefix(n.text[start:], "// ") || strings.HasPrefix(n.text[start:], "# ")) {
		start = skip(n.text, lineEnd(n.text, start), isSpace)
	}
	if _, end, ok := quoted(n.text, start); ok {
		next := skip(n.text, end, isBlank)
		if _, isName := after(n.text, next, ":", "="); isName || sign == ":" && !n.isQuoted() && !n.settings {
			return n.stringAt(start, func(s string) bool { return !isName && n.isLikely(s) }) // It may be a block's first statement.
		}
		return n.stringAt(start, n.isLiteral)
	}
	if inCall := n.inCall(start); inCall != nil && sign != ":" {
		return inCall
	}
	indent := start - skipBack(n.text, start, 4*maxName, isBlank)
	for indent > 0 && start-skipBack(n.text, start, 4*maxName, isBlank) == indent {
		value, judge := bare(n.text, start), n.isWord
		if block || n.settings {
			judge = n.isSetting
		}
		if word := n.text[start:value.end]; !endsLine(n.text, value.end) || strings.HasSuffix(word, ":") || !judge(word) && (found == nil || !block || word == "") {
			break
		}
		found, start = append(found, value), skip(n.text, value.end, isSpace)
	}
	return found
}

// afterBlank finds the value in `--name value`, `PASSWORD '…'` and "the password is …".
func (n *name) afterBlank() []span {
	at := skip(n.text, n.end, isBlank)
	if at == n.end {
		return nil
	}
	at, _ = after(n.text, at, "is: ", "is ", "| ")
	sure := n.startsWith("--") || n.follows("#define ", "ENV ", "set ", "setx ") ||
		n.kind == chosen && (n.shouts() && !n.follows(`"`, "'") || n.startsWith("keyPassword") || n.startsWith("storePassword"))
	if value, end, ok := quoted(n.text, at); ok {
		if sure && end > value.end && !has(n.text[value.start:value.end], isBlank) {
			return n.stringAt(at, n.isLiteral)
		}
		return n.stringAt(at, func(s string) bool { return n.isLikely(s) && (n.kind == chosen || isKey(s)) })
	}
	value := bare(n.text, at)
	value.end -= len(n.text[at:value.end]) - len(strings.TrimSuffix(n.text[at:value.end], ";"))
	return n.keep(value, func(s string) bool {
		strong := isKey(s) && only(s, isKeyByte)
		return n.isWord(s) && s[0] != '-' && (strong || n.kind >= short && looksChosen(s) && (sure || n.kind == chosen && has(s, isUpper) && has(s, isLower) && (hasDigit(s) || len(s) >= 12)))
	})
}
