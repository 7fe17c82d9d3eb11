package extension

import "encoding/json"

// Methods that the host sends.
const (
	MethodInitialize       = "extension/initialize"
	MethodInitialized      = "extension/initialized"
	MethodShutdown         = "extension/shutdown"
	MethodIntercept        = "extension/intercept"
	MethodInterceptCancel  = "extension/intercept/cancel"
	MethodEvent            = "extension/event"
	MethodResourcesChanged = "extension/resources/changed"
	MethodCatalog          = "extension/provider/catalog"
	MethodStreamOpen       = "extension/provider/stream/open"
	MethodStreamCancel     = "extension/provider/stream/cancel"
	MethodUIAction         = "extension/ui/action"
	MethodUISubmit         = "extension/ui/submit"
	MethodToolCall         = "extension/tool/call"
)

// Methods that a sidecar sends.
const (
	MethodStreamChunk = "extension/provider/stream/chunk"
	MethodStreamEnd   = "extension/provider/stream/end"
	MethodUIPublish   = "host/ui/publish"
	MethodUIRequest   = "host/ui/request"
	MethodContentRead = "host/content/read"
)

// MaxFrameBytes is the longest line that either side may send, newline included.
const MaxFrameBytes = 8 << 20

// The environment that a host gives a sidecar.
const (
	EnvHost          = "REASONIX_HOST"          // [HostName] here; unset under Reasonix
	EnvHostFeatures  = "REASONIX_HOST_FEATURES" // what the host has, joined by commas
	EnvPluginName    = "REASONIX_PLUGIN_NAME"
	EnvPluginRoot    = "REASONIX_PLUGIN_ROOT"
	EnvPluginVersion = "REASONIX_PLUGIN_VERSION"

	// HostName is the value of [EnvHost] where the editor points exist.
	HostName = "reasonix-ls"
)

// What [EnvHostFeatures] may list.
const (
	FeatureProvenance = "provenance"
	FeatureModel      = "model"
	FeatureDocuments  = "documents"
	FeatureMentions   = "mentions"
)

// InterceptDecision is a sidecar's ruling on an intercept.
type InterceptDecision string

// The rulings that every point takes.
const (
	InterceptDecisionAllow   InterceptDecision = "continue" // pass the payload on unchanged
	InterceptDecisionModify  InterceptDecision = "replace"  // pass the replacement on
	InterceptDecisionConsume InterceptDecision = "block"    // stop here
)

// The verdicts that only permission.decision takes. Each ends the chain.
const (
	PermissionGrant  InterceptDecision = "allow"
	PermissionRefuse InterceptDecision = "deny"
)

// InterceptParams asks a sidecar for a ruling.
type InterceptParams struct {
	Event         string          `json:"event"` // the point's name
	Seq           uint64          `json:"seq"`
	Payload       json.RawMessage `json:"payload"`
	TimeoutMillis int             `json:"timeoutMillis"`
	Externalized  []ContentRef    `json:"externalized,omitempty"`
}

// InterceptCancelParams says that the host no longer waits for a ruling.
type InterceptCancelParams struct {
	Seq uint64 `json:"seq"`
}

// InterceptResult is a ruling. Replacement is the whole new payload, not a patch.
type InterceptResult struct {
	Decision     InterceptDecision `json:"decision"`
	Reason       string            `json:"reason,omitzero"`
	Replacement  json.RawMessage   `json:"replacement,omitzero"`
	Externalized []ContentRef      `json:"externalized,omitempty"`
}

// EventParams gives a sidecar the final payload of a point.
type EventParams struct {
	Event        string          `json:"event"`
	Payload      json.RawMessage `json:"payload"`
	Externalized []ContentRef    `json:"externalized,omitempty"`
}

// ContentRef stands in for a large payload that the host holds.
type ContentRef struct {
	JSONPointer string `json:"jsonPointer"`
	ContentRef  string `json:"contentRef"`
	TotalBytes  int    `json:"totalBytes"`
	SHA256      string `json:"sha256"`
}

// ContentReadParams asks for a page of a [ContentRef].
type ContentReadParams struct {
	ContentRef string `json:"contentRef"`
	Offset     int    `json:"offset"`
}

// ContentReadResult is one page. NextOffset is 0 on the last.
type ContentReadResult struct {
	ContentRef string `json:"contentRef"`
	Offset     int    `json:"offset"`
	Data       []byte `json:"dataBase64"`
	NextOffset int    `json:"nextOffset,omitzero"`
	TotalBytes int    `json:"totalBytes"`
	SHA256     string `json:"sha256"`
	Encoding   string `json:"encoding"`
}

// Accepted is the result of shutdown, stream/open, ui/submit and ui/publish.
type Accepted struct {
	Accepted bool `json:"accepted"`
}

// ShutdownParams gives the time that a sidecar has to stop.
type ShutdownParams struct {
	TimeoutMillis int `json:"timeoutMillis"`
}

// CatalogResult lists a sidecar's models.
type CatalogResult struct {
	Providers []ProviderDescriptor `json:"providers"`
}

// StreamOpenParams starts a model call on a sidecar.
type StreamOpenParams struct {
	StreamID    string  `json:"streamId"`
	ProviderRef string  `json:"providerRef"`
	Model       string  `json:"model,omitzero"`
	Effort      string  `json:"effort,omitzero"`
	Request     Request `json:"request"`
	SeqBase     int64   `json:"seqBase"`
	Generation  uint64  `json:"generation,omitzero"` // protocol 2
	Epoch       string  `json:"epoch,omitzero"`      // protocol 2
}

// StreamChunkParams carries one numbered chunk.
type StreamChunkParams struct {
	StreamID   string `json:"streamId"`
	Seq        int64  `json:"seq"`
	Chunk      Chunk  `json:"chunk"`
	Generation uint64 `json:"generation,omitzero"` // protocol 2
	Epoch      string `json:"epoch,omitzero"`      // protocol 2
}

// StreamEndParams closes a stream. LastSeq is 0 when there were no chunks.
type StreamEndParams struct {
	StreamID    string `json:"streamId"`
	LastSeq     int64  `json:"lastSeq"`
	Error       string `json:"error,omitzero"`
	Interrupted bool   `json:"interrupted,omitzero"`
}

// StreamCancelParams stops a stream.
type StreamCancelParams struct {
	StreamID string `json:"streamId"`
}

// StreamCancelResult says whether the stream was still running.
type StreamCancelResult struct {
	Cancelled bool `json:"cancelled"`
}

// UIActionParams notifies a sidecar that the user ran one of its actions.
type UIActionParams struct {
	ActionID   string            `json:"actionId"`
	SessionID  string            `json:"sessionId"`
	Generation uint64            `json:"generation"`
	Args       map[string]string `json:"args,omitempty"`
}

// UIActionResult is an action's outcome. Message is shown to the user.
type UIActionResult struct {
	Accepted bool   `json:"accepted"`
	Message  string `json:"message,omitzero"`
}

// UISubmitParams carries the answers to a published form, by field key.
type UISubmitParams struct {
	SurfaceID  string         `json:"surfaceId"`
	SessionID  string         `json:"sessionId"`
	Generation uint64         `json:"generation"`
	Values     map[string]any `json:"values"`
}

// ToolCallParams runs a sidecar's tool. Arguments is a JSON value, not text.
type ToolCallParams struct {
	Name          string          `json:"name"`
	Arguments     json.RawMessage `json:"arguments"`
	TimeoutMillis int             `json:"timeoutMillis"`
}

// ToolCallResult is what the model receives.
type ToolCallResult struct {
	Content string `json:"content"`
	IsError bool   `json:"isError,omitzero"`
}
