package agent

import (
	"context"
	"slices"
	"strconv"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/mcp"
	"github.com/reasonix-ls/reasonix-ls/internal/permission"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
)

// unoffered is a tool that can't be used, so the model is not told of it. A call of
// it is still taken, and the answer says why it failed.
type unoffered struct{ tool.Tool }

func isOffered(t tool.Tool) bool {
	_, hidden := t.(unoffered)
	findable, mayBe := t.(interface{ Hidden() bool })
	return !hidden && (!mayBe || !findable.Hidden())
}

func offeredIf(usable bool, tools ...tool.Tool) []tool.Tool {
	for i, t := range tools {
		if !usable {
			tools[i] = unoffered{t}
		}
	}
	return tools
}

func schemasOf(tools []tool.Tool) (schemas []extension.ToolSchema) {
	for _, t := range tools {
		if isOffered(t) {
			schemas = append(schemas, t.Spec().Schema)
		}
	}
	return schemas
}

// toolsFor lists the tools of a conversation, or of an agent, always in the same order.
func (t *turn) toolsFor(ctx context.Context, agent *plugin.Template, model string) []tool.Tool {
	if t.Untrusted {
		return nil
	}
	t.warnOfIdleRules()
	tools := append(tool.BuiltIn(), tool.OfEditor(t.Workspace.Features)...)
	if t.CanMove {
		tools = append(tools, tool.MoveFile())
	}
	if t.CanDelete {
		tools = append(tools, tool.DeleteFile())
	}
	tools = append(offeredIf(t.root != "", tools...), t.offerTools(ctx, agent == nil)...)
	if agent == nil { // The user has one list, which is the conversation's.
		tools = append(tools, tool.TodoWrite())
	}
	for _, status := range t.gen.Plugins() {
		for _, declared := range status.Tools {
			tools = append(tools, tool.Sidecar(status.Plugin.Name, declared))
		}
	}
	tools = append(tools, t.servers.Tools()...)
	tools = t.unofferRefused(slices.DeleteFunc(tools, func(offered tool.Tool) bool {
		spec := offered.Spec()
		return spec.Effect == tool.Writes && t.Writing == NoWrites || agent != nil && !mayUse(agent, spec)
	}))
	if bash := slices.IndexFunc(tools, func(t tool.Tool) bool { return t.Spec().Effect == tool.Runs }); bash >= 0 {
		tools = slices.Insert(tools, bash+1, offeredIf(isOffered(tools[bash]), t.unofferRefused(tool.OfJobs())...)...)
	}
	return t.fitServerTools(ctx, tools, model)
}

// warnOfIdleRules names the permission rules that can match no call, as one with a misspelt tool can't.
func (t *turn) warnOfIdleRules() {
	cfg, _ := t.Config.Current()
	var problems []string
	for _, text := range slices.Concat(cfg.Permissions.Deny, cfg.Permissions.Ask, cfg.Permissions.Allow) {
		if rule, err := permission.Parse(text); err == nil && !rule.MayName(plugin.OwnTools()) {
			problems = append(problems, strconv.Quote(text)+" names no tool, so it has no effect")
		}
	}
	t.warnOnce("Permissions", problems)
}

// unofferRefused marks the tools whose every call the user's permissions refuse, with no plugin to overrule them.
func (t *turn) unofferRefused(tools []tool.Tool) []tool.Tool {
	if host.PermissionDecision.Heard(t.gen) {
		return tools
	}
	cfg, _ := t.Config.Current()
	for i, one := range tools {
		if t.refusesAll(cfg.Permissions, one.Spec()) {
			tools[i] = unoffered{one}
		}
	}
	return tools
}

// refusesAll reports whether each call of a tool is denied, or needs an approval that nobody can give.
func (t *turn) refusesAll(lists config.Permissions, spec tool.Spec) bool {
	call, level := callOf(spec), tool.Policy(lists, spec.Effect)
	named := func(rules permission.Rules) bool { return len(rules.About(call)) > 0 }
	switch {
	case permission.ParseAll(lists.Deny...).Restrict(call):
		return true
	case level == config.Allow || named(permission.ParseAll(lists.Allow...)):
		return false
	case t.Writing.canAsk():
		return level == config.Deny && !named(permission.ParseAll(lists.Ask...))
	}
	return level == config.Deny || spec.Effect != tool.Writes && !named(t.remembered())
}

func mayUse(agent *plugin.Template, spec tool.Spec) bool {
	return (!agent.ReadOnly || spec.Effect == tool.Reads) && agent.MayUse(mcp.Spellings(spec)...)
}
