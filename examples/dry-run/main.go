// Command dry-run is a sidecar whose one "model" answers with the request that
// it was sent. It is an example plugin, not a package for outside use.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

const notice = "dry-run is not a model, and sent nothing anywhere. A model would have been sent this:\n"

func main() {
	log.SetFlags(0)
	client := extension.NewClient(os.Stdin, os.Stdout)
	register(client)
	if err := client.Serve(); err != nil {
		log.Fatal(err)
	}
}

func register(client *extension.Client) {
	client.OnInitialize(initialize)
	client.OnProvide(provide)
}

func initialize(context.Context, *extension.InitializeParams) (*extension.InitializeResult, error) {
	echo := extension.ProviderDescriptor{
		Ref:         extension.ProviderRef("dry-run", "echo"),
		DisplayName: "Dry run (shows the request)",
		Model:       "echo",
		Tools:       true, // so that the request offers the tools that a real model would get
	}
	return &extension.InitializeResult{
		Capabilities: extension.ServerCapabilities{Providers: []extension.ProviderDescriptor{echo}},
	}, nil
}

func provide(_ context.Context, call *extension.ProvideParams) (*extension.ProvideResult, error) {
	for _, part := range describe(call.Request) {
		if err := call.SendText(part); err != nil {
			return nil, err
		}
	}
	return &extension.ProvideResult{Usage: &extension.Usage{FinishReason: extension.FinishStop}}, nil
}

// describe renders every part of a request as Markdown, with its texts verbatim.
func describe(r extension.Request) []string {
	parts := []string{notice}
	for _, m := range r.Messages {
		parts = append(parts, describeMessage(m)...)
	}
	for _, tool := range r.Tools {
		parts = append(parts, section("tool on offer: "+tool.Name, tool.Description+"\n"+string(tool.Parameters)))
	}
	var settings []string
	if r.MaxTokens > 0 {
		settings = append(settings, fmt.Sprint("maxTokens: ", r.MaxTokens))
	}
	if r.Temperature != nil {
		settings = append(settings, fmt.Sprint("temperature: ", *r.Temperature))
	}
	if r.ResponseFormat != nil {
		settings = append(settings, "responseFormat: "+r.ResponseFormat.Type)
	}
	if len(settings) > 0 {
		parts = append(parts, section("settings", strings.Join(settings, "\n")))
	}
	return parts
}

func describeMessage(m extension.Message) []string {
	who := m.Role
	if detail := strings.TrimSpace(m.Name + " " + m.ToolCallID); detail != "" {
		who += " (" + detail + ")"
	}
	var parts []string
	if m.ReasoningContent != "" {
		parts = append(parts, section(who+", reasoning", m.ReasoningContent))
	}
	if m.Content != "" || len(m.ToolCalls) == 0 {
		parts = append(parts, section(who, m.Content))
	}
	for _, image := range m.Images {
		parts = append(parts, section(who+", image", fmt.Sprintf("a data URL of %d bytes", len(image))))
	}
	for _, call := range m.ToolCalls {
		parts = append(parts, section(fmt.Sprintf("%s, calls %s (%s)", who, call.Name, call.ID), call.Arguments))
	}
	return parts
}

// section puts text in a code fence that nothing in the text can close.
func section(title, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "```"
	}
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return "\n### " + title + "\n" + fence + "\n" + text + fence + "\n"
}
