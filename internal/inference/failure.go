package inference

import (
	"errors"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// The causes that lie before a model's server. Package providers has the others.
const (
	CauseBudget  providers.Cause = "budget"
	CauseBlocked providers.Cause = "blocked" // by a plugin
	CauseConfig  providers.Cause = "config"  // it is broken
)

// Failure is why a call failed.
type Failure struct {
	Cause    providers.Cause // empty if it is none of the known ones
	Provider string          // its name, if the call got as far as one
}

// Classify explains any error that [Service.Run] returned, however it was wrapped since.
func Classify(err error) Failure {
	failure := Failure{Cause: providers.CauseOf(err)}
	if failed, ok := errors.AsType[providerError](err); ok {
		failure.Provider = failed.provider
	}
	_, blocked := errors.AsType[*host.Blocked](err)
	switch {
	case blocked:
		failure.Cause = CauseBlocked
	case errors.Is(err, ErrBudget):
		failure.Cause = CauseBudget
	case errors.Is(err, host.ErrTooLarge):
		failure.Cause = providers.CauseTooLong
	}
	return failure
}

// providerError is an error from the call to a provider.
type providerError struct {
	error
	provider string
}

func (e providerError) Unwrap() error { return e.error }
