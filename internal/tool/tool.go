// Package tool says what a tool is, and has the built-in ones. A tool first
// plans a call and then runs it. The agent authorises between the two, so no
// tool decides anything about permissions.
//
// It is part of reasonix-ls and not for outside use.
package tool

import (
	"context"
	"fmt"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Tool is something that a model may call.
type Tool interface {
	Spec() Spec
	// Plan works out what a call would do, and has no effect. The arguments are a JSON object.
	Plan(ctx context.Context, env Env, arguments []byte) (Plan, error)
}

// Spec is what is known of a tool before any call.
type Spec struct {
	Schema extension.ToolSchema
	Effect Effect
	// Alias is the name before it was made fit for model APIs. An ask or deny rule may use it too.
	Alias string
}

// Effect is the most that a tool can do.
type Effect int

// The values of [Effect].
const (
	Reads    Effect = iota
	Writes          // changes files, by a proposal
	Runs            // runs a command, which sees only saved files
	Anything        // another program carries out the call
	External        // an MCP server does, so only a rule lets the call run unasked
)

// Plan is a call that awaits permission.
type Plan struct {
	// Detail is what the user is asked to approve: the exact command, or the arguments.
	Detail string
	// Note is shown with the question, and has no bearing on whether it is asked.
	Note string
	// Paths has the absolute path of each file that the call names, for permission rules.
	Paths []string
	// FollowsCommand is set if an earlier command may have changed files by the time that Run returns.
	FollowsCommand bool
	// Change is set by a tool that writes. The agent has it reviewed and applied.
	Change *review.Proposal
	// Run carries out the call, and returns what the model is told. Output may
	// come with an error. applied is the outcome of Change, if there is one.
	Run func(ctx context.Context, applied review.Applied) (string, error)
}

// BuiltIn lists the server's own tools that need only a workspace folder, in the
// order in which a model is offered them.
func BuiltIn() []Tool {
	return []Tool{
		skillFiles{reader(readFileSchema, Env.readFile)},
		skillFiles{reader(grepSchema, Env.grep)},
		skillFiles{reader(globSchema, Env.glob)},
		skillFiles{reader(listSchema, Env.list)},
		planner{Spec{Schema: editFileSchema, Effect: Writes}, Env.planEditFile},
		planner{Spec{Schema: writeFileSchema, Effect: Writes}, Env.planWriteFile},
		planner{Spec{Schema: bashSchema, Effect: Runs}, Env.planBash},
	}
}

// OfEditor lists the tools that ask the editor's other language servers, as far as the editor can.
func OfEditor(features workspace.Features) (tools []Tool) {
	if features.Diagnostics != nil {
		tools = append(tools, reader(diagnosticsSchema, Env.diagnostics))
	}
	if features.Symbols != nil {
		tools = append(tools, reader(findSymbolSchema, Env.findSymbol))
	}
	return tools
}

// planner is a built-in [Tool], made of a function.
type planner struct {
	spec Spec
	plan func(Env, context.Context, []byte) (Plan, error)
}

func (p planner) Spec() Spec { return p.spec }

// Plan first fits the arguments to the schema. One that the schema lacks might have
// changed the result, so a call that reads says so, and any other is refused.
func (p planner) Plan(ctx context.Context, env Env, arguments []byte) (Plan, error) {
	args, err := fit(p.spec.Schema, arguments)
	if err != nil {
		return Plan{}, err
	}
	args.forgetAdded(env.Written)
	if len(args.unknown) == 0 {
		return p.plan(env, ctx, args.json)
	}
	complaint := args.complaint(p.spec.Schema.Name)
	if args.stops(p.spec.Effect) {
		return Plan{}, fmt.Errorf("nothing was done: %s", complaint)
	}
	plan, err := p.plan(env, ctx, args.json)
	if err != nil {
		return plan, fmt.Errorf("%w (%s)", err, complaint)
	}
	run := plan.Run
	plan.Run = func(ctx context.Context, applied review.Applied) (string, error) {
		output, err := run(ctx, applied)
		return strings.TrimSuffix(output, "\n") + "\n[ignored: " + complaint + "]", err
	}
	return plan, nil
}

// reader returns a tool that only reads, and so plans nothing but its path.
func reader(schema extension.ToolSchema, read func(Env, context.Context, []byte) (string, error)) Tool {
	return planner{Spec{Schema: schema, Effect: Reads}, func(env Env, _ context.Context, arguments []byte) (Plan, error) {
		plan := Plan{Detail: string(arguments), Run: func(ctx context.Context, _ review.Applied) (string, error) { return read(env, ctx, arguments) }}
		var args struct {
			Path string `json:"path"`
		}
		_ = jsonx.Unmarshal(arguments, &args) // Run reports what is wrong with them.
		if u, err := env.Resolve(args.Path); err == nil {
			plan.Paths = []string{workspace.PathOf(u)}
		}
		return plan, nil
	}}
}
