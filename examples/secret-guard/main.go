// Command secret-guard is a sidecar that keeps credential files from the model
// and masks secrets in every other text. It is an example plugin, not a package
// for outside use.
package main

import (
	"context"
	"log"
	"os"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

func main() {
	log.SetFlags(0)
	client := extension.NewClient(os.Stdin, os.Stdout)
	register(client)
	if err := client.Serve(); err != nil {
		log.Fatal(err)
	}
}

func register(client *extension.Client) {
	client.OnInitialize(func(context.Context, *extension.InitializeParams) (*extension.InitializeResult, error) {
		points := []string{extension.PointResourceLoad, extension.PointCompactionPrepare, extension.PointProviderRequest}
		return &extension.InitializeResult{Capabilities: extension.ServerCapabilities{InterceptEvents: points}}, nil
	})
	client.OnIntercept(intercept)
}

// intercept fails on a payload that it cannot read. The plugin is required, so
// the host then refuses the request instead of sending it unguarded.
func intercept(_ context.Context, p *extension.InterceptParams) (*extension.InterceptResult, error) {
	switch p.Event {
	case extension.PointResourceLoad:
		return guardFile(p.Payload)
	case extension.PointCompactionPrepare:
		return guardSummary(p.Payload)
	case extension.PointProviderRequest:
		return guardRequest(p.Payload)
	}
	return extension.Allow(), nil
}

func guardFile(payload []byte) (*extension.InterceptResult, error) {
	file, err := extension.Decode[extension.ResourceLoadPayload](payload)
	if err != nil {
		return nil, err
	}
	if name, sensitive := sensitiveFile(file.URI); sensitive {
		return extension.Consume(name + " is a credentials file, so it was kept from the model"), nil
	}
	masked := rulesFor(file.URI).mask(file.Text)
	if masked == file.Text {
		return extension.Allow(), nil
	}
	file.Text = masked
	return extension.Modify(file)
}

// guardSummary masks messages before they are joined into one text, which no longer shows what a command printed.
func guardSummary(payload []byte) (*extension.InterceptResult, error) {
	p, err := extension.Decode[extension.CompactionPreparePayload](payload)
	if err != nil {
		return nil, err
	}
	if !maskRequest(&extension.Request{Messages: p.Messages}) {
		return extension.Allow(), nil
	}
	return extension.Modify(p)
}

func guardRequest(payload []byte) (*extension.InterceptResult, error) {
	p, err := extension.Decode[extension.ProviderRequestPayload](payload)
	if err != nil {
		return nil, err
	}
	if !maskRequest(&p.Request) {
		return extension.Allow(), nil
	}
	return extension.Modify(p)
}
