package agent

import (
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
)

func schemasOf(tools []tool.Tool) []extension.ToolSchema {
	schemas := make([]extension.ToolSchema, len(tools))
	for i, t := range tools {
		schemas[i] = t.Spec().Schema
	}
	return schemas
}

// toolsFor lists the tools of a conversation, or of an agent, always in the same order.
func (t *turn) toolsFor(agent *plugin.Template) []tool.Tool {
	if t.Untrusted {
		return nil
	}
	tools := append(tool.BuiltIn(), tool.OfEditor(t.Workspace.Features)...)
	if t.CanMove {
		tools = append(tools, tool.MoveFile())
	}
	if t.CanDelete {
		tools = append(tools, tool.DeleteFile())
	}
	tools = append(tools, tool.RunSkill(t.skills(agent == nil)))
	for _, status := range t.gen.Plugins() {
		for _, declared := range status.Tools {
			tools = append(tools, tool.Sidecar(status.Plugin.Name, declared))
		}
	}
	return slices.DeleteFunc(tools, func(offered tool.Tool) bool {
		spec := offered.Spec()
		return spec.Effect == tool.Writes && t.Writing == NoWrites || agent != nil && !mayUse(agent, spec)
	})
}

func mayUse(agent *plugin.Template, spec tool.Spec) bool {
	return (!agent.ReadOnly || spec.Effect == tool.Reads) && (agent.Tools == nil || slices.Contains(agent.Tools, spec.Schema.Name))
}

// skills lists those that a model may run. Only a conversation may start a sub-agent.
func (t *turn) skills(mayDelegate bool) (skills []tool.Skill) {
	for _, skill := range t.templates.of(t.gen) {
		if skill.Kind == plugin.KindSkill && !skill.Manual && (mayDelegate || !skill.Subagent) {
			skills = append(skills, tool.Skill{Template: skill.Template, Owner: skill.owner})
		}
	}
	return skills
}
