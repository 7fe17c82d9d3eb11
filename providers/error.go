package providers

import (
	"errors"
	"fmt"
	"net/http"
)

// Cause is why a model call failed, in terms that hold for every server.
type Cause string

// The causes. An error with none of them has the cause "".
const (
	CauseNoKey        Cause = "noKey"
	CauseKeyRefused   Cause = "keyRefused"
	CauseForbidden    Cause = "forbidden" // the key may not do this
	CauseBilling      Cause = "billing"   // the account is out of money or quota
	CauseRateLimit    Cause = "rateLimit"
	CauseUnknownModel Cause = "unknownModel" // to the config, or to the server
	CauseWrongAddress Cause = "wrongAddress" // a server answers, but not as this API
	CauseNoServer     Cause = "noServer"
	CauseServerFault  Cause = "serverFault"
	CauseInterrupted  Cause = "interrupted" // the connection broke or fell silent
	CauseTooLong      Cause = "tooLong"     // the request does not fit the model's window
	CauseFiltered     Cause = "filtered"    // by the vendor's content filter
	CauseBadRequest   Cause = "badRequest"  // any other refusal of what the request holds
)

// Error is a failure that a model's server reported. It never holds a key.
type Error struct {
	Provider string
	Status   int // the HTTP status; 200 for a failure inside a stream
	Cause    Cause
	Message  string // the server's words, on one line
	Labels   string // its code, type and param for the error, joined by spaces
	Hint     string // what the user can do, if known
	Window   int    // the model's window in tokens, if the server named it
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

// causedError is a failure that no server reported.
type causedError struct {
	error
	cause Cause
}

func (e causedError) Unwrap() error { return e.error }

// WithCause returns err, for which [CauseOf] then gives cause.
func WithCause(cause Cause, err error) error { return causedError{err, cause} }

// CauseOf returns the cause of any error.
func CauseOf(err error) Cause {
	if caused, ok := errors.AsType[causedError](err); ok {
		return caused.cause
	}
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Cause
	}
	return ""
}
