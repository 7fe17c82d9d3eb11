package httpcall

import (
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

const (
	firstDelay = 500 * time.Millisecond

	// maxDelay is the longest Retry-After worth keeping a user waiting for.
	maxDelay = 30 * time.Second
)

// retriesFor returns how often a call may be repeated. A late completion is of no use.
func retriesFor(purpose string) int {
	if purpose == extension.PurposeCompletion {
		return 0
	}
	return 3
}

type transient struct {
	error
	after time.Duration
	asked bool // the server chose after
}

func (t *transient) Unwrap() error { return t.error }

// Transient marks a failure as worth another try. Use it only before any output.
func Transient(err error) error { return &transient{error: err} }

func (t *transient) delay(attempt int) time.Duration {
	if t.asked {
		return t.after
	}
	delay := firstDelay << attempt
	return delay + rand.N(delay/4)
}

func isTemporary(err *providers.Error) bool {
	return err.Cause == providers.CauseRateLimit || err.Cause == providers.CauseServerFault && err.Status != http.StatusNotImplemented
}

// retryAfter returns the wait that the server asks for, if it does.
func retryAfter(header http.Header) (time.Duration, bool) {
	if wait, ok := amount(header.Get("Retry-After-Ms"), time.Millisecond); ok {
		return wait, true
	}
	value := header.Get("Retry-After")
	if date, err := http.ParseTime(value); err == nil {
		return max(time.Until(date), 0), true
	}
	return amount(value, time.Second)
}

func amount(text string, unit time.Duration) (time.Duration, bool) {
	n, err := strconv.ParseFloat(text, 64)
	return time.Duration(min(n, 1e9) * float64(unit)), err == nil && n >= 0
}
