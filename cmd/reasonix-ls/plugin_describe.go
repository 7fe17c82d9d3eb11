package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin/installed"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
)

// pluginDescription is what is known of a plugin before it runs. It is the
// object that "plugin show --json" prints.
type pluginDescription struct {
	Name        string                `json:"name"`
	Version     string                `json:"version,omitempty"`
	Description string                `json:"description,omitempty"`
	State       string                `json:"state"`
	Origin      string                `json:"origin"`
	Source      string                `json:"source,omitempty"`
	Commit      string                `json:"commit,omitempty"`
	Root        string                `json:"root"`
	Required    bool                  `json:"required"`
	Runtime     *runtimeDescription   `json:"runtime,omitempty"`
	Templates   []templateDescription `json:"templates"`
	Warnings    []string              `json:"warnings"`
	Error       string                `json:"error,omitempty"`
}

type runtimeDescription struct {
	Protocol     int               `json:"protocol"`
	Open         bool              `json:"declaresInHandshake"`
	Command      string            `json:"command,omitempty"`
	Address      string            `json:"address,omitempty"`
	Args         []string          `json:"args,omitempty"`
	Env          map[string]string `json:"env,omitempty"`
	Intercepts   []string          `json:"intercepts,omitempty"`
	Replaces     []string          `json:"replaces,omitempty"`
	Capabilities []string          `json:"capabilities,omitempty"`
	Tools        []string          `json:"tools,omitempty"`
}

type templateDescription struct {
	Kind        string `json:"kind"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
}

func describePlugin(e installed.Entry) pluginDescription {
	templates, warnings := e.Templates()
	d := pluginDescription{Name: e.Name, Version: e.Version, Description: e.Description, State: pluginState(e),
		Origin: e.Origin, Source: e.Source, Commit: e.Commit, Root: e.Root, Required: e.Required,
		Runtime: describeRuntime(e.Runtime), Warnings: slices.Concat(e.Warnings, warnings)}
	for _, t := range templates {
		d.Templates = append(d.Templates, templateDescription{string(t.Kind), t.Name, t.Description})
	}
	if e.Err != nil {
		d.Error = e.Err.Error()
	}
	return d
}

func describeRuntime(rt *plugin.Runtime) *runtimeDescription {
	if rt == nil {
		return nil
	}
	return &runtimeDescription{Protocol: rt.Protocol, Open: rt.Open, Command: rt.Command, Address: rt.Address, Args: rt.Args,
		Env: rt.Env, Intercepts: rt.Intercepts, Replaces: rt.Replaces, Capabilities: rt.Capabilities, Tools: toolNames(rt.Tools)}
}

func toolNames(tools []extension.ToolSpec) (names []string) {
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	return names
}

func (d pluginDescription) print() {
	fmt.Println(terminalLine(d.Name + " " + d.Version))
	printField("about", d.Description)
	if d.State != "enabled" {
		printField("state", d.State)
	}
	printField("source", d.Source)
	printField("commit", d.Commit)
	printField("folder", d.Root)
	if d.Runtime != nil {
		d.Runtime.print()
	}
	if d.Required {
		printField("required", "model requests are refused while it is down")
	}
	for _, t := range d.Templates {
		printField(t.Kind, strings.TrimSuffix(t.Name+": "+display.Clip(t.Description, 100), ": "))
	}
	for _, warning := range d.Warnings {
		printField("warning", warning)
	}
}

// print quotes what will run and never cuts it, so that nothing can hide there.
func (rt runtimeDescription) print() {
	if rt.Command != "" {
		fmt.Printf(fieldFormat, "runs", strings.Trim(fmt.Sprintf("%q", append([]string{rt.Command}, rt.Args...)), "[]"))
	}
	for _, name := range slices.Sorted(maps.Keys(rt.Env)) {
		fmt.Printf(fieldFormat, "environment", fmt.Sprintf("%q", name+"="+rt.Env[name]))
	}
	printField("attaches to", rt.Address)
	printField("protocol", fmt.Sprint(rt.Protocol))
	if rt.Open {
		printField("intercepts", "whatever it declares when it starts")
	}
	printField("intercepts", rt.Intercepts...)
	printField("replaces", rt.Replaces...)
	printField("capabilities", rt.Capabilities...)
	printField("tools", rt.Tools...)
}

func printTrustNotice(e installed.Entry) {
	fmt.Println()
	if e.Runtime == nil {
		fmt.Println("This plugin starts no program. Its skills and prompts can instruct your model.")
	} else {
		fmt.Println("FULL TRUST: this program runs as you, with no sandbox, whenever reasonix-ls does.\n" +
			"It can read your files, environment and conversations, change what goes to and\n" +
			"comes from the model, and overrule a configured permission.")
		if !e.Required && len(e.Runtime.Replaces) == 0 {
			fmt.Println("It is optional, so as a guard it fails open: while it is down or too slow,\n" +
				"requests go on without it. \"required\": true in its runtime refuses them instead.")
		}
	}
	if e.Origin == installed.Linked {
		fmt.Println("A link gives FULL TRUST to whatever this folder holds later, a new program included.")
	}
}

const fieldFormat = "  %-13s %s\n"

// printField prints nothing for an empty value.
func printField(label string, values ...string) {
	if text := terminalLine(strings.Join(values, ", ")); text != "" {
		fmt.Printf(fieldFormat, label, text)
	}
}

func terminalLine(text string) string { return display.Line(text, 4096) }
