package extension

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
)

// pluginID is the name under which the host runs this sidecar.
func pluginID() string { return cmp.Or(os.Getenv(EnvPluginName), "sidecar") }

// ProviderRef returns the ref of one of this sidecar's models,
// plugin/<plugin id>/<provider>/<model>. The id is the installed name, which can
// differ from the manifest's. It is read from the variable [EnvPluginName], which
// a host sets when it starts the sidecar, and you set for [ListenAndServe].
func ProviderRef(provider, model string) string {
	return "plugin/" + pluginID() + "/" + provider + "/" + model
}

func (p *InitializeParams) major() string {
	major, _, _ := strings.Cut(p.ProtocolVersion, ".")
	return major
}

func (c *Client) admitInitialize(call *jsonrpc2.Call) (func(), error) {
	hello, err := decodeParams[InitializeParams](call.Params())
	if err != nil {
		return nil, err
	}
	if major := hello.major(); major != "1" && major != "2" {
		return nil, ReasonUnsupportedVersion.Errorf("the host speaks protocol %q; this sidecar speaks 1 and 2", hello.ProtocolVersion)
	}
	first := c.hello.CompareAndSwap(nil, hello)
	if !first {
		return nil, ReasonProtocolError.Errorf("%s came twice", MethodInitialize)
	}
	id := call.ID()
	return func() {
		defer close(c.declared)
		var result *InitializeResult
		err := protect(MethodInitialize, func() (err error) {
			if c.on.initialize != nil {
				result, err = c.on.initialize(c.life, new(*hello))
			}
			return err
		})
		declaration := c.declare(hello, cmp.Or(result, &InitializeResult{}))
		if err == nil && c.attached && len(declaration.Providers) > 0 && os.Getenv(EnvPluginName) == "" {
			err = ReasonInternal.Errorf("a listening sidecar with providers needs %s set to the plugin's name", EnvPluginName)
		}
		c.providers = declaration.Providers
		c.link.reply(id, declaration, err)
	}, nil
}

// declare puts r in wire form, without the members that this host would refuse.
func (c *Client) declare(hello *InitializeParams, r *InitializeResult) *Declaration {
	d := &Declaration{
		ProtocolVersion:    r.ProtocolVersion,
		Name:               cmp.Or(strings.TrimSpace(r.Name), pluginID()),
		Version:            cmp.Or(strings.TrimSpace(r.Version), os.Getenv(EnvPluginVersion), "0.0.0"),
		StateSchemaVersion: r.StateSchemaVersion,
		Subscriptions:      c.subscriptions(r.Capabilities.InterceptEvents),
		Replaces:           r.Capabilities.Replaces,
		Providers:          slices.Clone(r.Capabilities.Providers),
		UIActions:          r.Capabilities.UIActions,
	}
	if d.ProtocolVersion == "" || d.ProtocolVersion == "1.0" {
		d.ProtocolVersion = hello.major()
	}
	if hello.major() == "1" {
		for i := range d.Providers {
			d.Providers[i].InputModalities = nil
		}
	} else {
		d.Provides = hello.Manifest.Provides
	}
	if c.editor {
		d.ToolSpecs = r.Capabilities.Tools
	}
	if c.Supports(FeatureMentions) {
		d.Mentions = r.Capabilities.Mentions
	}
	for _, tool := range r.Capabilities.Tools {
		// A Reasonix build that has tools names them in the handshake.
		if c.editor || slices.Contains(hello.Manifest.Tools, tool.Name) {
			d.Tools = append(d.Tools, tool.Name)
		}
	}
	return d
}

// subscriptions returns those of the wanted points that this host has.
func (c *Client) subscriptions(wanted []string) []string {
	points := slices.Clone(wanted)
	if c.on.done != nil && !slices.Contains(points, PointInferenceDone) {
		points = append(points, PointInferenceDone)
	}
	return slices.DeleteFunc(points, func(point string) bool {
		if point == PointInferenceDone {
			return !c.Supports(FeatureProvenance)
		}
		return IsEditorPoint(point) && !c.editor
	})
}
