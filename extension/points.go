package extension

import "encoding/json"

// Reasonix's hook points.
const (
	PointSessionStart       = "session.start"
	PointSessionEnd         = "session.end"
	PointSessionLoad        = "session.load"
	PointSessionSave        = "session.save"
	PointSessionRotate      = "session.rotate"
	PointInputReceive       = "input.receive"
	PointAgentBeforeStart   = "agent.before_start"
	PointSystemPromptBuild  = "system_prompt.build"
	PointContextPrepare     = "context.prepare"
	PointProviderRequest    = "provider.request"
	PointProviderResponse   = "provider.response"
	PointToolBefore         = "tool.before"
	PointToolAfter          = "tool.after"
	PointPermissionDecision = "permission.decision"
	PointCompactionPrepare  = "compaction.prepare"
	PointCompactionComplete = "compaction.complete"
	PointFrontendEvent      = "frontend.event"
)

// The editor points, which only reasonix-ls fires.
const (
	PointResourcesChanged = "ResourcesChanged"
	PointResourceLoad     = "ResourceLoad"
	PointInferenceRequest = "InferenceRequest"
	PointInferenceDone    = "InferenceDone" // only an event
	PointConfigChange     = "ConfigChange"
	PointUINotify         = "UINotify"
	PointUIAction         = "UIAction"
	PointShutdown         = "Shutdown"
)

// IsHookPoint reports whether name is one of Reasonix's 17 points.
func IsHookPoint(name string) bool {
	switch name {
	case PointSessionStart, PointSessionEnd, PointSessionLoad, PointSessionSave, PointSessionRotate,
		PointInputReceive, PointAgentBeforeStart, PointSystemPromptBuild, PointContextPrepare,
		PointProviderRequest, PointProviderResponse, PointToolBefore, PointToolAfter,
		PointPermissionDecision, PointCompactionPrepare, PointCompactionComplete, PointFrontendEvent:
		return true
	}
	return false
}

// IsEditorPoint reports whether name is one of the editor points.
func IsEditorPoint(name string) bool {
	switch name {
	case PointResourcesChanged, PointResourceLoad, PointInferenceRequest, PointInferenceDone, PointConfigChange,
		PointUINotify, PointUIAction, PointShutdown:
		return true
	}
	return false
}

// Replacement slots. A slot has one owner, which is called after the chain.
const (
	SlotSystemPrompt     = "system_prompt"
	SlotContext          = "context"
	SlotProviderRequest  = "provider_request"
	SlotProviderResponse = "provider_response"
	SlotCompaction       = "compaction"
	SlotPermission       = "permission"
	SlotSessionPolicy    = "session_policy"
	SlotFrontendEvents   = "frontend_events"
)

// Why a model is called, or a text is loaded for one.
const (
	PurposeChat       = "chat"
	PurposeEdit       = "edit"
	PurposeCompletion = "completion"
	PurposeTool       = "tool"
	PurposeSummary    = "summary"
	PurposePlugin     = "plugin" // a plugin's own call
)

// Values of [ResourcesChangedPayload.Change].
const (
	ChangeOpened  = "opened"
	ChangeSaved   = "saved"
	ChangeClosed  = "closed"
	ChangeCreated = "created"
	ChangeChanged = "changed"
	ChangeDeleted = "deleted"
)

// InputPayload is the payload of input.receive.
type InputPayload struct {
	Text string `json:"text,omitzero"`
}

// AgentStartPayload is the payload of agent.before_start.
type AgentStartPayload struct {
	Model     string `json:"model,omitzero"`
	ToolCount int    `json:"toolCount,omitzero"`
	SessionID string `json:"sessionId,omitzero"`
}

// SystemPromptPayload is the payload of system_prompt.build.
type SystemPromptPayload struct {
	Prompt        string `json:"prompt,omitzero"`
	WorkspaceRoot string `json:"workspaceRoot,omitzero"`
}

// ContextPayload is the payload of context.prepare.
type ContextPayload struct {
	Messages []Message `json:"messages,omitzero"`
}

// ProviderRequestPayload is the payload of provider.request.
type ProviderRequestPayload struct {
	Request Request `json:"request"`
}

