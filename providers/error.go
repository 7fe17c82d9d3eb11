package providers

import (
	"fmt"
	"net/http"
)

// Error is a failure that a model's server reported. It never holds a key.
type Error struct {
	Provider string
	Status   int    // the HTTP status; 200 for a failure inside a stream
	Message  string // the server's words, on one line
	Hint     string // what the user can do, if known
	Billing  bool   // the account is out of money or quota, so trying again is pointless
}

func (e *Error) Error() string {
	text := fmt.Sprintf("%s answered HTTP %d", e.Provider, e.Status)
	if e.Status == http.StatusOK {
		text = e.Provider + " failed"
	}
	if e.Message != "" {
		text += ": " + e.Message
	}
	if e.Hint != "" {
		text += " (" + e.Hint + ")"
	}
	return text
}
