package installed

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
)

// Description is what is known of a plugin before it runs. It is the
// object that "plugin show --json" prints.
type Description struct {
	Name        string                `json:"name"`
	Version     string                `json:"version,omitempty"`
	Description string                `json:"description,omitempty"`
	State       string                `json:"state"`
	Origin      string                `json:"origin"`
	Source      string                `json:"source,omitempty"`
	Repository  string                `json:"repository,omitempty"`
	Format      string                `json:"format,omitempty"`
	Commit      string                `json:"commit,omitempty"`
	Root        string                `json:"root"`
	Required    bool                  `json:"required"`
	Runtime     *runtimeDescription   `json:"runtime,omitempty"`
	Services    []string              `json:"services,omitempty"` // of the host's, that it asks for
	Programs    []plugin.Program      `json:"programs,omitempty"`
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

var serviceNotices = map[string]string{
	extension.ServiceModel:     "it may call your model, at your cost",
	extension.ServiceDocuments: "it may read the workspace's documents, unsaved text included, propose edits and show diagnostics",
}

// Describe starts nothing.
func (e Entry) Describe() Description {
	templates, warnings := e.Templates()
	d := Description{Name: e.Name, Version: e.Version, Description: e.Description, State: e.State(),
		Origin: e.Origin, Source: e.Source, Repository: e.Repository, Format: string(e.Format), Commit: e.Commit, Root: e.Root, Required: e.Required,
		Runtime: describeRuntime(e.Runtime), Programs: e.Programs(), Warnings: slices.Concat(e.Warnings, warnings)}
	for _, t := range templates {
		d.Templates = append(d.Templates, templateDescription{string(t.Kind), t.Name, t.Description})
	}
	for _, service := range slices.Sorted(maps.Keys(serviceNotices)) {
		if e.Uses(service) {
			d.Services = append(d.Services, service)
		}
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
		Env: rt.Env, Intercepts: rt.Intercepts, Replaces: rt.Replaces, Capabilities: rt.Capabilities, Tools: ToolNames(rt.Tools)}
}

// ToolNames lists the tools by name.
func ToolNames(tools []extension.ToolSpec) (names []string) {
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	return names
}

// String has one line for each fact.
func (d Description) String() string {
	text := display.Line(d.Name+" "+d.Version, maxField) + "\n"
	text += Field("about", d.Description)
	if d.State != "enabled" {
		text += Field("state", d.State)
	}
	text += Field("format", d.Format)
	text += Field("source", d.Source)
	text += Field("repository", d.Repository)
	text += Field("commit", d.Commit)
	text += Field("folder", d.Root)
	if d.Runtime != nil {
		text += d.Runtime.String()
	}
	for _, service := range d.Services {
		text += Field("asks for", service+": "+serviceNotices[service])
	}
	if d.Required {
		text += Field("required", "model requests are refused while it is down")
	}
	text += ProgramFields(d.Programs)
	for _, t := range d.Templates {
		text += Field(t.Kind, strings.TrimSuffix(t.Name+": "+display.Clip(t.Description, 100), ": "))
	}
	for _, warning := range d.Warnings {
		text += Field("warning", warning)
	}
	return text
}

// String quotes what will run and never cuts it, so that nothing can hide there.
func (rt runtimeDescription) String() (text string) {
	if rt.Command != "" {
		text += fmt.Sprintf(fieldFormat, "runs", strings.Trim(fmt.Sprintf("%q", append([]string{rt.Command}, rt.Args...)), "[]"))
	}
	for _, name := range slices.Sorted(maps.Keys(rt.Env)) {
		text += fmt.Sprintf(fieldFormat, "environment", fmt.Sprintf("%q", name+"="+rt.Env[name]))
	}
	text += Field("attaches to", rt.Address)
	text += Field("protocol", fmt.Sprint(rt.Protocol))
	if rt.Open {
		text += Field("intercepts", "whatever it declares when it starts")
	}
	text += Field("intercepts", rt.Intercepts...)
	text += Field("replaces", rt.Replaces...)
	text += Field("capabilities", rt.Capabilities...)
	text += Field("tools", rt.Tools...)
	return text
}

// Consent is what the user must read before a plugin is installed: its description, and the trust notice.
// Each sentence has a short line of its own, which suits both a view that wraps and one that does not.
func (e Entry) Consent() string {
	text := e.Describe().String() + "\n"
	if e.Replaces {
		text += "It takes the place of the installed plugin of that name.\n"
	}
	if e.Terms() != "" {
		text += ProgramsTrust(e.Plugin)
	} else if e.Runtime == nil {
		text += "This plugin starts no program. Its skills and prompts can instruct your model.\n"
	}
	if e.Runtime != nil {
		text += "FULL TRUST: this program runs as you, with no sandbox, whenever reasonix-ls does.\n" +
			"It can read your files, environment and conversations.\n" +
			"It can change what goes to and comes from the model.\n" +
			"It can overrule a configured permission.\n"
		if !e.Required && len(e.Runtime.Replaces) == 0 {
			text += "It is optional, so as a guard it fails open.\n" +
				"While it is down or too slow, requests go on without it.\n" +
				"With \"required\": true in its runtime, they are refused instead.\n"
		}
	}
	if e.Origin == Linked {
		text += "A link gives FULL TRUST to whatever this folder holds later, a new program included.\n"
	}
	return text
}

// ProgramsTrust is the trust notice for a plugin's hooks and MCP servers.
func ProgramsTrust(p *plugin.Plugin) string {
	text := "FULL TRUST: its " + p.ProgramKinds() + " run as you, with no sandbox, when you chat.\nThey can read your files.\n"
	if len(p.Contributes.Hooks) > 0 {
		text += "A hook also sees prompts and tool calls, and can block, change or approve a call.\n"
	}
	return text
}

// ProgramFields has a line for each program, which it never cuts.
func ProgramFields(programs []plugin.Program) (text string) {
	for _, program := range programs {
		text += fmt.Sprintf(fieldFormat, program.Kind, program.Text)
	}
	return text
}

// Field is one labelled line of a description, or "" for an empty value.
func Field(label string, values ...string) string {
	if text := display.Line(strings.Join(values, ", "), maxField); text != "" {
		return fmt.Sprintf(fieldFormat, label, text)
	}
	return ""
}

const (
	fieldFormat = "  %-13s %s\n"
	maxField    = 4096
)

// State is enabled, disabled or broken.
func (e Entry) State() string {
	switch {
	case e.Disabled:
		return "disabled"
	case e.Err != nil:
		return "broken"
	}
	return "enabled"
}
