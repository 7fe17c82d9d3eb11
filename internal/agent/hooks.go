package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/hook"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
)

const (
	maxTranscript  = 1 << 20  // of the latest messages, for a hook to read
	maxHookContext = 64 << 10 // from all the hooks of one event
)

// turnHooks is what a turn keeps for the command hooks.
type turnHooks struct {
	plugins  []string        // whose hooks run: those that were agreed to when the turn began
	lifetime context.Context // the turn's, which ends its hooks even where the work around them outlasts a stop
	halted   error           // of the hook that has ended the turn
}

// hookEvent completes e with what every event of the turn has. It reports whether any hook wants it.
func (t *turn) hookEvent(e *hook.Event) bool {
	if e.Plugins == nil {
		e.Plugins = t.hooks.plugins
	}
	if !t.gen.HasHooks(e) {
		return false
	}
	messages := t.conv.messages
	if own := t.events.own; own != nil {
		messages = own.messages
	}
	first := len(messages)
	for size := 0; first > 0 && size < maxTranscript; first-- {
		size += inference.SizeOf(messages[first-1])
	}
	e.SessionID, e.Root, e.Turn, e.Transcript = t.conv.id, t.root, t.conv.turns+1, slices.Clone(messages[first:])
	return true
}

// runHooks leaves the hooks' answers in e, and has the buffers catch up with the files that they changed.
// What they do to the files in written, such as formatting, is undone with the turn.
func (t *turn) runHooks(ctx context.Context, e *hook.Event, written ...string) error {
	if !t.hookEvent(e) {
		return nil
	}
	before := t.Workspace.FindBehind()
	var rewrites []func()
	for _, path := range written {
		rewrites = append(rewrites, t.Reviews.ExpectRewrite(t.journal, uri.File(path)))
	}
	lifetime := t.hooks.lifetime
	if e.Name == plugin.EventPreToolUse { // A call that is still made after a stop needs its ruling.
		lifetime = ctx
	}
	err := t.gen.RunHooks(lifetime, e)
	for _, done := range rewrites {
		done()
	}
	t.catchUpSince(ctx, before)
	if halted, ok := errors.AsType[host.Halted](err); ok && t.hooks.halted == nil {
		t.hooks.halted = halted
	}
	return err
}

// startHooks runs hooks whose answers don't matter, and does not wait.
func (t *turn) startHooks(e hook.Event) {
	if t.hookEvent(&e) {
		t.gen.StartHooks(e)
	}
}

// contextOf words what hooks have to tell the model. No guard has seen it.
func contextOf(e *hook.Event) string {
	if len(e.Context) == 0 {
		return ""
	}
	return fmt.Sprintf("<hook-context event=%q>\n%s\n</hook-context>", e.Name, redact.Head(strings.Join(e.Context, "\n\n"), maxHookContext))
}

// guardPrinted passes what hooks printed through the guards of a prompt. It returns "" if they stop it.
func (t *turn) guardPrinted(ctx context.Context, text string) string {
	if text == "" {
		return ""
	}
	input := extension.InputPayload{Text: redact.Known(text)}
	if _, err := host.InputReceive.Fire(ctx, t.gen, &input); err != nil {
		t.warnOutputWithheld(ctx, err)
		return ""
	}
	t.masks.LearnMarked(text, input.Text)
	sources.NoteUnknown(ctx)
	return input.Text
}

func (t *turn) warnOutputWithheld(ctx context.Context, err error) {
	if ctx.Err() == nil {
		t.user.Warn("The model is not told what a hook printed: " + err.Error())
	}
}

func blockedByHook(err error) bool {
	blocked, ok := errors.AsType[*host.Blocked](err)
	return ok && blocked.ByHook()
}
