package wire

import "go.lsp.dev/uri"

// NextEdit is the settings of next-edit prediction that are in force.
type NextEdit struct {
	Trigger Trigger `json:"trigger"` // for asking a model
	Repeat  bool    `json:"repeat"`  // a repeated change is offered with no model
}

// VersionedDocument is an open document at one version.
type VersionedDocument struct {
	URI     uri.URI `json:"uri"`
	Version int32   `json:"version"`
}

// InlineEditParams asks for the next edit.
type InlineEditParams struct {
	TextDocument VersionedDocument `json:"textDocument"`
	Position     Position          `json:"position"`
	Context      InlineEditContext `json:"context,omitzero"`
}

// InlineEditContext says why a next edit is asked for.
type InlineEditContext struct {
	TriggerKind int `json:"triggerKind"` // 1 if the user asked, and otherwise 2
}

// InlineEditResult has one edit, or none.
type InlineEditResult struct {
	Edits []InlineEdit `json:"edits"`
}

// InlineEdit offers text in place of a range.
type InlineEdit struct {
	TextDocument VersionedDocument `json:"textDocument"`
	Range        Range             `json:"range"`
	Text         string            `json:"text"`
	Command      InlineEditCommand `json:"command"` // to run once the edit is applied
}

// InlineEditCommand is LSP's Command.
type InlineEditCommand struct {
	Title     string         `json:"title"`
	Command   string         `json:"command"`
	Arguments []LastNextEdit `json:"arguments"`
}

// LastNextEdit names the last edit that was offered in a document.
type LastNextEdit struct {
	URI uri.URI `json:"uri"`
}

// NextEditArgs makes the next edit, in an editor that can't draw it.
type NextEditArgs struct {
	URI      uri.URI  `json:"uri"`
	Position Position `json:"position"`
	Version  *int32   `json:"version,omitzero"` // at which a code action showed the repeated change
}