// ProviderResponsePayload is the payload of provider.response.
type ProviderResponsePayload struct {
	Text      string     `json:"text,omitzero"`
	Reasoning string     `json:"reasoning,omitzero"`
	Signature string     `json:"signature,omitzero"`
	Calls     []ToolCall `json:"calls,omitempty"`
	Usage     *Usage     `json:"usage,omitzero"`
}

// ToolBeforePayload is the payload of tool.before. Arguments is JSON text.
type ToolBeforePayload struct {
	Name      string `json:"name,omitzero"`
	Arguments string `json:"arguments,omitzero"`
}

// PermissionPayload is the payload of permission.decision.
// HostDecision is "allow" or "deny".
type PermissionPayload struct {
	Name         string `json:"name,omitzero"`
	Arguments    string `json:"arguments,omitzero"`
	ReadOnly     bool   `json:"readOnly,omitzero"`
	HostDecision string `json:"hostDecision,omitzero"`
}

// ToolAfterPayload is the payload of tool.after.
type ToolAfterPayload struct {
	Name      string `json:"name,omitzero"`
	Arguments string `json:"arguments,omitzero"`
	Result    string `json:"result,omitzero"`
	IsError   bool   `json:"isError,omitzero"`
}

// CompactionPreparePayload is the payload of compaction.prepare.
type CompactionPreparePayload struct {
	Messages []Message `json:"messages,omitzero"`
	Guidance string    `json:"guidance,omitzero"`
}

// CompactionCompletePayload is the payload of compaction.complete.
type CompactionCompletePayload struct {
	Summary string `json:"summary,omitzero"`
}

// SessionPayload is the payload of the five session points.
// Phase is the part of the point's name after the dot.
type SessionPayload struct {
	SessionPath string `json:"sessionPath,omitzero"`
	Phase       string `json:"phase,omitzero"`
}

// FrontendEventPayload is the payload of frontend.event.
type FrontendEventPayload struct {
	Kind   string `json:"kind,omitzero"`
	Text   string `json:"text,omitzero"`
	Detail string `json:"detail,omitzero"`
}

// ResourcesChangedPayload is the payload of ResourcesChanged.
type ResourcesChangedPayload struct {
	URI    string `json:"uri"`
	Change string `json:"change"`
	// Excluded says that no model may see the file.
	Excluded bool `json:"excluded,omitzero"`
}

// ResourceLoadPayload is the payload of ResourceLoad. Text is whole lines.
type ResourceLoadPayload struct {
	URI        string `json:"uri"`
	LanguageID string `json:"languageId"`
	Purpose    string `json:"purpose"`
	Text       string `json:"text"`
}

// InferenceRequestPayload is the payload of InferenceRequest.
// A replacement may change Model and Request, and set Pin. The host restores
// CallID, ConversationID, Plugin and Sources after each.
type InferenceRequestPayload struct {
	Purpose string  `json:"purpose"`
	Model   string  `json:"model"`
	URI     string  `json:"uri,omitzero"`
	Request Request `json:"request"`

	CallID         string `json:"callId"` // also in the call's InferenceDone
	ConversationID string `json:"conversationId,omitzero"`
	Plugin         string `json:"plugin,omitzero"` // the one that made the call
	// Sources names each file whose text Request may hold.
	Sources []Source `json:"sources"`
	// Pin fixes Model: a later replacement that changes it refuses the call.
	Pin bool `json:"pin,omitzero"`
}

// ConfigChangePayload is the payload of ConfigChange. Source is "editor" or
// "file". Settings holds default_model, completion, edit and privacy, keyed as
// in config.toml.
type ConfigChangePayload struct {
	Source   string          `json:"source"`
	Settings json.RawMessage `json:"settings"`
}

// UINotifyPayload is the payload of UINotify. Plugin is empty when the
// notification is the server's own.
type UINotifyPayload struct {
	Plugin   string `json:"plugin,omitzero"`
	Title    string `json:"title"`
	Body     string `json:"body,omitzero"`
	Severity string `json:"severity,omitzero"`
}

// UIActionPayload is the payload of UIAction.
type UIActionPayload struct {
	Plugin   string            `json:"plugin"`
	ActionID string            `json:"actionId"`
	Args     map[string]string `json:"args,omitempty"`
}

// ShutdownPayload is the payload of Shutdown. Reason is "exit" or "reload".
type ShutdownPayload struct {
	Reason string `json:"reason"`
}
