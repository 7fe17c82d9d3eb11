package bridge

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/lsp"
	"github.com/reasonix-ls/reasonix-ls/bridge/plain"
	"github.com/reasonix-ls/reasonix-ls/bridge/rich"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/internal/agent"
	"github.com/reasonix-ls/reasonix-ls/internal/app"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/proc"
	"github.com/reasonix-ls/reasonix-ls/internal/realpath"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

type folder struct {
	URI uri.URI `json:"uri"`
}

type initializeParams struct {
	ClientInfo jsonx.Table[struct {
		Name string `json:"name"`
	}] `json:"clientInfo"`
	ProcessID        int                   `json:"processId"`
	RootURI          uri.URI               `json:"rootUri"`
	RootPath         string                `json:"rootPath"`
	WorkspaceFolders jsonx.Table[[]folder] `json:"workspaceFolders"`
	Options          jsonx.Table[struct {
		Untrusted bool `json:"untrusted"`
	}] `json:"initializationOptions"`
	Capabilities jsonx.Table[struct {
		General jsonx.Table[struct {
			PositionEncodings []workspace.Encoding `json:"positionEncodings"`
		}] `json:"general"`
		Window jsonx.Table[struct {
			WorkDoneProgress bool `json:"workDoneProgress"`
		}] `json:"window"`
		Workspace jsonx.Table[struct {
			Configuration bool                 `json:"configuration"`
			Watched       jsonx.Table[dynamic] `json:"didChangeWatchedFiles"`
			Settings      jsonx.Table[dynamic] `json:"didChangeConfiguration"`
			Edit          jsonx.Table[struct {
				DocumentChanges bool                  `json:"documentChanges"`
				FileOperations  jsonx.Table[[]string] `json:"resourceOperations"`
			}] `json:"workspaceEdit"`
		}] `json:"workspace"`
		TextDocument jsonx.Table[struct {
			InlineCompletion json.RawMessage `json:"inlineCompletion"`
		}] `json:"textDocument"`
		Experimental jsonx.Table[struct {
			Reasonix any                         `json:"reasonix"`
			Features jsonx.Table[[]wire.Feature] `json:"reasonixFeatures"`
		}] `json:"experimental"`
	}] `json:"capabilities"`
}

type dynamic struct {
	Registration bool `json:"dynamicRegistration"`
}

// initialize chooses the presenter. Nothing else asks which kind of client there is.
func (s *server) initialize(p initializeParams) (job[map[string]any], error) {
	s.starting.Lock()
	defer s.starting.Unlock()
	if !s.phase.CompareAndSwap(int32(phaseNew), int32(phaseRunning)) {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	}
	s.client.Traits = p.traits()
	start := app.Session{Lifetime: s.client.Ctx, Editor: s.client, Roots: p.roots(), Encoding: s.client.Encoding, Untrusted: p.Options.V.Untrusted,
		Writing: agent.InSets, CanMove: s.client.Can("rename"), CanDelete: s.client.Can("delete")}
	var triggers []string // of textDocument/completion
	if !s.client.InlineCompletion {
		triggers = []string{".", "(", " "}
	}
	var chosen presenter
	standard := plain.NewStandard(s.client, s.setup.ViewsDir())
	if p.isEglot() && filepath.IsAbs(p.RootPath) { // Unlike rootUri, that keeps its links.
		standard.JoinEmacsProject(p.RootPath)
	}
	if p.Capabilities.V.Experimental.V.Reasonix == true {
		chosen, start.SavesOnAnswer = rich.New(standard), true
		start.Features = rich.Features(s.client)
		if start.Features.Files == nil {
			start.FixedChoices, start.Writing, start.CanMove, start.CanDelete = true, agent.OneByOne, false, false
		}
	} else {
		chosen, triggers = plain.New(standard), append(triggers, "/", "@", ":") // for the chat file
	}
	start.Presenter = chosen
	s.session = session{app.Start(s.setup, start), s.client, chosen}
	chosen.Attach(s.session.app)
	s.commands, s.completions = newCommands(s.session), &completions{session: s.session}
	// An editor in another container gives an id that means nothing here.
	if p.ProcessID > 0 && proc.Alive(p.ProcessID) {
		s.client.Tasks.Go(func() { s.watchEditor(p.ProcessID) })
	}
	return ready(map[string]any{
		"serverInfo":   map[string]any{"name": "reasonix-ls", "version": s.setup.Version},
		"capabilities": s.capabilities(triggers),
	}), nil
}

