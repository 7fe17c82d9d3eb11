package httpcall

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
)

// errorDocument is what a server's error says, whichever envelope it came in.
type errorDocument struct {
	message string
	labels  []string // codes, types and the parameter at fault
	status  int      // the HTTP status that it names, or 0
	window  int      // llama.cpp's n_ctx
}

// readError reads an error document, or else takes body as the message. A web page,
// such as a proxy's, has no message.
func readError(body string) (d errorDocument) {
	var value any
	if json.Unmarshal([]byte(body), &value, Lenient()) == nil {
		d.message = d.read(value)
	}
	if d.message == "" && !isPage(body) {
		d.message = body
	}
	return d
}

func isPage(body string) bool {
	return strings.HasPrefix(strings.TrimLeft(body, "\ufeff \t\r\n"), "<")
}

// read returns the message in a value of any shape, and notes the labels on the way.
func (d *errorDocument) read(value any) string {
	switch v := value.(type) {
	case string: // A gateway quotes its upstream's whole response.
		var inner any
		if trimmed := strings.TrimSpace(v); strings.IndexAny(trimmed, "{[") == 0 && json.Unmarshal([]byte(trimmed), &inner, Lenient()) == nil {
			return cmp.Or(d.read(inner), v)
		}
		if isPage(v) {
			return ""
		}
		return v
	case []any: // Gemini's envelope, or a list of validation errors
		var messages []string
		for _, item := range v {
			if message := d.read(item); message != "" {
				messages = append(messages, message)
			}
		}
		return strings.Join(messages, "; ")
	case map[string]any:
		return d.readObject(v)
	}
	return ""
}

func (d *errorDocument) readObject(fields map[string]any) string {
	for _, name := range []string{"code", "type", "param", "status"} {
		if label, ok := fields[name].(string); ok {
			d.labels = append(d.labels, label)
		}
	}
	if status, _ := strconv.Atoi(fmt.Sprint(fields["code"])); status >= 400 && status < 600 { // often a word, or absent
		d.status = status
	}
	if window, ok := fields["n_ctx"].(float64); ok {
		d.window = int(window)
	}
	var message string
	for _, name := range []string{"message", "msg", "detail", "errors", "response"} {
		message = cmp.Or(message, d.read(fields[name]))
	}
	if _, nested := fields["error"].(map[string]any); nested || message == "" {
		message = cmp.Or(d.read(fields["error"]), message)
	}
	if path, ok := fields["loc"].([]any); ok { // Pydantic's name for the member at fault
		message = strings.Join(strings.Fields(fmt.Sprintln(path...)), ".") + ": " + message
	}
	if metadata, ok := fields["metadata"].(map[string]any); ok { // OpenRouter's own message says little.
		if upstream := d.read(metadata["raw"]); upstream != "" {
			message = strings.TrimPrefix(message+": "+upstream, ": ")
		}
	}
	return message
}
