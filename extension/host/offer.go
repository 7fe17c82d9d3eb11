package host

import (
	"fmt"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/internal/actionid"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// maxDeclared caps the actions, the models and the tools of one sidecar.
const maxDeclared = 256

// offer is what a sidecar takes part in.
type offer struct {
	points  []string
	slots   []string
	models  []extension.ProviderDescriptor
	actions []extension.UIActionDecl
	tools   []extension.ToolSpec
	schemes []string // of mentions
}

func (o offer) listens(point string) bool { return slices.Contains(o.points, point) }

// manifestOffer is the part of an offer that no handshake can withdraw. As in Reasonix, a
// sidecar gets every hook point and slot of its manifest.
func manifestOffer(rt *plugin.Runtime) offer {
	hooks := slices.DeleteFunc(slices.Clone(rt.Intercepts), extension.IsEditorPoint)
	return offer{points: union(hooks, nil), slots: union(rt.Replaces, nil)}
}

func union(a, b []string) []string {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

// register checks a declaration against the manifest and joins the two.
func (r *run) register(d extension.Declaration) (offer, error) {
	if max(len(d.UIActions), len(d.Providers), len(d.Tools), len(d.ToolSpecs)) > maxDeclared {
		return offer{}, fmt.Errorf("it declares more than %d actions, models or tools", maxDeclared)
	}
	if err := checkNames(r.plugin, d); err != nil {
		return offer{}, err
	}
	if err := checkDeclared(r.plugin, d); err != nil {
		return offer{}, err
	}
	o := manifestOffer(r.plugin.Runtime)
	o.points, o.slots, o.models = union(o.points, d.Subscriptions), union(o.slots, d.Replaces), d.Providers
	o.actions, o.schemes = r.usableActions(d.UIActions), r.usableSchemes(d.Mentions)
	var err error
	o.tools, err = servedTools(r.plugin.Runtime, d)
	return o, err
}

func checkNames(p *plugin.Plugin, d extension.Declaration) error {
	for _, point := range d.Subscriptions {
		if !extension.IsHookPoint(point) && !extension.IsEditorPoint(point) {
			return fmt.Errorf("it subscribes to the unknown point %q", point)
		}
	}
	for _, slot := range d.Replaces {
		if !plugin.IsSlot(slot) {
			return fmt.Errorf("it claims the unknown slot %q", slot)
		}
	}
	for _, model := range d.Providers {
		if !ownsRef(p.Name, model.Ref) {
			return fmt.Errorf("its model %q is not under %s%s/", model.Ref, RefPrefix, p.Name)
		}
	}
	return nil
}

// checkDeclared keeps a handshake within a full manifest.
func checkDeclared(p *plugin.Plugin, d extension.Declaration) error {
	rt := p.Runtime
	if rt.Open {
		return nil
	}
	undeclared := func(what, name, key string) error {
		return fmt.Errorf("its handshake has the %s %s, which its manifest does not declare; add it to %s", what, name, key)
	}
	for _, point := range d.Subscriptions {
		if extension.IsHookPoint(point) && !slices.Contains(rt.Intercepts, point) {
			return undeclared("point", point, "runtime.intercepts")
		}
	}
	for _, slot := range d.Replaces {
		if !slices.Contains(rt.Replaces, slot) {
			return undeclared("slot", slot, "runtime.replaces")
		}
	}
	for capability, used := range map[string]int{
		plugin.CapProviders: len(d.Providers), plugin.CapUI: len(d.UIActions), plugin.CapTools: len(d.Tools) + len(d.ToolSpecs),
	} {
		if used > 0 && !slices.Contains(rt.Capabilities, capability) {
			return undeclared("capability", capability, "runtime.capabilities")
		}
	}
	for _, given := range d.Provides {
		same := func(own extension.Provision) bool {
			return own.Namespace == given.Namespace && own.Kind == given.Kind && own.ID == given.ID
		}
		if len(p.Provides) > 0 && !slices.ContainsFunc(p.Provides, same) {
			return undeclared(given.Kind, given.ID, "provides")
		}
	}
	return nil
}

func (r *run) usableActions(declared []extension.UIActionDecl) []extension.UIActionDecl {
	var actions []extension.UIActionDecl
	for _, action := range declared {
		switch {
		case !actionid.Valid(action.ActionID):
			r.warnOnce("action id", "declares the action %q, which is ignored: %s", display.Clip(action.ActionID, 80), actionid.Rule)
		case !hasAction(actions, action.ActionID):
			action.Label = display.Clip(redact.Text(action.Label), tailLineMax)
			actions = append(actions, action)
		}
	}
	return actions
}

func hasAction(actions []extension.UIActionDecl, id string) bool {
	return slices.ContainsFunc(actions, func(a extension.UIActionDecl) bool { return a.ActionID == id })
}

// servedTools resolves the tools that a handshake names or describes. Where
// the manifest describes one too, the manifest wins.
func servedTools(rt *plugin.Runtime, d extension.Declaration) ([]extension.ToolSpec, error) {
	names, specs := d.Tools, rt.Tools
	for _, spec := range d.ToolSpecs {
		names = append(names, spec.Name)
	}
	if rt.Open {
		specs = slices.Concat(specs, d.ToolSpecs)
	}
	var tools []extension.ToolSpec
	for _, name := range union(names, nil) {
		i := slices.IndexFunc(specs, func(spec extension.ToolSpec) bool { return spec.Name == name })
		switch {
		case i < 0:
			return nil, fmt.Errorf("its handshake has the tool %q, which its manifest does not declare; add it to runtime.tools", name)
		case !plugin.IsToolName(name) || !jsonx.IsObject(specs[i].InputSchema):
			return nil, fmt.Errorf("its tool %q needs an inputSchema object, and a name of 1 to 48 letters, digits, _ and -", name)
		}
		tools = append(tools, specs[i])
	}
	return tools, nil
}
