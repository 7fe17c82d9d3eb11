package wire

import (
	"encoding/json"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// SurfaceKind tells what a surface's payload is.
type SurfaceKind string

// The values of [SurfaceKind].
const (
	SurfaceStatus  SurfaceKind = "status"
	SurfaceCard    SurfaceKind = "card"
	SurfaceForm    SurfaceKind = "form"
	SurfaceRemoved SurfaceKind = "removed"
)

// Surface takes the place of any with the same plugin and id.
type Surface struct {
	Plugin    string      `json:"plugin"`
	SurfaceID string      `json:"surfaceId"`
	Kind      SurfaceKind `json:"kind"`
	Payload   any         `json:"payload,omitzero" oneof:"StatusLine Card Form"`
}

// StatusLine is a short label.
type StatusLine struct {
	Label    string   `json:"label"`
	Detail   string   `json:"detail,omitzero"`
	Severity string   `json:"severity,omitzero"` // info, warn or error
	Progress *float64 `json:"progress,omitzero"` // from 0 to 1
}

// Card is a panel.
type Card struct {
	Title    string      `json:"title,omitzero"`
	Markdown string      `json:"markdown,omitzero"`
	Text     string      `json:"text,omitzero"` // plain, for when there is no markdown
	Fields   []CardField `json:"fields,omitempty"`
	Progress *float64    `json:"progress,omitzero"` // from 0 to 1
	Actions  []Button    `json:"actions,omitempty"`
}

// CardField is one row of a card.
type CardField struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Button runs a plugin's action.
type Button struct {
	ActionID string `json:"actionId"`
	Label    string `json:"label,omitzero"`
}

func buttonOf(a extension.UIActionDecl) Button { return Button(a) }

// SurfaceOf converts a surface for the wire.
func SurfaceOf(s ui.Surface) Surface {
	surface := Surface{Plugin: s.Plugin, SurfaceID: s.ID, Kind: SurfaceRemoved}
	switch card := s.Card; {
	case s.Status != nil:
		surface.Kind, surface.Payload = SurfaceStatus, StatusLine(*s.Status)
	case card != nil:
		fields := listOf(card.Fields, func(f extension.CardField) CardField { return CardField(f) })
		surface.Kind, surface.Payload = SurfaceCard, Card{card.Title, card.Markdown, card.Text, fields, card.Progress, listOf(card.Actions, buttonOf)}
	case s.Form != nil:
		surface.Kind, surface.Payload = SurfaceForm, formOf(ui.Question{Form: *s.Form, Plugin: s.Plugin})
	}
	return surface
}

// ActionArgs runs a plugin's action.
type ActionArgs struct {
	Plugin   string  `json:"plugin"`
	ActionID string  `json:"actionId"`
	Args     Strings `json:"args,omitempty"`
	Wait     bool    `json:"wait,omitzero"`
}

// Strings holds an action's arguments. A value of another type is passed on as its JSON.
type Strings map[string]string

// UnmarshalJSON takes Lua's empty table, and values that are not strings.
func (s *Strings) UnmarshalJSON(data []byte) error {
	var values map[string]json.RawMessage
	err := jsonx.UnmarshalTable(data, &values)
	*s = Strings{}
	for name, raw := range values {
		var text string
		if jsonx.Unmarshal(raw, &text) != nil {
			text = string(raw)
		}
		(*s)[name] = text
	}
	return err
}

// ActionResult is a plugin's answer to an action. It comes only with wait.
type ActionResult struct {
	Accepted bool   `json:"accepted"`
	Message  string `json:"message,omitzero"`
}

// SubmitArgs answers a surface of the kind form.
type SubmitArgs struct {
	Plugin    string  `json:"plugin"`
	SurfaceID string  `json:"surfaceId"`
	Values    *Values `json:"values,omitzero"` // without it, the form is dismissed
}

// PanelArgs shows a card as a Markdown file.
type PanelArgs struct {
	Plugin    string `json:"plugin"`
	SurfaceID string `json:"surfaceId"`
}

// PanelResult names the file that shows a card.
type PanelResult struct {
	URI uri.URI `json:"uri"`
}
