package tool

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
)

const (
	skillParameters = `{"type":"object","properties":{"name":{"type":"string"},"arguments":{"type":"string"}},"required":["name"]}`
	maxSkillsListed = 200
)

// Skill is a plugin's instructions for a task.
type Skill struct {
	plugin.Template
	Owner string
}

// RunSkill returns the tool run_skill.
func RunSkill(skills []Skill) Tool {
	description := "Run a skill, which gives instructions for a task. Skills:"
	for _, skill := range skills[:min(len(skills), maxSkillsListed)] {
		description += "\n- " + skill.Owner + ":" + skill.Name + ": " + display.Clip(skill.Description, 300)
	}
	schema := extension.ToolSchema{Name: "run_skill", Description: description, Parameters: []byte(skillParameters)}
	return reader(schema, func(env Env, ctx context.Context, arguments []byte) (string, error) {
		var args struct {
			Name      string `json:"name"`
			Arguments string `json:"arguments"`
		}
		if err := decode(arguments, &args); err != nil {
			return "", err
		}
		i := slices.IndexFunc(skills, func(s Skill) bool {
			return s.Name == args.Name || s.Owner+":"+s.Name == strings.TrimPrefix(args.Name, "/")
		})
		switch {
		case i < 0:
			return "", fmt.Errorf("there is no skill %.80q", args.Name)
		case skills[i].Subagent:
			return env.Delegate(ctx, skills[i].Template, skills[i].Expand(args.Arguments))
		}
		return skills[i].Expand(args.Arguments), nil
	})
}
