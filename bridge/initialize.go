package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/internal/app"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/proc"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

type folder struct {
	URI uri.URI `json:"uri"`
}

type initializeParams struct {
	ClientInfo table[struct {
		Name string `json:"name"`
	}] `json:"clientInfo"`
	ProcessID        int             `json:"processId"`
	RootURI          uri.URI         `json:"rootUri"`
	RootPath         string          `json:"rootPath"`
	WorkspaceFolders table[[]folder] `json:"workspaceFolders"`
	Options          table[struct {
		Untrusted bool `json:"untrusted"`
	}] `json:"initializationOptions"`
	Capabilities table[struct {
		General table[struct {
			PositionEncodings []workspace.Encoding `json:"positionEncodings"`
		}] `json:"general"`
		Window table[struct {
			WorkDoneProgress bool `json:"workDoneProgress"`
		}] `json:"window"`
		Workspace table[struct {
			Configuration bool           `json:"configuration"`
			Watched       table[dynamic] `json:"didChangeWatchedFiles"`
			Settings      table[dynamic] `json:"didChangeConfiguration"`
		}] `json:"workspace"`
		TextDocument table[struct {
			InlineCompletion json.RawMessage `json:"inlineCompletion"`
		}] `json:"textDocument"`
		Experimental table[struct {
			Reasonix any `json:"reasonix"`
		}] `json:"experimental"`
	}] `json:"capabilities"`
}

type dynamic struct {
	Registration bool `json:"dynamicRegistration"`
}

// table is a JSON object or array that may arrive as the other when it is
// empty, since Lua can't tell them apart.
type table[T any] struct{ V T }

func (t *table[T]) UnmarshalJSON(data []byte) error {
	if err := jsonx.Unmarshal(data, &t.V); err != nil && !slices.Contains([]string{"{}", "[]", "{ }", "[ ]"}, string(data)) {
		return err
	}
	return nil
}

// client is what the editor can do.
type client struct {
	rich             bool // draws its own UI from reasonix/… messages
	helix            bool // has the habits that helix.go allows for
	progress         bool
	inlineCompletion bool
	pullSettings     bool
	registerSettings bool
	watchFiles       bool
}

func (s *server) initialize(p initializeParams) (job, error) {
	s.starting.Lock()
	defer s.starting.Unlock()
	if !s.phase.CompareAndSwap(int32(phaseNew), int32(phaseRunning)) {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	}
	c := p.Capabilities.V
	inline := c.TextDocument.V.InlineCompletion
	s.client = client{
		rich:             c.Experimental.V.Reasonix == true,
		helix:            p.ClientInfo.V.Name == "helix",
		progress:         c.Window.V.WorkDoneProgress,
		inlineCompletion: len(inline) > 0 && string(inline) != "null",
		pullSettings:     c.Workspace.V.Configuration,
		registerSettings: c.Workspace.V.Settings.V.Registration,
		watchFiles:       c.Workspace.V.Watched.V.Registration,
	}
	session := app.Session{Frontend: frontend{s}, Editor: frontend{s},
		Encoding: pickEncoding(c.General.V.PositionEncodings), Untrusted: p.Options.V.Untrusted}
	folders := p.WorkspaceFolders.V
	if len(folders) == 0 {
		folders = []folder{{p.RootURI}}
	}
	for _, f := range folders {
		if path := workspace.PathOf(f.URI); path != "" {
			session.Roots = append(session.Roots, path)
		}
	}
	// Outside a repository, Helix names only its working directory. The model's
	// tools read the workspace unasked, so the whole home folder is not made one.
	if len(session.Roots) == 0 && filepath.IsAbs(p.RootPath) && !holdsHome(p.RootPath) {
		session.Roots = []string{p.RootPath}
	}
	s.views.parent = s.setup.ViewsDir()
	s.app = app.Start(s.setup, session)
	// An editor in another container gives an id that means nothing here.
	if p.ProcessID > 0 && proc.Alive(p.ProcessID) {
		s.background(func() { s.watchEditor(p.ProcessID) })
	}
	return ready(map[string]any{
		"serverInfo":   map[string]any{"name": "reasonix-ls", "version": s.setup.Version},
		"capabilities": s.capabilities(session.Encoding),
	}), nil
}

