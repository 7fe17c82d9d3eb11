package extension

import "encoding/json"

// Roles of a [Message].
const (
	RoleSystem    = "system"
	RoleUser      = "user"
	RoleAssistant = "assistant"
	RoleTool      = "tool"
)

// Names of the user messages in a completion's [Request].
const (
	NameContext = "context" // a piece of another file; any number
	NamePrefix  = "prefix"  // the text before the cursor
	NameSuffix  = "suffix"  // the text after it
)

// Message is one entry of a conversation.
type Message struct {
	Role               string     `json:"role,omitzero"`
	Content            string     `json:"content,omitzero"`
	Images             []string   `json:"images,omitempty"` // data URLs
	ReasoningContent   string     `json:"reasoning_content,omitzero"`
	ReasoningSignature string     `json:"reasoning_signature,omitzero"`
	ToolCalls          []ToolCall `json:"tool_calls,omitempty"`
	ToolCallID         string     `json:"tool_call_id,omitzero"`
	Name               string     `json:"name,omitzero"`
}

// ToolCall is a model's request to run a tool. Arguments is JSON text.
type ToolCall struct {
	ID               string `json:"id"`
	Name             string `json:"name"`
	Arguments        string `json:"arguments"`
	ThoughtSignature string `json:"thought_signature,omitzero"`
}

// ToolSchema offers a tool to a model. Parameters is a JSON Schema object.
type ToolSchema struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitzero"`
	Parameters  json.RawMessage `json:"parameters"`
}

// Request is one model call, in a form that no vendor owns.
type Request struct {
	Messages       []Message       `json:"messages"`
	Tools          []ToolSchema    `json:"tools"`
	MaxTokens      int             `json:"maxTokens"` // 0 leaves the limit to the provider
	Temperature    *float64        `json:"temperature,omitzero"`
	ResponseFormat *ResponseFormat `json:"responseFormat,omitzero"`
}

// ResponseFormat asks for a kind of answer, such as "json_object".
type ResponseFormat struct {
	Type string `json:"type"`
}

// Usage counts the tokens of one model call.
type Usage struct {
	PromptTokens     int    `json:"promptTokens"`
	CompletionTokens int    `json:"completionTokens"`
	TotalTokens      int    `json:"totalTokens"`
	CacheHitTokens   int    `json:"cacheHitTokens"`
	CacheMissTokens  int    `json:"cacheMissTokens"`
	ReasoningTokens  int    `json:"reasoningTokens"`
	FinishReason     string `json:"finishReason,omitzero"`
}

// Values of [Usage.FinishReason] that the host acts on.
const (
	FinishStop      = "stop"
	FinishToolCalls = "tool_calls"
	FinishLength    = "length" // the answer was cut off at the token limit
)

// Types of a [Chunk].
const (
	ChunkText              = "text"
	ChunkReasoning         = "reasoning"
	ChunkToolCallStart     = "tool_call_start"
	ChunkToolCallArgsDelta = "tool_call_args_delta"
	ChunkToolCall          = "tool_call"
	ChunkUsage             = "usage"
	ChunkDone              = "done"
	ChunkError             = "error"
)

// Chunk is one piece of a model's streamed answer.
type Chunk struct {
	Type       string        `json:"type"`
	Text       string        `json:"text,omitzero"`
	Signature  string        `json:"signature,omitzero"`
	ToolCall   *ToolCall     `json:"toolCall,omitzero"`
	ArgChars   int           `json:"argChars,omitzero"`
	Usage      *Usage        `json:"usage,omitzero"`
	Error      *ChunkFailure `json:"error,omitzero"`
	Generation uint64        `json:"generation,omitzero"` // protocol 2
	Epoch      string        `json:"epoch,omitzero"`      // protocol 2
}

// ChunkFailure is the error that a chunk of type [ChunkError] carries.
type ChunkFailure struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// ProviderDescriptor declares a model that a sidecar serves.
// Ref has the form plugin/<plugin id>/<provider>/<model>.
type ProviderDescriptor struct {
	Ref                            string   `json:"ref"`
	DisplayName                    string   `json:"displayName,omitzero"`
	Model                          string   `json:"model,omitzero"`
	ContextWindow                  int      `json:"contextWindow,omitzero"`
	PricingCurrency                string   `json:"pricingCurrency,omitzero"`
	CacheHitPerMillion             float64  `json:"cacheHitPerMillion,omitzero"`
	InputPerMillion                float64  `json:"inputPerMillion,omitzero"`
	OutputPerMillion               float64  `json:"outputPerMillion,omitzero"`
	Vision                         bool     `json:"vision,omitzero"`
	Tools                          bool     `json:"tools,omitzero"`
	Reasoning                      bool     `json:"reasoning,omitzero"`
	Efforts                        []string `json:"efforts,omitempty"`
	DefaultEffort                  string   `json:"defaultEffort,omitzero"`
	ToolCallReasoning              bool     `json:"toolCallReasoning,omitzero"`
	ReasoningRoundTrip             bool     `json:"reasoningRoundTrip,omitzero"`
	WarnOnMissingToolCallReasoning bool     `json:"warnOnMissingToolCallReasoning,omitzero"`
	InputModalities                []string `json:"inputModalities,omitempty"` // protocol 2
}
