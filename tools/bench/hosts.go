package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"go.lsp.dev/uri"
)

// host is how one of the two compared programs is set up and spoken to.
type host interface {
	program() string
	configure(home, url string) error
	args(model string) []string
	initialize(p *process) error
	// open returns once the sidecars are up and a prompt can be sent.
	open(p *process) error
	prompt(p *process, text string) (time.Duration, error)
	// text returns the piece of an answer in a notification's params, if any.
	text(params []byte) string
}

// ours is reasonix-ls, with a client that draws its own UI.
type ours struct{}

func (ours) program() string      { return *serverPath }
func (ours) args(string) []string { return nil }

func (ours) configure(home, url string) error {
	return writeOld(filepath.Join(home, "ls", "config.toml"), fmt.Sprintf(configText, url))
}

func (ours) initialize(p *process) error {
	_, err := p.call("initialize", obj{
		"workspaceFolders": []obj{{"uri": uri.File(p.root()), "name": "project"}},
		"capabilities":     obj{"experimental": obj{"reasonix": true}},
	}, nil)
	return err
}

func (ours) open(p *process) error {
	p.notify("initialized", obj{})
	type plugin struct{ State string }
	for ; ; time.Sleep(10 * time.Millisecond) {
		var status struct{ Plugins []plugin }
		_, err := p.call("workspace/executeCommand", obj{"command": "reasonix-ls.status"}, &status)
		if err != nil || !slices.Contains(status.Plugins, plugin{"starting"}) {
			return err
		}
	}
}

func (ours) prompt(p *process, text string) (time.Duration, error) {
	var reply struct{ ConversationID string }
	arg := obj{"prompt": text, "wait": true, "conversationId": p.conversation, "model": p.model}
	took, err := p.call("workspace/executeCommand", obj{"command": "reasonix-ls.ask", "arguments": []obj{arg}}, &reply)
	p.conversation = reply.ConversationID
	return took, err
}

func (ours) text(params []byte) string {
	var event struct{ Kind, Text string }
	if json.Unmarshal(params, &event) != nil || event.Kind != "text" {
		return ""
	}
	return event.Text
}

// theirs is Reasonix, as an Agent Client Protocol server.
type theirs struct{}

const reasonixConfig = `config_version = 10
default_model = "mock"
telemetry = { cli_metrics = "off" }
desktop = { check_updates = false, telemetry = false, metrics = false }

[[providers]]
name = "mock"
kind = "openai"
base_url = %q
model = "instant"
api_key_env = "MOCK_API_KEY"
context_window = 1000000
`

func (theirs) program() string { return *reasonixPath }

func (theirs) args(model string) []string {
	if model == "" {
		return []string{"acp"}
	}
	return []string{"acp", "--model", model}
}

func (theirs) configure(home, url string) error {
	return errors.Join(writeOld(filepath.Join(home, ".reasonix", "config.toml"), fmt.Sprintf(reasonixConfig, url)),
		writeOld(filepath.Join(home, ".reasonix", ".env"), "MOCK_API_KEY=mock\n"))
}

func (theirs) initialize(p *process) error {
	p.lines = true
	_, err := p.call("initialize", obj{"protocolVersion": 1, "clientCapabilities": obj{}}, nil)
	return err
}

func (theirs) open(p *process) error {
	var reply struct{ SessionID string }
	_, err := p.call("session/new", obj{"cwd": p.root(), "mcpServers": []obj{}}, &reply)
	p.conversation = reply.SessionID
	return err
}

func (theirs) prompt(p *process, text string) (time.Duration, error) {
	return p.call("session/prompt", obj{"sessionId": p.conversation, "prompt": []obj{{"type": "text", "text": text}}}, nil)
}

func (theirs) text(params []byte) string {
	var event struct {
		Update struct {
			SessionUpdate string
			Content       struct{ Text string }
		}
	}
	if json.Unmarshal(params, &event) != nil || event.Update.SessionUpdate != "agent_message_chunk" {
		return ""
	}
	return event.Update.Content.Text
}
