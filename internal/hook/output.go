package hook

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// blockingExit is the exit code by which a hook objects.
const blockingExit = 2

// rulingAfterText finds a line that starts a hook's JSON.
var rulingAfterText = lazy.Regexp(`\n\{\s*"(hookSpecificOutput|decision|continue|systemMessage)"`)

// answer is what one run of a hook amounts to.
type answer struct {
	refusal    *Refusal
	context    string
	permission string
	updated    arguments
	goOn       bool
	reasoning  string
	message    string // for the user
	err        error
}

// printed is the JSON that a hook may print.
type printed struct {
	Continue      *bool  `json:"continue"`
	StopReason    string `json:"stopReason"`
	SystemMessage string `json:"systemMessage"`
	Decision      string `json:"decision"`
	Reason        string `json:"reason"`
	// These count only inside hookSpecificOutput.
	StrayContext    any `json:"additionalContext"`
	StrayPermission any `json:"permissionDecision"`
	StrayInput      any `json:"updatedInput"`

	Specific struct {
		Context    string    `json:"additionalContext"`
		Permission string    `json:"permissionDecision"`
		Reason     string    `json:"permissionDecisionReason"`
		Input      arguments `json:"updatedInput"`
		Output     any       `json:"updatedToolOutput"`
		MCPOutput  any       `json:"updatedMCPToolOutput"`
		Decision   struct {
			Behavior  string    `json:"behavior"`
			Message   string    `json:"message"`
			Interrupt bool      `json:"interrupt"`
			Input     arguments `json:"updatedInput"`
		} `json:"decision"`
	} `json:"hookSpecificOutput"`
}

// read says what it means at e that h ended as it did.
func (e *Event) read(h plugin.Hook, end ending) answer {
	canRefuse := e.is(plugin.EventPreToolUse, plugin.EventUserPromptSubmit) || speaksClaude(h) && e.is(plugin.EventPermissionRequest)
	p, ruled := printedOnFailure(h, end)
	switch {
	case end.timedOut && canRefuse && h.Format != plugin.HookClaude:
		return answer{refusal: &Refusal{Reason: "its " + e.Name + " hook " + end.err.Error()}, err: end.err}
	case end.code == blockingExit && (canRefuse || speaksClaude(h)):
		verdict, reason := p.verdict(e.Name)
		if !objects(verdict) {
			reason = ""
		}
		if a, heard := e.objection(cmp.Or(reason, end.stderr, end.stdout)); heard {
			return e.withRest(a, p)
		}
	}
	switch {
	case ruled:
		return e.withRest(e.decision(p), p)
	case end.err != nil && end.stderr != "":
		return answer{err: fmt.Errorf("%w: %s", end.err, redact.Tail(end.stderr, maxQuoted))}
	case end.err != nil:
		return answer{err: end.err}
	case e.is(plugin.EventPostLLMCall):
		return answer{reasoning: end.stdout}
	}
	return e.readStdout(h, end.stdout)
}

// printedOnFailure returns the JSON of a hook that exited with another code than 0. Claude Code reads it all the same.
func printedOnFailure(h plugin.Hook, end ending) (p printed, ok bool) {
	if !speaksClaude(h) || end.code <= 0 || !jsonx.IsObject([]byte(end.stdout)) || jsonx.Unmarshal([]byte(end.stdout), &p) != nil {
		return printed{}, false
	}
	return p, true
}

// objection is the meaning of exit code 2, or of the decision "block", if it has one at e.
func (e *Event) objection(reason string) (a answer, heard bool) {
	reason = cmp.Or(reason, "its "+e.Name+" hook gave no reason")
	switch {
	case e.is(plugin.EventPreToolUse, plugin.EventPermissionRequest, plugin.EventUserPromptSubmit):
		return answer{refusal: &Refusal{Reason: reason}}, true
	case e.is(plugin.EventPostToolUse, plugin.EventPostToolUseFailure):
		return answer{context: reason}, true
	case e.is(plugin.EventStop, plugin.EventSubagentStop):
		return answer{context: reason, goOn: true}, true
	}
	return answer{}, false
}

