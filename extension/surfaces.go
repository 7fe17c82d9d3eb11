package extension

// Kinds of surface that a sidecar can publish.
const (
	SurfaceStatus       = "status"
	SurfaceNotification = "notification"
	SurfaceCard         = "card"
	SurfacePanel        = "panel" // a card without Markdown
	SurfaceForm         = "form"
)

// Kinds of question, and of [FormField].
const (
	FieldConfirm     = "confirm"     // answered with a boolean
	FieldInput       = "input"       // answered with a string
	FieldSelect      = "select"      // answered with an option's text
	FieldMultiselect = "multiselect" // answered with a list of options' texts
)

// Severities of a [Status] or a [Notification]. The default is info.
const (
	SeverityInfo  = "info"
	SeverityWarn  = "warn"
	SeverityError = "error"
)

// UIActionDecl declares an action that the user can run.
// ActionID holds only a-z, 0-9 and hyphens.
type UIActionDecl struct {
	ActionID string `json:"actionId"`
	Label    string `json:"label,omitzero"`
}

// UIPublishParams shows a surface, or replaces the one with the same SurfaceID.
type UIPublishParams struct {
	SurfaceID  string `json:"surfaceId"`
	SessionID  string `json:"sessionId"`
	Generation uint64 `json:"generation"`
	Kind       string `json:"kind"`
	// Payload is a [Status], [Notification], [Card] or [Form] to match Kind, or
	// any value that encodes like one.
	Payload any `json:"payload"`
}

// UIRequestParams asks the user one question for each field of Payload.
type UIRequestParams struct {
	SurfaceID  string `json:"surfaceId"`
	SessionID  string `json:"sessionId"`
	Generation uint64 `json:"generation"`
	Kind       string `json:"kind"`
	Payload    Form   `json:"payload"`
}

// UIRequestResult holds the user's answers by field key.
type UIRequestResult struct {
	Cancelled bool           `json:"cancelled"`
	Values    map[string]any `json:"values,omitempty"`
}

// Status is a short label with optional progress, from 0 to 1.
type Status struct {
	Label    string   `json:"label"`
	Detail   string   `json:"detail,omitzero"`
	Severity string   `json:"severity,omitzero"`
	Progress *float64 `json:"progress,omitzero"`
}

// Notification is a message that is shown once.
type Notification struct {
	Title    string `json:"title"`
	Body     string `json:"body,omitzero"`
	Severity string `json:"severity,omitzero"`
}

// Card is a panel. Markdown is shown in preference to Text. Each action is a
// button, and must have been declared in the handshake.
type Card struct {
	Title    string         `json:"title,omitzero"`
	Markdown string         `json:"markdown,omitzero"`
	Text     string         `json:"text,omitzero"`
	Fields   []CardField    `json:"fields,omitempty"`
	Progress *float64       `json:"progress,omitzero"`
	Actions  []UIActionDecl `json:"actions,omitempty"`
}

// CardField is one row of a [Card].
type CardField struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Form is a set of questions.
type Form struct {
	Title   string      `json:"title,omitzero"`
	Message string      `json:"message,omitzero"`
	Fields  []FormField `json:"fields"`
}

// FormField is one question of a [Form].
type FormField struct {
	Key      string   `json:"key"`
	Kind     string   `json:"kind"`
	Label    string   `json:"label,omitzero"`
	Options  []string `json:"options,omitempty"`
	Default  any      `json:"default,omitzero"`
	Required bool     `json:"required,omitzero"`
}
