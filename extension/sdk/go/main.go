// A sidecar that asks for short answers, and counts a document's words.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

func register(client *extension.Client) {
	client.OnInitialize(func(context.Context, *extension.InitializeParams) (*extension.InitializeResult, error) {
		return &extension.InitializeResult{Capabilities: extension.ServerCapabilities{
			// The manifest's runtime.intercepts must list each point that has a dot in its name.
			InterceptEvents: []string{extension.PointInputReceive},
			UIActions:       []extension.UIActionDecl{{ActionID: "count-words", Label: "Count the words"}},
		}}, nil
	})

	client.OnIntercept(func(_ context.Context, p *extension.InterceptParams) (*extension.InterceptResult, error) {
		if p.Event != extension.PointInputReceive {
			return extension.Allow(), nil
		}
		prompt, err := extension.Decode[extension.InputPayload](p.Payload)
		if err != nil {
			return nil, err
		}
		log.Print("got a prompt") // goes to the host's log; stdout belongs to the protocol
		prompt.Text += "\n\nAnswer in one sentence."
		return extension.Modify(prompt)
	})

	client.OnAction(func(ctx context.Context, p *extension.UIActionParams) (*extension.UIActionResult, error) {
		document, err := client.ReadDocument(ctx, extension.DocumentReadParams{URI: p.Args["uri"]})
		if err != nil {
			return nil, err
		}
		return &extension.UIActionResult{Accepted: true, Message: fmt.Sprint(len(strings.Fields(document.Text)), " words")}, nil
	})
}

func run() error {
	if len(os.Args) > 1 { // an address to listen on, for debugging
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		defer stop()
		return extension.ListenAndServe(ctx, os.Args[1], register)
	}
	client := extension.NewClient(os.Stdin, os.Stdout)
	register(client)
	return client.Serve()
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
