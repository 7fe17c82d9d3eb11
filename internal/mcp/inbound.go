package mcp

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

const (
	maxMessageBytes = 16 << 20

	// A server's own requests and notices wait in a queue that has no bound, so those past
	// this rate are dropped. One counts once more for each noticeUnit of its size.
	noticesPerSecond, noticeBurst = 500, 2000
	noticeUnit                    = 4 << 10
)

var errTooLarge = fmt.Errorf("sent a message larger than the limit of %d MiB", maxMessageBytes>>20)

// message is a JSON-RPC message, taken apart only at its top level.
type message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitzero"`
	Method  string          `json:"method,omitzero"`
	Params  json.RawMessage `json:"params,omitzero"`
	Result  json.RawMessage `json:"result,omitzero"`
	Error   json.RawMessage `json:"error,omitzero"`
}

// admit is passed all that a server sends, in order, before the library is. It
// returns the message to pass on, or nil. What is no message goes to the log.
func (l *link) admit(data []byte) []byte {
	var m message
	if !jsonx.IsObject(data) || jsonx.Unmarshal(data, &m) != nil || m.Version != "2.0" || m.Method == "" && (m.ID == nil || string(m.ID) == "null") {
		l.log.add("stdout", data)
		return nil
	}
	if m.Method != "" {
		needed := l.handle(m)
		if !needed || !l.notices.AllowN(time.Now(), 1+len(data)/noticeUnit) {
			return nil
		}
		return data
	}
	m.Result = simplified(m.Result)
	data, _ = jsonx.Marshal(m) // Each part has been read as JSON.
	return data
}

// handle acts on a server's request or notice, and reports whether the library needs it too.
func (l *link) handle(m message) bool {
	var params struct {
		Data            json.RawMessage `json:"data"`
		Token           json.RawMessage `json:"progressToken"`
		Message         string          `json:"message"`
		Progress, Total float64         `json:",case:ignore"`
	}
	switch feature := unsupported(m.Method); {
	case feature != "":
		l.refuse(feature)
	case m.Method == "notifications/tools/list_changed", m.Method == "notifications/prompts/list_changed":
		l.stale.Store(true)
	case m.Method == "notifications/message":
		_ = jsonx.Unmarshal(m.Params, &params)
		l.log.add("log", []byte(textOr(params.Data, string(params.Data))))
		return false
	case m.Method == "notifications/progress":
		_ = jsonx.Unmarshal(m.Params, &params)
		count := fmt.Sprint(params.Progress)
		if params.Total > 0 {
			count += fmt.Sprint(" of ", params.Total)
		}
		l.showProgress(textOr(params.Token, ""), display.Join(": ", count, params.Message))
		return false
	}
	return true
}

// showProgress drops a line whose call has ended, or is still showing earlier ones.
func (l *link) showProgress(token, line string) {
	waiting, _ := l.progress.Load(token)
	lines, _ := waiting.(chan string)
	select {
	case lines <- display.Clip(line, maxLogLine):
	default:
	}
}

// unsupported names the feature that a server's request belongs to, if it is one that we refuse.
func unsupported(method string) string {
	switch method {
	case "sampling/createMessage":
		return "sampling"
	case "elicitation/create":
		return "elicitation"
	}
	return ""
}

func (l *link) refuse(feature string) {
	text := "asked for " + feature + ", which reasonix-ls does not support"
	l.refused.Store(&text)
	l.note("it " + text)
}

// textOr returns value if it is a JSON string, and else fallback.
func textOr(value json.RawMessage, fallback string) string {
	var text string
	if len(value) == 0 || value[0] != '"' || jsonx.Unmarshal(value, &text) != nil {
		return fallback
	}
	return text
}
