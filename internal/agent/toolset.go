package agent

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
)

// tool is something that a model may call. run must call [call.authorize]
// before it has any effect.
type builtTool struct {
	schema   extension.ToolSchema
	readOnly bool
	run      func(context.Context, *call) (string, error)
}

func schemasOf(set []builtTool) []extension.ToolSchema {
	schemas := make([]extension.ToolSchema, len(set))
	for i, t := range set {
		schemas[i] = t.schema
	}
	return schemas
}

// toolsFor lists the tools of a conversation, or of an agent, always in the same order.
func (t *turn) toolsFor(agent *plugin.Template) []builtTool {
	if t.Untrusted {
		return nil
	}
	set := []builtTool{
		reader(tool.ReadFileSchema, tool.Env.ReadFile), reader(tool.GrepSchema, tool.Env.Grep),
		reader(tool.GlobSchema, tool.Env.Glob), reader(tool.ListSchema, tool.Env.List),
	}
	if t.Edits != nil {
		set = append(set, builtTool{tool.EditFileSchema, false, editFile}, builtTool{tool.WriteFileSchema, false, writeFile})
	}
	set = append(set, builtTool{tool.BashSchema, false, bash}, t.skillTool(agent == nil))
	for _, status := range t.gen.Plugins() {
		for _, spec := range status.Tools {
			set = append(set, sidecarTool(status.Plugin.Name, spec))
		}
	}
	return slices.DeleteFunc(set, func(offered builtTool) bool {
		return agent != nil && (agent.ReadOnly && !offered.readOnly || agent.Tools != nil && !slices.Contains(agent.Tools, offered.schema.Name))
	})
}

func (t *turn) env() tool.Env {
	return tool.Env{Workspace: t.Workspace, Gen: t.gen, Root: t.root, OnRead: t.saw}
}

func reader(schema extension.ToolSchema, read func(tool.Env, context.Context, []byte) (string, error)) builtTool {
	return builtTool{schema, true, func(ctx context.Context, c *call) (string, error) {
		if err := c.authorize(ctx, allowed); err != nil {
			return "", err
		}
		return read(c.env(), ctx, []byte(c.Arguments))
	}}
}

func bash(ctx context.Context, c *call) (string, error) {
	cfg, _ := c.Config.Current()
	command, err := tool.ParseCommand([]byte(c.Arguments))
	if err == nil && c.root == "" {
		err = errors.New("no workspace folder is open")
	}
	if err != nil {
		return "", err
	}
	if err := c.permit(ctx, cfg.Permissions.Bash, command.Text, true); err != nil {
		return "", err
	}
	return command.Run(ctx, c.root, cfg.KeyVariables())
}

// maxToolName is the longest name that providers take. One longer has them refuse the whole request.
const maxToolName = 64

func sidecarToolName(owner, tool string) string {
	name := "ext__" + strings.ReplaceAll(owner, ".", "_") + "__" + tool
	if len(name) <= maxToolName {
		return name
	}
	suffix := fmt.Sprintf("_%08x__%s", crc32.ChecksumIEEE([]byte(owner)), tool)
	return name[:maxToolName-len(suffix)] + suffix
}

func sidecarTool(owner string, spec extension.ToolSpec) builtTool {
	schema := extension.ToolSchema{Name: sidecarToolName(owner, spec.Name), Description: spec.Description, Parameters: spec.InputSchema}
	return builtTool{schema, spec.ReadOnly, func(ctx context.Context, c *call) (string, error) {
		// It may do anything, so the stricter of the two permissions holds.
		cfg, _ := c.Config.Current()
		policy := config.Allow
		for _, level := range []string{config.Ask, config.Deny} {
			if !spec.ReadOnly && (cfg.Permissions.Write == level || cfg.Permissions.Bash == level) {
				policy = level
			}
		}
		if err := c.permit(ctx, policy, c.Arguments, false); err != nil {
			return "", err
		}
		result, err := c.gen.CallTool(ctx, owner, spec.Name, []byte(c.Arguments))
		if err == nil && result.IsError {
			return "", errors.New(result.Content)
		}
		return result.Content, err
	}}
}

const (
	skillParameters = `{"type":"object","properties":{"name":{"type":"string"},"arguments":{"type":"string"}},"required":["name"]}`
	maxSkillsListed = 200
)

// skillTool offers the plugins' skills. Only a conversation may start a sub-agent.
func (t *turn) skillTool(mayDelegate bool) builtTool {
	var skills []template
	description := "Run a skill, which gives instructions for a task. Skills:"
	for _, skill := range t.templates.of(t.gen) {
		if skill.Kind == plugin.KindSkill && !skill.Manual && (mayDelegate || !skill.Subagent) {
			if skills = append(skills, skill); len(skills) <= maxSkillsListed {
				description += "\n- " + skill.owner + ":" + skill.Name + ": " + display.Clip(skill.Description, 300)
			}
		}
	}
	if len(skills) == 0 {
		description += " none are installed."
	}
	schema := extension.ToolSchema{Name: "run_skill", Description: description, Parameters: []byte(skillParameters)}
	return builtTool{schema, true, func(ctx context.Context, c *call) (string, error) {
		if err := c.authorize(ctx, allowed); err != nil {
			return "", err
		}
		var args struct {
			Name      string `json:"name"`
			Arguments string `json:"arguments"`
		}
		if err := jsonx.Unmarshal([]byte(c.Arguments), &args); err != nil {
			return "", err
		}
		i := slices.IndexFunc(skills, func(s template) bool {
			return s.Name == args.Name || s.owner+":"+s.Name == strings.TrimPrefix(args.Name, "/")
		})
		switch {
		case i < 0:
			return "", fmt.Errorf("there is no skill %.80q", args.Name)
		case skills[i].Subagent:
			return c.delegate(ctx, skills[i].Template, skills[i].Expand(args.Arguments), false)
		}
		return skills[i].Expand(args.Arguments), nil
	}}
}
