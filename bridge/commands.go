package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

// The commands of workspace/executeCommand. Each takes one JSON object.
const (
	cmdAsk         = "reasonix-ls.ask"
	cmdChat        = "reasonix-ls.chat"
	cmdSend        = "reasonix-ls.send"
	cmdHistory     = "reasonix-ls.history"
	cmdStop        = "reasonix-ls.stop"
	cmdAction      = "reasonix-ls.action"
	cmdStatus      = "reasonix-ls.status"
	cmdReload      = "reasonix-ls.reload"
	cmdEdit        = "reasonix-ls.edit"
	cmdAccept      = "reasonix-ls.accept"
	cmdReject      = "reasonix-ls.reject"
	cmdModel       = "reasonix-ls.model"
	cmdSetKey      = "reasonix-ls.setKey"
	cmdLastRequest = "reasonix-ls.lastRequest"
	cmdCompletion  = "reasonix-ls.completion"
	cmdComplete    = "reasonix-ls.complete"
	cmdPanel       = "reasonix-ls.panel"
	cmdAnswer      = "reasonix-ls.answer"
	cmdSubmit      = "reasonix-ls.submit"
)

type command struct {
	run  func(*server, json.RawMessage) (job, error)
	args any // the zero value of its argument
}

func commands() map[string]command {
	return map[string]command{
		cmdAsk:         taking((*server).askModel),
		cmdChat:        taking((*server).chat),
		cmdSend:        taking((*server).send),
		cmdHistory:     taking((*server).history),
		cmdStop:        taking((*server).stop),
		cmdAction:      taking((*server).runAction),
		cmdStatus:      taking((*server).statusCommand),
		cmdReload:      taking((*server).reload),
		cmdEdit:        taking((*server).edit),
		cmdAccept:      taking((*server).accept),
		cmdReject:      taking((*server).reject),
		cmdModel:       taking((*server).chooseModel),
		cmdSetKey:      taking((*server).setKey),
		cmdLastRequest: taking((*server).lastRequest),
		cmdCompletion:  taking((*server).setTrigger),
		cmdComplete:    taking((*server).completeHere),
		cmdPanel:       taking((*server).openPanel),
		cmdAnswer:      taking((*server).answer),
		cmdSubmit:      taking((*server).submit),
	}
}

func commandNames() []string { return slices.Sorted(maps.Keys(commands())) }

// noArgs is the argument of a command that takes none.
type noArgs struct{}

func taking[A any](run func(*server, A) (job, error)) command {
	return command{args: *new(A), run: func(s *server, raw json.RawMessage) (job, error) {
		var args table[A]
		if len(raw) > 0 {
			if err := args.UnmarshalJSON(raw); err != nil {
				return nil, invalid("the command takes one JSON object: %v", err)
			}
		}
		return run(s, args.V)
	}}
}

type executeParams struct {
	Command   string                   `json:"command"`
	Arguments table[[]json.RawMessage] `json:"arguments"`
}

func (s *server) executeCommand(p executeParams) (job, error) {
	cmd, ok := commands()[p.Command]
	if !ok {
		return nil, invalid("there is no command %q", p.Command)
	}
	var raw json.RawMessage
	if len(p.Arguments.V) > 0 {
		raw = p.Arguments.V[0]
	}
	work, err := cmd.run(s, raw)
	var caller struct {
		Wait bool `json:"wait"`
	}
	if _ = jsonx.Unmarshal(raw, &caller); s.client.rich || caller.Wait {
		return work, err
	}
	// The error has no reader but the editor, and Helix shows nothing of it.
	if err != nil {
		s.reportFailure(err)
		return nil, err
	}
	return func(ctx context.Context) (any, error) {
		result, err := work(ctx)
		s.reportFailure(err)
		return result, err
	}, nil
}

// reportFailure shows the error of work that no request is waiting for.
func (s *server) reportFailure(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		s.tell(extension.SeverityError, "reasonix-ls: "+err.Error())
	}
}

// waitable runs work in the request if wait is set. Otherwise it answers with
// early at once, and a failure becomes a message.
func (s *server) waitable(wait bool, early any, work job) job {
	if wait {
		return work
	}
	return func(context.Context) (any, error) {
		s.background(func() {
			s.reportFailure(s.safely(func() error { _, err := work(s.ctx); return err }))
		})
		return early, nil
	}
}

type actionRequest struct {
	Plugin   string            `json:"plugin"`
	ActionID string            `json:"actionId"`
	Args     map[string]string `json:"args,omitempty"`
}

type actionArgs struct {
	Plugin   string                            `json:"plugin"`
	ActionID string                            `json:"actionId"`
	Args     table[map[string]json.RawMessage] `json:"args"`
	Wait     bool                              `json:"wait"`
}

func (s *server) runAction(args actionArgs) (job, error) {
	if args.Plugin == "" || args.ActionID == "" {
		return nil, invalid("give a plugin and an actionId")
	}
	action := extension.UIActionPayload{Plugin: args.Plugin, ActionID: args.ActionID, Args: map[string]string{}}
	for name, raw := range args.Args.V {
		var text string
		if jsonx.Unmarshal(raw, &text) != nil {
			text = string(raw) // The wire carries only strings.
		}
		action.Args[name] = text
	}
	if err := s.turns.checkRoom(); err != nil {
		return nil, err
	}
	t := s.newTurn()
	return s.waitable(args.Wait, nil, t.run(func(ctx context.Context) (any, error) {
		if !args.Wait {
			defer s.beginProgress(args.Plugin+": "+args.ActionID, "", nil, t.stop).end()
		}
		return s.app.RunAction(ctx, action)
	})), nil
}

func (s *server) reload(noArgs) (job, error) {
	s.app.Completions.Resume()
	return func(ctx context.Context) (any, error) {
		if s.client.helix { // First, so that a plugin's fault has the last word.
			s.tell(extension.SeverityInfo, "Reloading the config and the plugins")
		}
		return nil, s.app.Reload(ctx)
	}, nil
}
