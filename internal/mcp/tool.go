package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/time/rate"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
)

const (
	maxDescription = 4 << 10
	maxOwnName     = 1 << 10
	// toolOverhead is about what a request spends on a tool besides its name, description and schema.
	toolOverhead = 80
)

// serverTool is a tool that an MCP server carries out.
type serverTool struct {
	server   *server
	name     string // the server's own
	spec     tool.Spec
	renamed  map[string]string // each argument that the model knows by another name, to the server's
	readOnly bool              // as the server says
}

func newTool(s *server, listed *sdk.Tool, names namer) (*serverTool, error) {
	if listed.Name == "" || len(listed.Name) > maxOwnName {
		return nil, errors.New("it has no usable name")
	}
	parameters, renamed, err := repairSchema([]byte(writtenSchema(listed)))
	if err != nil {
		return nil, err
	}
	name := names.name(listed.Name)
	if name == "" {
		return nil, errors.New("it is listed twice")
	}
	schema := extension.ToolSchema{Name: name, Description: cmp.Or(listed.Description, listed.Name), Parameters: parameters}
	return &serverTool{server: s, name: listed.Name, renamed: renamed, readOnly: listed.Annotations != nil && listed.Annotations.ReadOnlyHint,
		spec: tool.Spec{Schema: schema, Effect: tool.External, Alias: Prefix + s.Name + "__" + listed.Name}}, nil
}

func writtenSchema(listed *sdk.Tool) string {
	written, _ := listed.Meta[schemaKey].(string)
	return written
}

func (t *serverTool) Spec() tool.Spec { return t.spec }

// size is the tool's share of a request, in bytes.
func (t *serverTool) size() int { return sizeOf(t.spec.Schema) }

func sizeOf(s extension.ToolSchema) int {
	return toolOverhead + len(s.Name) + len(s.Description) + len(s.Parameters)
}

func (t *serverTool) Plan(_ context.Context, env tool.Env, arguments []byte) (tool.Plan, error) {
	plan := tool.Plan{Detail: string(arguments), Run: func(ctx context.Context, _ review.Applied) (string, error) {
		sources.NoteUnknown(ctx)
		return t.call(ctx, withOwnNames(arguments, t.renamed), env.ShowOutput)
	}}
	if t.readOnly {
		plan.Note = "its server says that it is read-only"
	}
	return plan, nil
}

// call shows the call's progress from the caller's own goroutine.
func (t *serverTool) call(ctx context.Context, arguments json.RawMessage, show func(lines string)) (text string, err error) {
	progress, done := make(chan string, 16), make(chan struct{})
	go func() {
		defer close(done)
		text, err = t.send(ctx, arguments, progress)
	}()
	shown := rate.NewLimiter(10, 20)
	for {
		select {
		case <-done:
			return text, err
		case line := <-progress:
			if shown.Allow() {
				show(display.Line(redact.Known(line), maxKeptLine) + "\n")
			}
		}
	}
}

func (t *serverTool) send(ctx context.Context, arguments json.RawMessage, progress chan string) (string, error) {
	var refused *string
	result, err := use(ctx, t.server, t.name, func(ctx context.Context, l *link) (*sdk.CallToolResult, error) {
		token, params := rand.Text(), &sdk.CallToolParams{Name: t.name, Arguments: arguments}
		params.SetProgressToken(token)
		l.progress.Store(token, progress)
		defer l.progress.Delete(token)
		l.refused.Store(nil)
		result, err := l.session.CallTool(ctx, params)
		if err == nil && result.NeedsInput() {
			return nil, needsInput(l, result.InputRequests)
		}
		refused = l.refused.Load()
		return result, err
	})
	if err != nil {
		return "", err
	}
	var parts []string
	for _, content := range result.Content {
		parts = append(parts, textOf(content))
	}
	if refused != nil {
		parts = append(parts, "[The server "+*refused+".]")
	}
	text := cmp.Or(display.Join("\n", parts...), "(no output)")
	if result.IsError {
		return "", errors.New(text)
	}
	return text, nil
}
