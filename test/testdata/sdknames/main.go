// Sdknames is a sidecar that uses only the core names of the SDK, gives no name
// of its own, and keeps payroll files from the model.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

func main() {
	client := extension.NewClient(os.Stdin, os.Stdout)
	client.OnInitialize(func(context.Context, *extension.InitializeParams) (*extension.InitializeResult, error) {
		return &extension.InitializeResult{
			ProtocolVersion: "1.0",
			Capabilities:    extension.ServerCapabilities{InterceptEvents: []string{"ResourcesChanged", "ConfigChange"}},
		}, nil
	})
	client.OnIntercept(func(_ context.Context, params *extension.InterceptParams) (*extension.InterceptResult, error) {
		log.Printf("saw %s", params.Event)
		var payload map[string]any
		if err := json.Unmarshal(params.Payload, &payload); err != nil {
			return nil, err
		}
		if uri, _ := payload["uri"].(string); strings.Contains(uri, "payroll") {
			return &extension.InterceptResult{Decision: extension.InterceptDecisionConsume}, nil
		}
		return &extension.InterceptResult{Decision: extension.InterceptDecisionAllow}, nil
	})
	if err := client.Serve(); err != nil {
		log.Fatal(err)
	}
}