func (p initializeParams) traits() client.Traits {
	c, helix := p.Capabilities.V, p.ClientInfo.V.Name == "helix"
	inline := c.TextDocument.V.InlineCompletion
	edit := c.Workspace.V.Edit.V
	return client.Traits{
		Encoding:         pickEncoding(c.General.V.PositionEncodings),
		Progress:         c.Window.V.WorkDoneProgress,
		InlineCompletion: len(inline) > 0 && string(inline) != "null",
		PullSettings:     c.Workspace.V.Configuration,
		RegisterSettings: c.Workspace.V.Settings.V.Registration,
		WatchFiles:       c.Workspace.V.Watched.V.Registration,
		Features:         c.Experimental.V.Features.V,
		// Rich clients need not say so, and file operations can come in no other form.
		DocumentChanges: edit.DocumentChanges || len(edit.FileOperations.V) > 0 || c.Experimental.V.Reasonix == true,
		FileOperations:  edit.FileOperations.V,

		DrawsNextEdits:        c.Experimental.V.Reasonix == true,
		BlocksOnCommands:      p.isEglot(),
		DialogsTakeKeys:       p.isEglot(),
		CRIsText:              helix || p.ClientInfo.V.Name == "Neovim",
		ProgressHidesMessages: helix, BlockCursor: helix, SortsActions: helix, HidesResults: helix, EditsStickToPages: helix,
	}
}

func (p initializeParams) isEglot() bool { return p.ClientInfo.V.Name == "Eglot" }

func (p initializeParams) roots() (roots []string) {
	folders := p.WorkspaceFolders.V
	if len(folders) == 0 {
		folders = []folder{{p.RootURI}}
	}
	for _, f := range folders {
		if path := workspace.PathOf(f.URI); path != "" {
			roots = append(roots, path)
		}
	}
	// Outside a repository, Helix names only its working directory. The model's
	// tools read the workspace unasked, so the whole home folder is not made one.
	if len(roots) == 0 && filepath.IsAbs(p.RootPath) && !holdsHome(p.RootPath) {
		roots = []string{p.RootPath}
	}
	return roots
}

func holdsHome(dir string) bool {
	home, _ := os.UserHomeDir()
	home, _ = realpath.Existing(home)
	dir, _ = realpath.Existing(dir)
	return realpath.Inside(dir, home)
}

func (s *server) capabilities(triggers []string) map[string]any {
	capabilities := map[string]any{
		"inlineCompletionProvider": map[string]any{},
		"positionEncoding":         string(s.client.Encoding),
		"textDocumentSync":         map[string]any{"openClose": true, "change": lsp.SyncIncremental, "save": map[string]any{}},
		"codeActionProvider":       true,
		"executeCommandProvider":   map[string]any{"commands": s.commands.names()},
		"workspace":                map[string]any{"workspaceFolders": map[string]any{"supported": true, "changeNotifications": true}},
		"experimental":             map[string]any{"reasonix": true, "reasonixNextEdit": true},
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
		case <-s.client.Ctx.Done():
			return
		}
	}
	s.leave(errors.New("the editor's process is gone"))
}

func (s *server) onInitialized() {
	if !s.client.SetReady() {
		return
	}
	settings{s.session}.pull()
	var wanted []lsp.Registration
	if s.client.WatchFiles {
		wanted = append(wanted, lsp.Registration{ID: "files", Method: lsp.MethodWorkspaceDidChangeWatchedFiles,
			Options: []byte(`{"watchers":[{"globPattern":"**/*"}]}`)})
	}
	if s.client.RegisterSettings {
		wanted = append(wanted, lsp.Registration{ID: "settings", Method: lsp.MethodWorkspaceDidChangeConfiguration,
			Options: []byte(`{"section":"` + section + `"}`)})
	}
	if len(wanted) > 0 {
		s.client.Tasks.Go(func() {
			if err := s.client.Call(s.client.Ctx, lsp.MethodClientRegisterCapability, map[string]any{"registrations": wanted}, nil); err != nil {
				s.log.Debug("registration failed", zap.Error(err))
			}
		})
	}
}
