package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/agent/history"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/hook"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/mcp"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/review/journal"
	"github.com/reasonix-ls/reasonix-ls/internal/seen"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// turn is one prompt and all that follows from it.
type turn struct {
	*Agent
	gen    *host.Generation
	conv   *conversation
	prompt Prompt
	seen   *seen.Record // the conversation's, as this turn leaves it
	user   User
	events *eventLog // the same value as user
	root   string    // the one workspace folder that it works in

	steeredTo uri.URI // the subject of the latest prompt that joined it and had one

	servers    *mcp.Set
	journal    *journal.Turn
	acceptRest bool // the user has accepted the turn's later writes

	templates   []template                   // the commands, skills and agents
	offered     map[plugin.Kind]tool.Catalog // those that a model may ask for, once loaded
	scopedRules []scopedRule
	subagents   int // how many it has started

	model   string // the ref that last answered
	usage   inference.Totals
	context ui.Context // of the conversation's own dialogue

	// Whether the latest request failed in a way that its messages may have caused.
	failedBefore, failed bool // before this turn, and by now

	hooks turnHooks

	keeps   *int     // how many stored turns a retry keeps
	dropped []string // the ids of the others

	sources *sources.Set      // its own and its sub-agents'
	masks   *workspace.Masks  // those of the conversation
	quoters workspace.Quoters // of the prompt's files
}

// Ask runs one turn under the guards of g, and returns once it is stored.
func (a *Agent) Ask(ctx context.Context, g *host.Generation, p Prompt, user User) (*Answer, error) {
	if err := inference.CheckPrompt(p.Text); err != nil {
		return nil, err
	}
	command := a.parse(g, p.Text)
	if command.action != nil {
		return a.act(ctx, *command.action, user)
	}
	system, err := g.SystemPrompt(ctx)
	if err != nil {
		return nil, err
	}
	if p.AwaitEarlier != nil {
		if err := p.AwaitEarlier(ctx); err != nil {
			return nil, err
		}
	}
	conv, release, err := a.take(ctx, p.ConversationID)
	if err != nil {
		return nil, err
	}
	defer release()
	t := &turn{Agent: a, gen: g, conv: conv, prompt: p, events: &eventLog{User: user}}
	if err := t.rewind(); err != nil {
		return nil, err
	}
	t.user, t.seen = t.events, conv.seen.Clone()
	t.masks = a.Workspace.Masks.Within(conv.masks, p.Text)
	ctx, t.sources = sources.Gather(workspace.WithMasks(ctx, t.masks), conv.sources...)
	t.root, t.acceptRest = t.chooseRoot(), a.Writing == Unattended
	defer t.beginJournal()()
	t.emit(ctx, "turn_status", "")
	t.emit(ctx, "turn_started", "")
	defer t.emit(context.WithoutCancel(ctx), "turn_done", "")
	t.hooks = turnHooks{plugins: g.Hooked(), lifetime: ctx}
	t.begin(ctx)
	t.hookSessionStart(ctx)
	t.failedBefore = conv.log.Failed()
	t.failed = t.failedBefore
	t.servers = a.Servers.Begin(ctx, t.root, mcp.PluginsOf(g))
	defer t.servers.End()
	text, err := t.run(ctx, system, command)
	conv.log.SetFailed(t.failed)
	if err != nil {
		t.hookFailure(ctx, err)
		if _, blocked := errors.AsType[*host.Blocked](err); blocked {
			t.frontend(ctx, extension.FrontendEventPayload{Kind: "notice", Text: "The turn was blocked.", Detail: err.Error()})
		}
		return nil, err
	}
	return &Answer{Text: text, Model: t.model, Usage: t.usage, Context: t.context}, nil
}

// begin fires the session points at a conversation's first turn in this process.
func (t *turn) begin(ctx context.Context) {
	if t.conv.begun {
		return
	}
	t.conv.begun = true
	if t.conv.resumed {
		if _, err := host.SessionLoad.Fire(ctx, t.gen, &extension.SessionPayload{SessionPath: t.conv.log.Path(), Phase: "load"}); err != nil {
			t.user.Warn("Resuming the conversation all the same: " + err.Error())
		}
	}
	_, _ = host.SessionStart.Fire(ctx, t.gen, &extension.SessionPayload{Phase: "start"}) // Only an event.
}

