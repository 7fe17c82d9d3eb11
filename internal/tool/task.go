package tool

import (
	"context"
	"errors"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
)

const (
	taskParameters = `{"type":"object","properties":{"prompt":{"type":"string","description":"The whole task"},"description":{"type":"string","description":"A few words, for the user"},"profile":{"type":"string","description":"The agent (subagent_type); general-purpose by default"}},"required":["prompt"]}`
	taskLead       = "Hand a task to an agent, and get its report. It sees none of this conversation and can't ask you, so tell it all that it needs. Agents:"
)

// usualAgents are those that skills and commands count on without bringing them.
// With no body, they have the conversation's system prompt.
var usualAgents = Catalog{
	{Template: plugin.Template{Kind: plugin.KindAgent, Name: "general-purpose", Description: "Has your tools and instructions"}},
	{Template: plugin.Template{Kind: plugin.KindAgent, Name: "explore", Description: "Only reads and searches", ReadOnly: true}},
}

// FindAgent returns the agent of that name, which may be one of the usual ones.
func FindAgent(agents Catalog, name string) (Offer, error) {
	return agents.withDefaults(usualAgents).Find("agent", strings.Replace(name, ":agent:", ":", 1))
}

// Task returns the tool task, whose list of agents takes about budget bytes at most.
func Task(agents Catalog, budget int) Tool {
	agents = agents.withDefaults(usualAgents)
	schema := extension.ToolSchema{Name: "task", Description: taskLead + agents.list(budget), Parameters: []byte(taskParameters)}
	return reader(schema, func(env Env, ctx context.Context, arguments []byte) (string, error) {
		var args struct {
			Prompt  string `json:"prompt"`
			Profile string `json:"profile"`
		}
		if err := decode(arguments, &args); err != nil {
			return "", err
		}
		if strings.TrimSpace(args.Prompt) == "" {
			return "", errors.New("prompt is required")
		}
		if args.Profile == "" {
			args.Profile = usualAgents[0].Name
		}
		agent, err := FindAgent(agents, args.Profile)
		if err != nil {
			return "", err
		}
		return env.Delegate(ctx, agent.Template, args.Prompt)
	})
}
