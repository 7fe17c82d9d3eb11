package tool

import (
	"context"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

const skillParameters = `{"type":"object","properties":{"name":{"type":"string"},"arguments":{"type":"string"}},"required":["name"]}`

// RunSkill returns the tool run_skill, whose list of skills takes about budget bytes at most.
func RunSkill(skills Catalog, budget int) Tool {
	schema := extension.ToolSchema{Name: "run_skill", Parameters: []byte(skillParameters),
		Description: "Run a skill, which gives instructions for a task. Skills:" + skills.list(budget)}
	return reader(schema, func(env Env, ctx context.Context, arguments []byte) (string, error) {
		var args struct {
			Name      string `json:"name"`
			Arguments string `json:"arguments"`
		}
		if err := decode(arguments, &args); err != nil {
			return "", err
		}
		skill, err := skills.Find("skill", args.Name)
		switch {
		case err != nil:
			return "", err
		case skill.Subagent:
			return env.Delegate(ctx, skill.Template, skill.Expand(args.Arguments))
		}
		return skill.Expand(args.Arguments), nil
	})
}
