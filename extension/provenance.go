package extension

// Source says where some text of a request may have come from.
type Source struct {
	URI string `json:"uri,omitzero"` // empty if Via is [ViaUnknown]
	Via string `json:"via"`
}

// Values of [Source.Via].
const (
	ViaAttachment = "attachment" // the user sent it with a prompt
	ViaMention    = "mention"    // the user named it in a prompt
	ViaTool       = "tool"       // a built-in tool read, searched or changed it
	ViaRules      = "rules"      // it instructs the model, as AGENTS.md does
	ViaNeighbour  = "neighbour"  // it is context for a suggestion in another file
	ViaDocument   = "document"   // it is being edited or completed, or a plugin named it
	ViaUnknown    = "unknown"    // the text, such as a command's output, may be from any file
)

// InferenceDonePayload is the payload of the event InferenceDone.
type InferenceDonePayload struct {
	CallID    string   `json:"callId"`
	Purpose   string   `json:"purpose"`
	Model     string   `json:"model"` // as it was routed
	Plugin    string   `json:"plugin,omitzero"`
	Sources   []Source `json:"sources"`
	Outcome   string   `json:"outcome"`
	BlockedBy string   `json:"blockedBy,omitzero"` // a plugin; empty if the budget blocked the call
	Usage     Usage    `json:"usage"`
	// Estimated says that the tokens were worked out from bytes.
	Estimated bool `json:"estimated,omitzero"`
	// Cost is by currency, and empty for a model with no price.
	Cost   map[string]float64 `json:"cost,omitempty"`
	Millis int64              `json:"millis"`
}

// Values of [InferenceDonePayload.Outcome].
const (
	OutcomeDone    = "done"
	OutcomeBlocked = "blocked"
	OutcomeFailed  = "failed"
	OutcomeStopped = "stopped"
)
