package extension

import (
	"fmt"

	"go.lsp.dev/jsonrpc2"
)

// Reason is the protocol's name for a kind of error.
type Reason string

// The error reasons of both protocol versions.
const (
	ReasonProtocolError         Reason = "protocol_error"
	ReasonUnknownMethod         Reason = "unknown_method"
	ReasonInvalidParams         Reason = "invalid_params"
	ReasonInternal              Reason = "internal"
	ReasonUnsupportedVersion    Reason = "unsupported_version"
	ReasonCapabilityNotDeclared Reason = "capability_not_declared"
	ReasonFrameTooLarge         Reason = "frame_too_large"
	ReasonContentRefExpired     Reason = "content_ref_expired"
	ReasonInterceptTimeout      Reason = "intercept_timeout"
	ReasonShutdownTimeout       Reason = "shutdown_timeout"
	ReasonProviderFailed        Reason = "provider_failed"
	ReasonProviderInterrupted   Reason = "provider_interrupted"
	ReasonStreamGap             Reason = "stream_gap"
	ReasonStreamCancelled       Reason = "stream_cancelled"
)

// The error reasons that only reasonix-ls gives.
const (
	ReasonBusy         Reason = "busy"          // an earlier call has yet to end
	ReasonRefused      Reason = "refused"       // by an exclusion, a guard, the budget or the user
	ReasonStaleVersion Reason = "stale_version" // read the document again
)

// Errorf returns the JSON-RPC error for r, with the code and the data that the
// protocol gives it.
func (r Reason) Errorf(format string, args ...any) error {
	code, retryable := jsonrpc2.Code(-32000), false
	switch r {
	case ReasonProtocolError:
		code = jsonrpc2.InvalidRequest
	case ReasonUnknownMethod:
		code = jsonrpc2.MethodNotFound
	case ReasonInvalidParams:
		code = jsonrpc2.InvalidParams
	case ReasonBusy:
		code, retryable = -32099, true
	case ReasonInternal:
		code, retryable = jsonrpc2.InternalError, true
	case ReasonContentRefExpired, ReasonInterceptTimeout, ReasonShutdownTimeout,
		ReasonProviderFailed, ReasonProviderInterrupted, ReasonStreamGap:
		retryable = true
	}
	return &jsonrpc2.Error{
		Code:    code,
		Message: fmt.Sprintf(format, args...),
		Data:    fmt.Appendf(nil, `{"reason":%q,"retryable":%t}`, r, retryable),
	}
}
