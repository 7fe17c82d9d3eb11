package extension

import "encoding/json"

// InitializeParams opens the handshake.
type InitializeParams struct {
	ProtocolVersion         string           `json:"protocolVersion"`
	ProtocolID              string           `json:"protocolId"`
	Manifest                Manifest         `json:"manifest"`
	Session                 Session          `json:"session"`
	Capabilities            HostCapabilities `json:"capabilities"`
	DependencySchemaVersion int              `json:"dependencySchemaVersion,omitzero"` // protocol 2
}

// Manifest is what the plugin's manifest declares, as the host read it.
type Manifest struct {
	Intercepts   []string      `json:"intercepts,omitempty"`
	Replaces     []string      `json:"replaces,omitempty"`
	Providers    []string      `json:"providers,omitempty"`
	UIActions    []string      `json:"uiActions,omitempty"`
	Capabilities []string      `json:"capabilities,omitempty"`
	Tools        []string      `json:"tools,omitempty"`
	Provides     []Provision   `json:"provides,omitempty"` // protocol 2
	Requires     []Requirement `json:"requires,omitempty"` // protocol 2
}

// Provision names something that a plugin offers to others.
type Provision struct {
	Namespace  string `json:"namespace"`
	Kind       string `json:"kind"`
	ID         string `json:"id"`
	Version    string `json:"version,omitzero"`
	SchemaHash string `json:"schemaHash,omitzero"`
}

// Requirement names a [Provision] that a plugin needs.
type Requirement struct {
	Namespace    string `json:"namespace"`
	Kind         string `json:"kind"`
	ID           string `json:"id"`
	Version      string `json:"version,omitzero"`
	VersionRange string `json:"versionRange,omitzero"`
	SchemaHash   string `json:"schemaHash,omitzero"`
	Optional     bool   `json:"optional,omitzero"`
}

// Session identifies one run of a sidecar. It does not change while the
// process lives, and SessionID is not a conversation's id.
type Session struct {
	SessionID     string `json:"sessionId"`
	WorkspaceRoot string `json:"workspaceRoot"`
	Generation    uint64 `json:"generation"`
	Epoch         string `json:"epoch,omitzero"` // protocol 2
}

// HostCapabilities describes the host.
type HostCapabilities struct {
	ContentRefs             bool   `json:"contentRefs"`
	UIHost                  string `json:"uiHost"`
	ProtocolVersion         string `json:"protocolVersion"`
	DependencySchemaVersion int    `json:"dependencySchemaVersion,omitzero"` // protocol 2
}

// InitializeResult is what an SDK program declares. The SDK sends it as a
// [Declaration].
type InitializeResult struct {
	// ProtocolVersion may be empty or "1.0" to speak whichever major the host
	// opened with. Any other value is sent as it is.
	ProtocolVersion string
	// Name and Version default to those of the plugin's manifest.
	Name, Version      string
	StateSchemaVersion int
	Capabilities       ServerCapabilities
}

// ServerCapabilities lists what a sidecar does.
type ServerCapabilities struct {
	InterceptEvents []string // the points it subscribes to
	Replaces        []string // the slots it owns
	Providers       []ProviderDescriptor
	UIActions       []UIActionDecl
	Tools           []ToolSpec
	Mentions        []string // the schemes of the mentions that it serves
}

// Declaration is the answer to the handshake as it appears on the wire.
type Declaration struct {
	ProtocolVersion    string               `json:"protocolVersion"`
	Name               string               `json:"name"`
	Version            string               `json:"version"`
	StateSchemaVersion int                  `json:"stateSchemaVersion"`
	Subscriptions      []string             `json:"subscriptions,omitempty"`
	Replaces           []string             `json:"replaces,omitempty"`
	Providers          []ProviderDescriptor `json:"providers,omitempty"`
	UIActions          []UIActionDecl       `json:"uiActions,omitempty"`
	Tools              []string             `json:"tools,omitempty"`
	ToolSpecs          []ToolSpec           `json:"toolSpecs,omitempty"`
	Mentions           []string             `json:"mentions,omitempty"`   // schemes; only for reasonix-ls
	ComponentID        string               `json:"componentId,omitzero"` // protocol 2
	Provides           []Provision          `json:"provides,omitempty"`   // protocol 2
	Requires           []Requirement        `json:"requires,omitempty"`   // protocol 2
}

// ToolSpec describes a tool that a sidecar serves. The model sees it as
// ext__<plugin>__<name>.
type ToolSpec struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
	ReadOnly    bool            `json:"readOnly,omitzero"`
}
