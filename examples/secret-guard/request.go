package main

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// maskRequest masks every text of r in place, and reports whether any changed.
func maskRequest(r *extension.Request) (changed bool) {
	apply := func(text *string, masker func(string) string) bool {
		before := *text
		*text = masker(before)
		changed = changed || *text != before
		return *text != before
	}
	for i := range r.Messages {
		m := &r.Messages[i]
		if m.Role == extension.RoleTool && slices.Contains(commandTools, m.Name) {
			apply(&m.Content, maskOutput)
		} else {
			apply(&m.Content, mask)
		}
		if apply(&m.ReasoningContent, mask) {
			m.ReasoningSignature = "" // it signed the old text
		}
		for j := range m.ToolCalls {
			apply(&m.ToolCalls[j].Arguments, maskJSON)
		}
	}
	for i := range r.Tools {
		tool := &r.Tools[i]
		apply(&tool.Description, mask)
		if schema := string(tool.Parameters); apply(&schema, maskJSON) {
			tool.Parameters = []byte(schema)
		}
	}
	return changed
}

// maskJSON masks inside the strings of a JSON text, so that it stays valid and
// an escape hides nothing. A text that is not JSON is masked as plain text.
func maskJSON(text string) string {
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var out []byte
	copied, name := 0, ""
	for {
		raw, err := nextString(decoder)
		if errors.Is(err, io.EOF) {
			return string(out) + text[copied:]
		} else if err != nil {
			return mask(text)
		}
		// Both calls fail only on invalid UTF-8, which they replace.
		unquoted, _ := jsontext.AppendUnquote(nil, raw)
		value := string(unquoted)
		masked := mask(value)
		if kind, index := decoder.StackIndex(decoder.StackDepth()); kind == '{' && index%2 == 1 {
			name = value
		} else if kind == '{' && masked == value && isSecretMember(name, value) {
			masked = redacted
		}
		if masked != value {
			end := int(decoder.InputOffset())
			out, _ = jsontext.AppendQuote(append(out, text[copied:end-len(raw)]...), masked)
			copied = end
		}
	}
}

// nextString skips to the next string, be it a member's name or a value.
func nextString(decoder *jsontext.Decoder) (jsontext.Value, error) {
	for decoder.PeekKind() != '"' {
		if _, err := decoder.ReadToken(); err != nil {
			return nil, err
		}
	}
	return decoder.ReadValue()
}

// isSecretMember reports whether value is a secret by its name, as a password is.
func isSecretMember(name, value string) bool {
	if len(value) > maxValue {
		return false
	}
	assignment := name + `="` + strings.ReplaceAll(value, `"`, "'") + `"`
	return mask(assignment) != assignment
}
