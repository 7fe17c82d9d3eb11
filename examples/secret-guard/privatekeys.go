package main

import (
	"encoding/base64"
	"strings"
)

const (
	keyLine    = 32  // the shortest run of base64 that counts as a full line of a key
	headerRoom = 200 // bytes between BEGIN and the first line, for headers such as DEK-Info
	lineRoom   = 100 // bytes between two lines, for quotes, indentation and a short last line
)

// privateKeyRules find the body of a PEM, OpenSSH or PGP private key, line by
// line, whether it is bare, quoted in code, or cut off at either end.
func privateKeyRules() []rule {
	return []rule{
		{"-----begin ", findKeyAfter}, {"-----end ", findKeyBefore},
		{"LS0tLS1CRUdJTi", findEncodedKey}, {"private-lines:", findPuTTYKey},
	}
}

// findEncodedKey finds a whole PEM key in base64, as Kubernetes keeps it.
func findEncodedKey(text string, start, _ int) []span {
	const markerSize = 52                                                                    // of the longest, in base64
	head, _ := base64.StdEncoding.DecodeString(text[start:min(len(text), start+markerSize)]) // as far as it is valid
	if !strings.Contains(string(head), "PRIVATE") {
		return nil
	}
	return []span{{start, skip(text, start, isBase64)}}
}

func findPuTTYKey(text string, _, end int) (body []span) {
	for at := lineEnd(text, end); ; {
		start := skip(text, at, isSpace)
		at = skip(text, start, isBase64)
		if at == start || at != lineEnd(text, at) {
			return body
		}
		body = append(body, span{start, at})
	}
}

// keyMarker reads the rest of a BEGIN or END marker, and returns where it ends.
func keyMarker(text string, at int) (end int, private bool) {
	label, _, closed := strings.Cut(text[at:min(len(text), at+48)], "-----")
	return at + len(label) + len("-----"), closed && strings.Contains(label, "PRIVATE KEY")
}

func findKeyAfter(text string, _, end int) []span {
	body, private := keyMarker(text, end)
	if !private {
		return nil
	}
	return keyBody(text, body)
}

// findKeyBefore covers a selection that starts inside a key.
func findKeyBefore(text string, start, end int) []span {
	if _, private := keyMarker(text, end); !private {
		return nil
	}
	first, short := start, 0
	for at := start; at > 0 && short <= 3; { // the marker's line, a checksum and the last line are short
		lineStart := strings.LastIndexByte(text[:at], '\n') + 1
		if strings.Contains(text[lineStart:at], "-----") {
			break
		}
		if hasKeyLine(text[lineStart:at]) {
			first, short = lineStart, 3
		} else {
			short++
		}
		at = lineStart - 1
	}
	return keyBody(text, first)
}

func hasKeyLine(line string) bool {
	for at := 0; at < len(line); at++ {
		end := skip(line, at, isBase64)
		if end-at >= keyLine {
			return true
		}
		at = end
	}
	return false
}

func isBase64(b byte) bool { return isAlnum(b) || b == '+' || b == '/' || b == '=' }

// keyBody returns the runs of base64 from at up to the END marker, or to where
// they stop. Short runs count only just before the marker, so code that merely
// mentions the markers is left alone.
func keyBody(text string, at int) (body []span) {
	var short []span
	for limit := at + headerRoom; at < min(limit, len(text)); {
		end := skip(text, at, isBase64)
		switch {
		case strings.HasPrefix(text[at:], "-----END"):
			if len(body) > 0 || len(short) == 1 && short[0].end-short[0].start >= 12 {
				body = append(body, short...)
			}
			return body
		case text[at] == '\\' && at+1 < len(text) && isLetter(text[at+1]):
			end = at + 2 // an escaped line break
		case end-at >= keyLine:
			body, short, limit = append(body, span{at, end}), nil, end+lineRoom
		case end-at >= 4 && skip(text, at, isDigit) < end && !strings.HasPrefix(text[end:], "("):
			short = append(short, span{at, end})
		}
		at = max(end, at+1)
	}
	return body
}
