// Command todo-panel is a sidecar that keeps a card of the TODO comments in the
// files that the user works on. It is an example plugin, not a package for
// outside use.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

var actions = []extension.UIActionDecl{{ActionID: "rescan", Label: "Rescan"}, {ActionID: "mute", Label: "Mute"}}

func main() {
	log.SetFlags(0)
	client := extension.NewClient(os.Stdin, os.Stdout)
	register(client)
	if err := client.Serve(); err != nil {
		log.Fatal(err)
	}
}

type plugin struct {
	panel *panel
	mute  *mute
}

func register(client *extension.Client) {
	quiet := &mute{}
	p := plugin{newPanel(client, quiet), quiet}
	client.OnInitialize(func(context.Context, *extension.InitializeParams) (*extension.InitializeResult, error) {
		return &extension.InitializeResult{Capabilities: extension.ServerCapabilities{
			InterceptEvents: []string{extension.PointResourcesChanged, extension.PointUINotify, extension.PointUIAction},
			UIActions:       actions,
		}}, nil
	})
	client.OnInitialized(p.panel.follow)
	client.OnIntercept(p.intercept)
	client.OnAction(p.act)
}

// intercept only takes notes: the host waits for it, so files are read elsewhere.
func (p plugin) intercept(_ context.Context, in *extension.InterceptParams) (*extension.InterceptResult, error) {
	switch in.Event {
	case extension.PointResourcesChanged:
		change, err := extension.Decode[extension.ResourcesChangedPayload](in.Payload)
		if err != nil {
			return nil, err
		}
		p.panel.note(change)
	case extension.PointUIAction:
		action, err := extension.Decode[extension.UIActionPayload](in.Payload)
		if err != nil {
			return nil, err
		}
		p.mute.expect(action.Plugin)
	case extension.PointUINotify:
		notification, err := extension.Decode[extension.UINotifyPayload](in.Payload)
		if err != nil {
			return nil, err
		}
		if p.mute.hides(notification) {
			return extension.Consume(""), nil
		}
	}
	return extension.Allow(), nil
}

func (p plugin) act(ctx context.Context, action *extension.UIActionParams) (*extension.UIActionResult, error) {
	switch action.ActionID {
	case "rescan":
		summary, err := p.panel.rescan(ctx)
		return &extension.UIActionResult{Accepted: true, Message: summary}, err
	case "mute":
		message := "Unmuted."
		if p.mute.toggle() {
			message = "Muted: plugins show only warnings and errors."
		}
		return &extension.UIActionResult{Accepted: true, Message: message}, p.panel.redraw(ctx)
	}
	return nil, fmt.Errorf("unknown action %q", action.ActionID)
}