func (e *Event) readStdout(h plugin.Hook, stdout string) answer {
	takesText := e.is(plugin.EventSessionStart, plugin.EventPreCompact) || speaksClaude(h) && e.is(plugin.EventUserPromptSubmit)
	takesJSON := (speaksClaude(h) || e.is(plugin.EventSessionStart)) && strings.HasPrefix(stdout, "{")
	if takesText && (!takesJSON || !jsonx.IsObject([]byte(stdout))) {
		return answer{context: stdout}
	}
	if !takesJSON && speaksClaude(h) && rulingAfterText().MatchString(stdout) {
		return answer{err: errors.New("printed other text before its JSON, which is therefore ignored; send that text to stderr")}
	}
	if !takesJSON {
		return answer{}
	}
	var p printed
	if err := jsonx.Unmarshal([]byte(stdout), &p); err != nil {
		return answer{err: fmt.Errorf("printed JSON that can't be used: %w", err)}
	}
	if !speaksClaude(h) {
		return answer{context: p.Specific.Context}
	}
	return e.withRest(e.decision(p), p)
}

// withRest adds to a hook's ruling all else that it printed.
func (e *Event) withRest(a answer, p printed) answer {
	a.message = display.Join("\n", a.message, p.SystemMessage)
	if p.Specific.Context != "" {
		a.context = strings.TrimSpace(a.context + "\n" + p.Specific.Context)
		a.goOn = e.is(plugin.EventStop, plugin.EventSubagentStop)
	}
	if a.refusal != nil {
		a.refusal.EndsTurn = p.Specific.Decision.Interrupt
	}
	if p.Continue != nil && !*p.Continue {
		a.refusal = &Refusal{Reason: cmp.Or(p.StopReason, "its "+e.Name+" hook ended the turn"), EndsTurn: true}
	}
	a.err = cmp.Or(e.unheeded(a, p), a.err)
	return a
}

// unheeded names what a hook printed that had no effect on its answer.
func (e *Event) unheeded(a answer, p printed) error {
	const stray = "printed %s, which counts only inside hookSpecificOutput"
	own := p.Specific
	verdict, _ := p.verdict(e.Name)
	switch {
	case own.Output != nil || own.MCPOutput != nil:
		return errors.New("printed a tool's new output, which is not supported")
	case p.StrayPermission != nil && verdict == "":
		return fmt.Errorf(stray, "permissionDecision")
	case p.StrayInput != nil && own.Input == nil:
		return fmt.Errorf(stray, "updatedInput")
	case p.StrayContext != nil && p.StrayContext != "" && own.Context == "":
		return fmt.Errorf(stray, "additionalContext")
	case a.refusal == nil && a.context == "" && slices.ContainsFunc([]string{p.Decision, own.Permission, own.Decision.Behavior}, objects):
		return fmt.Errorf("printed a refusal in a form that does not count at %s", e.Name)
	}
	return nil
}

// verdict returns the decision that counts at an event, and its reason.
func (p printed) verdict(event string) (verdict, reason string) {
	switch own := p.Specific; event {
	case plugin.EventPreToolUse:
		return cmp.Or(own.Permission, p.Decision), cmp.Or(own.Reason, p.Reason)
	case plugin.EventPermissionRequest:
		return cmp.Or(own.Decision.Behavior, p.Decision), cmp.Or(own.Decision.Message, p.Reason)
	}
	return p.Decision, p.Reason
}

func objects(verdict string) bool { return verdict == "block" || verdict == "deny" }

// decision reads what a hook of Claude Code's has ruled.
func (e *Event) decision(p printed) (a answer) {
	verdict, reason := p.verdict(e.Name)
	switch {
	case objects(verdict):
		a, _ = e.objection(reason)
		return a
	case e.is(plugin.EventPreToolUse):
		a.updated = p.Specific.Input
	case e.is(plugin.EventPermissionRequest) && p.Specific.Decision.Input != nil && verdict == Allow: // It allowed another call than the one that would run.
		return answer{err: errors.New("printed updatedInput, which is supported only at PreToolUse")}
	}
	switch verdict {
	case "":
	case Allow, "approve":
		a.permission = Allow
	case Ask:
		a.permission, a.message = Ask, reason
	default:
		return answer{err: fmt.Errorf("printed the unknown decision %.40q", verdict)}
	}
	return a
}