func (t *turn) run(ctx context.Context, system string, command command) (string, error) {
	command, err := t.expand(ctx, command)
	if err != nil {
		return "", err
	}
	undone, told := t.undoNote()
	input, typed, err := t.receive(ctx, t.prompt, command.text, undone+t.retryNote(ctx))
	if err != nil {
		return "", err
	}
	input, err = t.hookPrompt(ctx, display.Join("\n\n", input, t.sessionContext(ctx)), typed)
	if err != nil {
		return "", err
	}
	record := history.Turn{ID: t.prompt.TurnID, Time: time.Now(), Prompt: typed, Chosen: t.prompt.Model, Root: t.root}
	environment := t.conv.environment
	if environment == "" || t.root != t.conv.root {
		environment = t.describeEnvironment()
		record.Environment = environment
	}
	d := &dialogue{turn: t, user: t.user, system: withEnvironment(system, environment), model: t.prompt.Model, tools: t.toolsFor(ctx, nil, t.prompt.Model),
		messages: t.conv.messages, tokens: t.conv.tokens}
	t.events.own = d
	d.rules = t.loadRules(ctx)
	if d.rules != t.conv.rules {
		record.Rules = &d.rules
		d.add(rulesMessage(d.rules))
	}
	var text string
	if command.agent != nil {
		d.add(userMessage(input))
		if text, err = d.delegate(ctx, *command.agent, input, nil); err == nil {
			d.add(extension.Message{Role: extension.RoleAssistant, Content: text})
			t.startHooks(hook.Event{Name: plugin.EventStop, Answer: text})
		}
		d.addUnreported(ctx)
	} else {
		text, err = d.answer(ctx, input)
	}
	switch {
	case err == nil:
	case ctx.Err() != nil && d.asked:
		record.Outcome, err = "stopped", ctx.Err()
	case d.worked:
		record.Outcome, record.Error = "failed", redact.Known(err.Error())
	default:
		return "", err // A prompt that was refused must not come back with every later one.
	}
	if unsaved := t.store(context.WithoutCancel(ctx), record, d); unsaved != nil {
		return "", errors.Join(err, fmt.Errorf("the turn was not stored: %w", unsaved))
	}
	told()
	t.conv.hooks.told = true
	return text, err
}

// receive returns a prompt as the model gets it, and as the history shows it.
// text is the prompt with any command expanded, and notes follow its files.
func (t *turn) receive(ctx context.Context, p Prompt, text, notes string) (message, typed string, err error) {
	attached, err := t.attachments(ctx, p)
	if err != nil {
		return "", "", err
	}
	prompt, files := t.quote(text), attached+notes+t.userChanges(sources.Via(ctx, extension.ViaAttachment))
	input := extension.InputPayload{Text: prompt + files}
	original := input.Text
	received, err := host.InputReceive.Fire(ctx, t.gen, &input)
	if err != nil {
		return "", "", err
	}
	if !received.Replaced {
		return input.Text, t.quote(p.Text), nil
	}
	// What a guard took out is not stored either.
	t.masks.LearnMarked(original, input.Text)
	if text == p.Text {
		return input.Text, withoutFiles(input.Text, prompt, files), nil
	}
	// A retry takes the stored prompt as typed, so a command must not become its text.
	name, args := splitCommand(t.quote(p.Text))
	return input.Text, display.Join(" ", name, workspace.NewQuoter(original, input.Text).Quote(args)), nil
}

func (t *turn) store(ctx context.Context, record history.Turn, d *dialogue) error {
	record.Model, record.Usage, record.Messages, record.Tokens = t.model, t.usage, d.added, d.tokens
	record.Subject, record.Sources = string(t.subject()), t.sources.Added()
	record.Masks = slices.DeleteFunc(t.masks.Known(), func(mask string) bool { return slices.Contains(t.conv.masks, mask) })
	record.Seen, record.ToolErrors, record.Notices = t.seen.Changed(), t.events.toolErrors, t.events.notices
	record.Attached = attachedTo(t.prompt)
	if t.keeps != nil { // With these, a release that knows no retry also shows the model the right messages.
		record.Keeps, record.Dropped, record.Context, record.Rules = t.keeps, t.dropped, d.messages, &d.rules
	}
	if d.compacted {
		record.Context = d.messages
	}
	payload := extension.SessionPayload{SessionPath: t.conv.log.Path(), Phase: "save"}
	if _, err := host.SessionSave.Around(ctx, t.gen, &payload, func() error { return t.conv.log.Append(record) }); err != nil {
		return err
	}
	t.conv.adopt(record)
	t.conv.seen = t.seen
	t.conversations.forgetUnstored(t.conv.id)
	return nil
}

// attachedTo names a prompt's attachments for the history.
func attachedTo(p Prompt) (attached []history.Attachment) {
	for i, at := range p.Attached {
		attached = append(attached, history.Attachment{Name: at.Name, First: at.First, Last: at.Last})
		if !p.Attachments[i].Pasted {
			attached[i].URI = p.Attachments[i].URI
		}
	}
	return attached
}

// frontend fires frontend.event, and returns the event to show, if any.
func (t *turn) frontend(ctx context.Context, event extension.FrontendEventPayload) (extension.FrontendEventPayload, bool) {
	if !host.FrontendEvent.Heard(t.gen) {
		return event, true
	}
	ruled := event
	_, err := host.FrontendEvent.Fire(ctx, t.gen, &ruled)
	_, blocked := errors.AsType[*host.Blocked](err)
	return ruled, !blocked
}

// emit fires a frontend.event that has nothing to show.
func (t *turn) emit(ctx context.Context, kind, text string) {
	t.frontend(ctx, extension.FrontendEventPayload{Kind: kind, Text: text})
}

// show passes text to the user by way of frontend.event, whose kinds for text,
// reasoning and notices are ours too.
func (t *turn) show(ctx context.Context, kind ui.EventKind, text string) {
	if event, shown := t.frontend(ctx, extension.FrontendEventPayload{Kind: string(kind), Text: text}); shown && event.Text != "" {
		t.user.Show(ui.Event{Kind: kind, Text: event.Text})
	}
}

func userMessage(text string) extension.Message {
	return extension.Message{Role: extension.RoleUser, Content: text}
}
