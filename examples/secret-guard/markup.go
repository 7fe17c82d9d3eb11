package main

import "strings"

// inElement finds the text of <name>…</name> and of <any key="name">…</any>.
func (n *name) inElement() []span {
	tag := skipBack(n.text, n.start, maxName, func(b byte) bool { return isPath(b) || b == ':' })
	if !endsInAny(n.text[:tag], "<", `name="`, `key="`) {
		return nil
	}
	at, ok := after(n.text, skip(n.text[:min(len(n.text), n.end+2*maxName)], n.end, func(b byte) bool { return b != '>' && inLine(b) }), ">")
	if !ok {
		return nil
	}
	at, _ = after(n.text, skip(n.text, at, isSpace), "<value>")
	return n.elementText(at)
}

func (n *name) elementText(at int) []span {
	start, isData := after(n.text, skip(n.text, at, isSpace), "<![CDATA[")
	closer := "</"
	if isData {
		closer = "]]>"
	}
	inside, _, closed := strings.Cut(n.text[start:], closer)
	inside = strings.TrimSpace(inside)
	if !closed || !only(inside, inLine) || !isData && strings.Contains(inside, "<") {
		return nil
	}
	return n.keep(span{start, start + len(inside)}, n.isLiteral)
}

// besideIt finds a value in a field of its own, as in name="…" value="…".
func (n *name) besideIt() []span {
	if at, ok := after(n.text, n.end, "</key>", "</name>", "</param-name>"); ok {
		at, ok = after(n.text, skip(n.text, at, isSpace), "<string>", "<value>", "<param-value>")
		if !ok {
			return nil
		}
		return n.elementText(at)
	}
	at := skip(n.text, n.closed(), func(b byte) bool { return isSpace(b) || isQuote(b) || oneOf(",{")(b) })
	if typed, ok := after(n.text, at, "type "); ok {
		at = skip(n.text, lineEnd(n.text, typed), isSpace)
	}
	end, ok := after(n.text, at, "value", "default", "ParameterValue", "android:value")
	if !ok || at == n.end {
		return nil
	}
	field := *n
	field.start, field.end = at, end
	return field.assigned()
}
