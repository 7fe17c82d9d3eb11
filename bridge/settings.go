package bridge

import (
	"context"
	"encoding/json"

	"github.com/reasonix-ls/reasonix-ls/bridge/lsp"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

// settings passes the editor's settings to the app.
type settings struct{ session }

// section is the name of our editor settings.
const section = "reasonix-ls"

type configurationParams struct {
	Settings json.RawMessage `json:"settings"`
}

func (s settings) didChange(p configurationParams) {
	var sections map[string]json.RawMessage
	_ = jsonx.Unmarshal(p.Settings, &sections) // Anything else only says that something changed.
	if ours, pushed := sections[section]; pushed || !s.client.PullSettings {
		s.app.Settings.FromEditor(func(context.Context) ([]byte, error) { return ours, nil })
	} else {
		s.pull()
	}
}

func (s settings) pull() {
	if !s.client.PullSettings {
		return
	}
	s.app.Settings.FromEditor(func(ctx context.Context) ([]byte, error) {
		var sections []json.RawMessage
		params := map[string]any{"items": []map[string]string{{"section": section}}}
		if err := s.client.Call(ctx, lsp.MethodWorkspaceConfiguration, params, &sections); err != nil || len(sections) == 0 {
			return nil, err
		}
		return sections[0], nil
	})
}
