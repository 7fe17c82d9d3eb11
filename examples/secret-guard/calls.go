package main

import "strings"

// conversions end the names of functions that return what they are given.
var conversions = strings.Fields("byte bytes bytearray str string secret secretbox some ::from buffer.from fromhex -securestring")

// inCall finds a string that is wrapped in calls, as in []byte("…").
func (n *name) inCall(at int) []span {
	if !has(n.text[at:min(len(n.text), at+2*maxName)], isQuote) {
		return nil
	}
	for range 3 {
		at, _ = after(n.text, at, "new ")
		end := skip(n.text[:min(len(n.text), at+maxName)], at, func(b byte) bool { return isName(b) || oneOf(".:[]&")(b) })
		if rest, ok := after(n.text, end, "()."); ok {
			at = rest
			continue
		}
		function := strings.ToLower(n.text[at:end])
		open, ok := after(n.text, end, "(", "{")
		if !ok && !strings.HasSuffix(function, "-securestring") {
			return nil
		}
		at = skip(n.text, open, isSpace)
		if (function == "encode" || endsInAny(function, conversions...)) && !containsAny(function, "get_", "getstr", "getsecret", "read", "flag") {
			if found := n.stringAt(at, n.isLiteral); found != nil {
				return found
			}
		} else if found := n.stringAt(at, func(s string) bool { return n.isLikely(s) && isKey(s) }); found != nil {
			return found
		}
	}
	return nil
}

// fallback finds the default of a variable, as in `env.NAME || "…"`.
func (n *name) fallback() []span {
	at := skip(n.text, n.closed(), oneOf(") \t"))
	end, ok := after(n.text, at, "||", "??", "?:", "or ", ".unwrap_or(", ".unwrap_or_else(|_|", ".orElse(", ".getOrElse(")
	if !ok && n.isQuoted() && n.shouts() {
		end, ok = after(n.text, at, "{")
	}
	if !ok {
		return nil
	}
	return n.stringAt(skip(n.text, end, isSpace), n.isLiteral)
}

// asArgument finds the value in setName("…") and in f("name", "…").
func (n *name) asArgument() []span {
	if at, ok := after(n.text, n.end, "("); ok {
		_, sets := after(n.text, n.start, "set", "with")
		if sets || n.follows(".") && n.startsWith("password(") {
			return n.stringAt(skip(n.text, at, isSpace), n.isLiteral)
		}
		return n.stringAt(at, func(s string) bool { return n.isLikely(s) && (n.kind == chosen || isKey(s)) })
	}
	at, ok := after(n.text, n.closed(), ",")
	if !ok || !n.isQuoted() && !n.shouts() {
		return nil
	}
	at, isDefault := after(n.text, skip(n.text, at, isSpace), "default=", "default: ", "default = ", "fallback=")
	open := n.text[:skipBack(n.text, n.start, maxName, func(b byte) bool { return isPath(b) || isQuote(b) || isSpace(b) })]
	_, end, _ := quoted(n.text, at)
	isLast := strings.HasPrefix(n.text[skip(n.text, end, isSpace):], ")")
	return n.stringAt(at, func(s string) bool {
		if isDefault || n.shouts() && isLast && strings.HasSuffix(open, "(") && has(s, isLower) {
			return n.isLiteral(s)
		}
		return n.isLikely(s) && (isKey(s) || n.kind == chosen && strings.HasSuffix(open, "(") && (isLast || !only(s, isWord)))
	})
}

func nesting(b byte) int {
	switch b {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}

// inExpression finds the unmistakable strings in any other expression that is
// given to the name, as in `password = first(env.X, "…")`.
func (n *name) inExpression() (found []span) {
	sign, at := n.operator()
	_, initialised := after(n.text, n.end, `{"`, `", type=`, ", _ ", ", err ")
	if sign != "=" && sign != ":=" && sign != "||=" && !initialised {
		return nil
	}
	if initialised {
		at = n.closed()
	}
	line := n.text[:lineEnd(n.text[:min(len(n.text), at+4*maxName)], at)]
	isList := initialised || n.follows(", ") && strings.HasPrefix(n.text[n.end:], " = ") // a, b = "…", "…"
	for depth := 0; at < len(line) && depth >= 0 && !oneOf(";#")(line[at]) && (line[at] != ',' || depth > 0 || isList); {
		if !isQuote(line[at]) {
			depth += nesting(line[at])
			at++
			continue
		}
		value, end, _ := quoted(n.text, at)
		s := n.text[value.start:value.end]
		if n.isLikely(s) && (isKey(s) && only(s, isKeyByte) || n.kind >= short && isMixed(s) && looksChosen(s)) {
			found = append(found, value)
		}
		at = end
	}
	return found
}
