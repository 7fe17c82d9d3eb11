package bridge

import (
	"cmp"
	"context"
	"runtime"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/chatfile"
	"github.com/reasonix-ls/reasonix-ls/internal/complete"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// status is the result of the status command, and the body of reasonix/status.
type status struct {
	Version    string          `json:"version"`
	Plugins    []pluginStatus  `json:"plugins"`
	Models     []modelStatus   `json:"models"`
	Model      string          `json:"model"` // the default
	Usage      inference.Usage `json:"usage"`
	Completion complete.Status `json:"completion"`
	Surfaces   []surfaceParams `json:"surfaces"`
	Config     string          `json:"config"`
	Problem    string          `json:"problem,omitzero"` // with the config
	Runtime    *runtimeStatus  `json:"runtime,omitzero"`
}

type runtimeStatus struct {
	Goroutines int    `json:"goroutines"`
	HeapBytes  uint64 `json:"heapBytes"`
}

// measureRuntime collects garbage first, so it runs only on request.
func measureRuntime() *runtimeStatus {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return &runtimeStatus{runtime.NumGoroutine(), stats.HeapAlloc}
}

type pluginStatus struct {
	Name        string                   `json:"name"`
	State       string                   `json:"state"`
	Version     string                   `json:"version,omitzero"`
	Description string                   `json:"description,omitzero"`
	Required    bool                     `json:"required,omitzero"`
	Protocol    int                      `json:"protocol,omitzero"`
	PID         int                      `json:"pid,omitzero"`
	Error       string                   `json:"error,omitzero"`
	Warnings    []string                 `json:"warnings,omitempty"`
	Actions     []extension.UIActionDecl `json:"actions,omitempty"`
}

type modelStatus struct {
	Ref string `json:"ref"`
}

func (s *server) status() status {
	g := s.app.Host.Current()
	cfg, _ := s.app.Config.Current()
	result := status{Version: s.setup.Version, Model: cfg.DefaultModel, Usage: s.app.Models.Usage(),
		Completion: s.app.Completions.Status(), Config: s.setup.Paths.File, Problem: s.app.Config.Problem()}
	for _, p := range g.Plugins() {
		entry := pluginStatus{Name: p.Plugin.Name, State: p.State, Version: p.Plugin.Version, Description: p.Plugin.Description,
			Required: p.Required, PID: p.PID, Warnings: p.Plugin.Warnings, Actions: p.Actions}
		if p.Plugin.Runtime != nil {
			entry.Protocol = p.Plugin.Runtime.Protocol
		}
		if p.Err != nil {
			entry.Error = redact.Text(p.Err.Error())
		}
		result.Plugins = append(result.Plugins, entry)
	}
	for _, ref := range s.app.Models.Refs(g) {
		result.Models = append(result.Models, modelStatus{ref})
	}
	for _, surface := range s.surfaces.list() {
		result.Surfaces = append(result.Surfaces, surface.params())
	}
	return result
}

type statusArgs struct {
	Show    bool `json:"show,omitzero"`
	Runtime bool `json:"runtime,omitzero"`
}

// statusCommand also opens a page for Helix, where nothing reads the result.
func (s *server) statusCommand(args statusArgs) (job, error) {
	return func(ctx context.Context) (_ any, err error) {
		now := s.status()
		if args.Runtime {
			now.Runtime = measureRuntime()
		}
		if args.Show || s.client.helix {
			_, err = s.showView(ctx, "status", now.markdown())
		}
		return now, err
	}, nil
}

func (now status) markdown() string {
	row := func(parts ...string) string { return "- " + display.Inline(joined(": ", parts...)) + "\n" }
	text := "# reasonix-ls " + now.Version + "\n\n" + row("Model", cmp.Or(now.Model, "none")) +
		row("Completion", now.Completion.Trigger, now.Completion.Problem) + row("Config", now.Config, now.Problem) +
		row(chatfile.Cost("This session", now.Usage.Totals)) + row(chatfile.Cost("Today", now.Usage.Today))
	if len(now.Plugins) > 0 {
		text += "\n## Plugins\n\n"
	}
	for _, p := range now.Plugins {
		text += row(p.Name, p.State, p.Error)
		for _, warning := range p.Warnings {
			text += "  " + row(warning)
		}
		for _, shown := range now.Surfaces {
			if line, ok := shown.Payload.(*extension.Status); ok && shown.Plugin == p.Name {
				text += "  " + row(line.Label, line.Detail)
			}
		}
	}
	return redact.Known(text)
}

// statusChanged brings a rich client up to date.
func (s *server) statusChanged() {
	if s.client.rich {
		now := s.status()
		now.Surfaces = nil // It gets each by reasonix/surface.
		s.notify(methodStatus, now)
	}
}
