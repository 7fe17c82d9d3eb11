package extension_test

import (
	"context"
	"log"
	"os"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// This sidecar refuses prompts that name a confidential project. A real one
// passes os.Stdin where the example passes a host's first two messages.
func Example() {
	host := strings.NewReader(`
{"jsonrpc":"2.0","id":1,"method":"extension/initialize","params":{"protocolVersion":"1"}}
{"jsonrpc":"2.0","id":2,"method":"extension/intercept","params":{"event":"input.receive","payload":{"text":"Explain Bluebird"}}}
`)
	client := extension.NewClient(host, os.Stdout)
	client.OnInitialize(func(context.Context, *extension.InitializeParams) (*extension.InitializeResult, error) {
		return &extension.InitializeResult{
			Name:         "nda",
			Version:      "1.0.0",
			Capabilities: extension.ServerCapabilities{InterceptEvents: []string{extension.PointInputReceive}},
		}, nil
	})
	client.OnIntercept(func(_ context.Context, p *extension.InterceptParams) (*extension.InterceptResult, error) {
		input, err := extension.Decode[extension.InputPayload](p.Payload)
		if err != nil {
			return nil, err
		}
		if strings.Contains(input.Text, "Bluebird") {
			return extension.Consume("Bluebird is confidential"), nil
		}
		return extension.Allow(), nil
	})
	if err := client.Serve(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"jsonrpc":"2.0","id":1,"result":{"protocolVersion":"1","name":"nda","version":"1.0.0","stateSchemaVersion":0,"subscriptions":["input.receive"]}}
	// {"jsonrpc":"2.0","id":2,"result":{"decision":"block","reason":"Bluebird is confidential"}}
}
