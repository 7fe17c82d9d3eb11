package extension

// Methods that only reasonix-ls serves. Each needs a requirement in the manifest.
const (
	MethodModelComplete      = "host/model/complete"      // needs [ServiceModel]
	MethodDocumentRead       = "host/document/read"       // needs [ServiceDocuments]
	MethodEditPropose        = "host/edit/propose"        // needs [ServiceDocuments]
	MethodDiagnosticsPublish = "host/diagnostics/publish" // needs [ServiceDocuments]
)

// Methods that reasonix-ls sends to a sidecar whose [Declaration] has Mentions.
const (
	MethodMentionSuggest = "extension/mention/suggest"
	MethodMentionResolve = "extension/mention/resolve"
)

// A manifest asks for a service with a [Requirement] whose Namespace is
// [HostName], whose Kind is [KindHost], and whose ID is the service.
const (
	KindHost         = "host"
	ServiceModel     = "model"
	ServiceDocuments = "documents"
)

// Position is a place in a document, from 0. Character counts UTF-16 code units.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// Range runs from Start up to End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// TextEdit puts NewText in place of Range.
type TextEdit struct {
	Range   Range  `json:"range"`
	NewText string `json:"newText"`
}

// ModelCompleteParams asks the user's model, with no tools and no history.
type ModelCompleteParams struct {
	Messages []Message `json:"messages"`
	// Attach lists files that the host reads, passes through the guards, and
	// adds to the last user message.
	Attach []Attachment `json:"attach,omitempty"`
	// Sources names the files whose text the plugin itself put into Messages.
	Sources        []string        `json:"sources,omitempty"`
	MaxTokens      int             `json:"maxTokens,omitzero"`
	ResponseFormat *ResponseFormat `json:"responseFormat,omitzero"`
}

// Attachment is a file, or the whole lines of it that Range touches.
type Attachment struct {
	URI   string `json:"uri"`
	Range *Range `json:"range,omitzero"`
}

// ModelCompleteResult is the model's whole answer.
type ModelCompleteResult struct {
	Text  string `json:"text"`
	Model string `json:"model"`
	Usage Usage  `json:"usage"`
}

// DocumentReadParams asks for a document as the user sees it.
type DocumentReadParams struct {
	URI string `json:"uri"`
	// Changes asks for [Document.Changes] too.
	Changes bool `json:"changes,omitzero"`
}

// Document is a text at one moment, unsaved changes included.
type Document struct {
	Text string `json:"text"`
	// Version names this text in later edits and diagnostics.
	Version    int    `json:"version"`
	LanguageID string `json:"languageId"`
	// Changes are the runs of whole lines that differ from the last commit or,
	// outside a repository, from the file as it was opened. An empty range
	// marks where lines were deleted.
	Changes []Range `json:"changes,omitempty"`
}

// EditProposeParams puts edits up for the user's review. Their ranges are all
// in the text of Version, and may not overlap.
type EditProposeParams struct {
	URI     string     `json:"uri"`
	Version int        `json:"version"`
	Title   string     `json:"title"`
	Edits   []TextEdit `json:"edits"`
}

// EditProposeResult comes before the user has decided.
type EditProposeResult struct {
	ProposalID string `json:"proposalId"`
}

// DiagnosticsPublishParams replaces a plugin's diagnostics for one document.
// Its result is an [Accepted].
type DiagnosticsPublishParams struct {
	URI     string       `json:"uri"`
	Version int          `json:"version"`
	Items   []Diagnostic `json:"items"`
}

// Diagnostic is a finding. Severity is [SeverityError], [SeverityWarn] or [SeverityInfo].
type Diagnostic struct {
	Range    Range  `json:"range"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Fix      *Fix   `json:"fix,omitzero"`
}

// Fix is offered as its diagnostic's quick fix.
type Fix struct {
	Title string     `json:"title"`
	Edits []TextEdit `json:"edits"`
}

// MentionSuggestParams asks what may follow "@scheme:". Query is what the user has typed of it.
type MentionSuggestParams struct {
	Scheme string `json:"scheme"`
	Query  string `json:"query"`
}

// MentionSuggestResult lists completions, the best first.
type MentionSuggestResult struct {
	Items []MentionItem `json:"items"`
}

// MentionItem is one completion.
type MentionItem struct {
	ID     string `json:"id"`
	Detail string `json:"detail,omitzero"`
}

// MentionResolveParams asks for the text of "@scheme:id".
type MentionResolveParams struct {
	Scheme string `json:"scheme"`
	ID     string `json:"id"`
}

// MentionResolveResult is what the model is given. URI says where the text is
// from; without it, the text's source is unknown.
type MentionResolveResult struct {
	Text string `json:"text"`
	URI  string `json:"uri,omitzero"`
}
