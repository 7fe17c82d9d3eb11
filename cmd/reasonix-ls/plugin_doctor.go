package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin/installed"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

const doctorLogLines = 40

// pluginDoctor checks the plugins that targets name, or with none every enabled
// one. It prints a report for each, and fails if any of them does.
func pluginDoctor(ctx context.Context, s installed.Store, targets []string) error {
	entries, err := pluginsToCheck(s, targets)
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		fmt.Println("No plugin is enabled.")
	}
	var failed []string
	for _, e := range entries {
		fmt.Print(e.Describe())
		if len(e.Contributes.MCPServers) > 0 {
			printField("note", "this result leaves out its MCP servers; `reasonix-ls doctor` starts them and reports on each")
		}
		hookFault := checkHooks(ctx, s, e)
		fault := cmp.Or(checkPlugin(ctx, *e.Plugin), hookFault)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if fault == nil {
			printField("result", "ok")
			continue
		}
		failed = append(failed, e.Name)
		printField("result", "FAILED: "+redact.Text(fault.Error()))
		printField("fix", pluginFix(e, fault))
	}
	if len(failed) > 0 {
		return fmt.Errorf("plugins that failed the check: %s", terminalLine(strings.Join(failed, ", ")))
	}
	return nil
}

func pluginsToCheck(s installed.Store, targets []string) (entries []installed.Entry, err error) {
	if len(targets) == 0 {
		entries, err = installedPlugins(s)
		return slices.DeleteFunc(entries, func(e installed.Entry) bool { return e.Disabled }), err
	}
	for _, target := range targets {
		e, err := findPlugin(s, target)
		if err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// checkPlugin runs p alone, even if it is disabled, from launch to shutdown.
func checkPlugin(ctx context.Context, p plugin.Plugin) error {
	if p.Err != nil || p.Runtime == nil {
		return p.Err
	}
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	p.Disabled, p.Warnings = false, nil // The description has shown both.
	core, log := observer.New(zap.InfoLevel)
	changes, began := make(stateChanges, 1), time.Now()
	h := host.Start(host.Options{Log: zap.New(core), Frontend: changes, WorkspaceRoot: root}, []*plugin.Plugin{&p})
	status := h.Current().Plugins()[0]
	for status.State == host.StateStarting && ctx.Err() == nil {
		select {
		case <-changes:
		case <-ctx.Done():
		}
		status = h.Current().Plugins()[0]
	}
	handshake, began := time.Since(began), time.Now()
	h.Close()
	printField("handshake", handshake.Round(100*time.Microsecond).String())
	if status.State == host.StateRunning {
		printField("shutdown", time.Since(began).Round(100*time.Microsecond).String())
		printDeclaration(status)
	}
	printSidecarLog(log.All())
	return status.Err
}

func printDeclaration(status host.PluginStatus) {
	printField("subscribes", status.Points...)
	printField("owns", status.Slots...)
	printField("offers tools", installed.ToolNames(status.Tools)...)
	for _, model := range status.Models {
		printField("model", model.Ref)
	}
	for _, action := range status.Actions {
		printField("action", action.ActionID+": "+action.Label)
	}
}

// printSidecarLog prints the end of the sidecar's stderr and of the host's warnings.
func printSidecarLog(entries []observer.LoggedEntry) {
	for _, entry := range entries[max(0, len(entries)-doctorLogLines):] {
		fields := entry.ContextMap()
		switch detail, isFault := fields["detail"].(string); {
		case entry.Message == "stderr":
			printField("stderr", fmt.Sprint(fields["line"]))
		case isFault:
			printField("warning", detail)
		case entry.Level >= zap.WarnLevel:
			printField("warning", entry.Message)
		}
	}
}

// pluginFix adds to the fault's own text, which names the fix where the host knows it.
func pluginFix(e installed.Entry, fault error) string {
	switch text := fault.Error(); {
	case e.Err != nil:
		return "correct " + filepath.Base(e.Manifest()) + " as the result says, or install the plugin again with --replace"
	case errors.Is(fault, errHookFault):
		return "install what the hook runs, or correct its entry"
	case e.Runtime != nil && plugin.CheckSystem(e.Runtime.Command) != nil:
		return "build the program for this system, or ship one for each and name it with ${os} and ${arch} in the manifest"
	case strings.Contains(text, "unsupported version"):
		return "make apiVersion or runtime.protocol in the manifest agree with the protocol that the sidecar speaks"
	case strings.Contains(text, "manifest does not declare"):
		return "add it to " + filepath.Base(e.Manifest()) + " as the result says, or take it out of the sidecar"
	case strings.Contains(text, "handshake"):
		return "answer extension/initialize with one line of JSON on stdout, flushed, that declares no more than the manifest"
	case e.Runtime.Address != "":
		return "start the sidecar so that it listens on " + e.Runtime.Address + ", or remove runtime.address"
	case e.Origin == installed.Copied:
		return "correct what the result names in " + e.Source + ", then install it again with --replace"
	}
	return "correct what the result names; to see it fail, run the command above in " + e.Root
}

// stateChanges is a [host.Frontend] that shows nothing and answers nothing.
type stateChanges chan struct{}

func (c stateChanges) Changed() {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (stateChanges) Notify(host.Notice)                                {}
func (stateChanges) Show(host.Surface)                                 {}
func (stateChanges) Ask(context.Context, host.Question) map[string]any { return nil }