func holdsHome(dir string) bool {
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	dir, _ = filepath.EvalSymlinks(dir)
	below, err := filepath.Rel(dir, home)
	return err == nil && filepath.IsLocal(below)
}

func (s *server) capabilities(encoding workspace.Encoding) map[string]any {
	capabilities := map[string]any{
		"inlineCompletionProvider": map[string]any{},
		"positionEncoding":         string(encoding),
		"textDocumentSync":         map[string]any{"openClose": true, "change": int(protocol.TextDocumentSyncKindIncremental), "save": map[string]any{}},
		"codeActionProvider":       true,
		"executeCommandProvider":   map[string]any{"commands": commandNames()},
		"workspace":                map[string]any{"workspaceFolders": map[string]any{"supported": true, "changeNotifications": true}},
		"experimental":             map[string]any{"reasonix": true},
	}
	var triggers []string
	if !s.client.inlineCompletion {
		triggers = append(triggers, ".", "(", " ")
	}
	if !s.client.rich {
		triggers = append(triggers, "/", "@") // for the chat file
	}
	if len(triggers) > 0 {
		capabilities["completionProvider"] = map[string]any{"triggerCharacters": triggers}
	}
	return capabilities
}

func pickEncoding(offered []workspace.Encoding) workspace.Encoding {
	for _, encoding := range []workspace.Encoding{workspace.UTF16, workspace.UTF8, workspace.UTF32} {
		if slices.Contains(offered, encoding) {
			return encoding
		}
	}
	return workspace.UTF16
}

func (s *server) watchEditor(pid int) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for proc.Alive(pid) {
		select {
		case <-ticker.C:
		case <-s.ctx.Done():
			return
		}
	}
	s.leave(errors.New("the editor's process is gone"))
}

func (s *server) onInitialized() {
	if closed(s.initialized) {
		return
	}
	close(s.initialized)
	s.pullSettings()
	var wanted []protocol.Registration
	if s.client.watchFiles {
		wanted = append(wanted, protocol.Registration{ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles,
			RegisterOptions: protocol.LSPAny(`{"watchers":[{"globPattern":"**/*"}]}`)})
	}
	if s.client.registerSettings {
		wanted = append(wanted, protocol.Registration{ID: "settings", Method: protocol.MethodWorkspaceDidChangeConfiguration,
			RegisterOptions: protocol.LSPAny(`{"section":"` + section + `"}`)})
	}
	if len(wanted) > 0 {
		s.background(func() {
			if err := s.call(s.ctx, protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{Registrations: wanted}, nil); err != nil {
				s.log.Debug("registration failed", zap.Error(err))
			}
		})
	}
}

// section is the name of our editor settings.
const section = "reasonix-ls"

type configurationParams struct {
	Settings json.RawMessage `json:"settings"`
}

func (s *server) didChangeConfiguration(p configurationParams) {
	var sections map[string]json.RawMessage
	_ = jsonx.Unmarshal(p.Settings, &sections) // Anything else only says that something changed.
	if ours, pushed := sections[section]; pushed || !s.client.pullSettings {
		s.app.SetEditorSettings(func(context.Context) ([]byte, error) { return ours, nil })
	} else {
		s.pullSettings()
	}
}

func (s *server) pullSettings() {
	if !s.client.pullSettings {
		return
	}
	s.app.SetEditorSettings(func(ctx context.Context) ([]byte, error) {
		var sections []json.RawMessage
		params := &protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{{Section: new(section)}}}
		if err := s.call(ctx, protocol.MethodWorkspaceConfiguration, params, &sections); err != nil || len(sections) == 0 {
			return nil, err
		}
		return sections[0], nil
	})
}
