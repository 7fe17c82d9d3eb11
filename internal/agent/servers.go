package agent

import (
	"context"

	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/mcp"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
)

// fitServerTools keeps the MCP tools within their share of the window of the model ref.
func (t *turn) fitServerTools(ctx context.Context, tools []tool.Tool, ref string) []tool.Tool {
	var used []string
	for _, m := range t.conv.messages {
		for _, call := range m.ToolCalls {
			used = append(used, call.Name)
		}
	}
	return mcp.Fit(tools, len(schemasOf(tools)), used, func() int {
		model, err := t.Models.Model(t.gen, ref)
		if err != nil { // A router may still know it.
			return 0
		}
		return model.FindWindow(ctx)
	})
}

// expandServerPrompt puts the text of an MCP server's prompt in place of its command, if c is one.
func (t *turn) expandServerPrompt(ctx context.Context, c command) (_ command, err error) {
	name, args := splitCommand(c.text)
	prompt := t.servers.Prompt(name)
	if prompt == nil {
		return c, nil
	}
	sources.NoteUnknown(ctx)
	if c.text, err = prompt.Expand(ctx, args); err != nil {
		return c, err
	}
	return c, inference.CheckPrompt(c.text)
}
