package bridge

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/internal/app"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

// commands handles workspace/executeCommand. A handler checks its argument on
// the reader, and returns the rest of its work as a job.
type commands struct {
	session
	table map[string]func(json.RawMessage) (job[any], error)
}

func newCommands(s session) *commands {
	c := &commands{session: s, table: map[string]func(json.RawMessage) (job[any], error){}}
	handle(c, wire.CmdAsk, c.ask)
	handle(c, wire.CmdRetry, c.retry)
	handle(c, wire.CmdChat, c.chat)
	handle(c, wire.CmdSend, c.send)
	handle(c, wire.CmdHistory, c.history)
	handle(c, wire.CmdStop, c.stop)
	handle(c, wire.CmdEdit, c.edit)
	handle(c, wire.CmdAccept, c.accept)
	handle(c, wire.CmdReject, c.reject)
	handle(c, wire.CmdChanges, c.changes)
	handle(c, wire.CmdUndo, c.undo)
	handle(c, wire.CmdComplete, c.complete)
	handle(c, wire.CmdNextEdit, nextEdits{s}.run)
	handle(c, wire.CmdNextEditAccepted, nextEdits{s}.accepted)
	handle(c, wire.CmdAction, c.action)
	handle(c, wire.CmdQuickFix, c.quickFix)
	handle(c, wire.CmdSubmit, c.submit)
	handle(c, wire.CmdPanel, c.panel)
	handle(c, wire.CmdAnswer, c.answer)
	handle(c, wire.CmdPermissions, c.permissions)
	handle(c, wire.CmdJobs, c.jobs)
	handle(c, wire.CmdStatus, c.status)
	handle(c, wire.CmdReload, c.reload)
	handle(c, wire.CmdModel, c.model)
	handle(c, wire.CmdSetKey, c.setKey)
	handle(c, wire.CmdConnect, c.connect)
	handle(c, wire.CmdPlugin, c.plugin)
	handle(c, wire.CmdCompletion, c.completion)
	handle(c, wire.CmdLastRequest, c.lastRequest)
	return c
}

func handle[A, R any](c *commands, name wire.Command[A, R], handler func(A) (job[R], error)) {
	c.table[string(name)] = func(raw json.RawMessage) (job[any], error) {
		var args A
		if len(raw) > 0 {
			if err := jsonx.UnmarshalTable(raw, &args); err != nil {
				return nil, client.InvalidParams("the command takes one JSON object: %v", err)
			}
		}
		return untyped(handler(args))
	}
}

func (c *commands) names() []string { return slices.Sorted(maps.Keys(c.table)) }

// awaitsChange lists the commands that answer only once didChange has confirmed their edit.
var awaitsChange = []string{string(wire.CmdAccept), string(wire.CmdUndo), string(wire.CmdComplete), string(wire.CmdQuickFix)}

type executeParams struct {
	Command   string                         `json:"command"`
	Arguments jsonx.Table[[]json.RawMessage] `json:"arguments"`
}

func (c *commands) execute(p executeParams) (job[any], error) {
	handler, ok := c.table[p.Command]
	if !ok {
		return nil, client.InvalidParams("there is no command %q", p.Command)
	}
	var raw json.RawMessage
	if len(p.Arguments.V) > 0 {
		raw = p.Arguments.V[0]
	}
	var caller struct {
		Wait bool `json:"wait"`
	}
	_ = jsonx.Unmarshal(raw, &caller) // The handler reports an argument that is wrong.
	report := func(err error) error {
		if err != nil && !caller.Wait {
			c.presenter.CommandFailed(err)
		}
		return err
	}
	work, err := handler(raw)
	if err != nil {
		return nil, report(err)
	}
	if c.client.BlocksOnCommands && slices.Contains(awaitsChange, p.Command) {
		c.client.Tasks.Go(func() {
			_, err := work(c.client.Ctx)
			c.client.ShowFailure(err)
		})
		return ready[any](nil), nil
	}
	return func(ctx context.Context) (any, error) {
		result, err := work(ctx)
		return result, report(err)
	}, nil
}

// started returns a job that starts an operation in the background, and answers at once.
func started[T, R any](op *app.Operation[T], result R) job[R] {
	return func(context.Context) (R, error) {
		op.Start()
		return result, nil
	}
}

// noResult returns work as the job of a command that answers null.
func noResult(work func(context.Context) error) job[wire.Null] {
	return func(ctx context.Context) (wire.Null, error) { return nil, work(ctx) }
}
