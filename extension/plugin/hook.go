package plugin

import (
	"bytes"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// The events at which hooks run.
const (
	EventSessionStart       = "SessionStart"
	EventUserPromptSubmit   = "UserPromptSubmit"
	EventPreToolUse         = "PreToolUse"
	EventPermissionRequest  = "PermissionRequest"
	EventNotification       = "Notification"
	EventPostToolUse        = "PostToolUse"
	EventPostToolUseFailure = "PostToolUseFailure"
	EventPostLLMCall        = "PostLLMCall"
	EventPreCompact         = "PreCompact"
	EventSubagentStop       = "SubagentStop"
	EventStop               = "Stop"
	EventStopFailure        = "StopFailure"
	EventSessionEnd         = "SessionEnd"
)

var hookEvents = []string{
	EventSessionStart, EventUserPromptSubmit, EventPreToolUse, EventPermissionRequest, EventNotification,
	EventPostToolUse, EventPostToolUseFailure, EventPostLLMCall, EventPreCompact, EventSubagentStop,
	EventStop, EventStopFailure, EventSessionEnd,
}

// IsHookEvent reports whether hooks run at an event of that name.
func IsHookEvent(name string) bool { return slices.Contains(hookEvents, name) }

// Limits on a plugin's hooks.
const (
	maxHooks       = 256
	maxHookTimeout = time.Hour
)

// HookFormat says whose rules a hook was written for.
type HookFormat string

// Values of [Hook.Format].
const (
	HookNative HookFormat = "reasonix"
	HookClaude HookFormat = "claude"
	// HookMixed is a native entry with the payloadFormat "claude": it is started
	// by Reasonix's rules, and reads and prints what Claude Code's hooks do.
	HookMixed HookFormat = "mixed"
)

// Hook is a command, or a file of context, that runs at an event. Variables such
// as the plugin's root stand in it as they were written.
type Hook struct {
	Event  string
	Format HookFormat
	Match  string // as written; see [Hook.Matches]
	If     string // a permission rule that the tool's call must match too

	// Command is a line for Shell, or a program if Args is not nil.
	Command string
	Args    []string
	Shell   string // bash, powershell, pwsh or cmd; empty for the system's own
	// ContextFile is a file of the plugin whose text stands for the output.
	ContextFile string

	// Dir is the working folder, absolute or under the plugin's root. It is empty
	// for the workspace.
	Dir     string
	Env     map[string]string
	Timeout time.Duration
	Async   bool // nothing waits for it, and its result is ignored

	pattern *regexp.Regexp // nil matches all
}

// Matches reports whether the hook runs for a tool, or whatever else its event
// is about, that has one of these names.
func (h Hook) Matches(names ...string) bool {
	return h.pattern == nil || slices.ContainsFunc(names, h.pattern.MatchString)
}

// Line is what the hook runs or reads, as written.
func (h Hook) Line() string {
	if h.ContextFile != "" {
		return h.ContextFile
	}
	return strings.Join(append([]string{h.Command}, h.Args...), " ")
}

func isToolEvent(event string) bool {
	return slices.Contains([]string{EventPreToolUse, EventPermissionRequest, EventPostToolUse, EventPostToolUseFailure}, event)
}

// hookList gathers hooks, each once.
type hookList []Hook

// add keeps the hook that read makes of item. A mistake in one hook leaves the
// others and the plugin usable, so it is a warning.
func (l *hookList) add(item node, read func(object) Hook) {
	leniently(item, func(item node) {
		hook := read(item.object())
		same := func(h Hook) bool {
			return h.Event == hook.Event && h.Format == hook.Format && h.Match == hook.Match && h.If == hook.If &&
				h.Line() == hook.Line() && h.Dir == hook.Dir && maps.Equal(h.Env, hook.Env)
		}
		switch {
		case item.err != nil || slices.ContainsFunc(*l, same):
		case len(*l) == maxHooks:
			item.fail("past the limit of %d hooks", maxHooks)
		default:
			*l = append(*l, hook)
		}
	})
}

// addHooks takes the hooks that read finds, and notes whether it reported a mistake to r.
func (c *Contributions) addHooks(r *report, read func() []Hook) {
	before := r.mistakes
	c.Hooks = append(c.Hooks, read()...)
	c.HooksIgnored = c.HooksIgnored || r.mistakes > before
}

// leniently calls read, and makes a warning of the error that it finds.
func leniently(n node, read func(node)) {
	own := n
	own.report = &report{warnings: n.warnings}
	read(own)
	n.warnings, n.mistakes = own.warnings, n.mistakes+own.mistakes
	if own.err != nil {
		if _, wellFormed := errors.AsType[unsupported](own.err); !wellFormed {
			n.mistakes++
		}
		n.warn("not run: %s", strings.TrimLeft(strings.TrimPrefix(own.err.Error(), n.key), ".: "))
	}
}

// knownEvent reports whether hooks run at an event, and warns if they don't.
func knownEvent(n node, event string) bool {
	i := slices.IndexFunc(hookEvents, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(event)) })
	switch {
	case i < 0:
		n.warn("not run: reasonix-ls has no such event")
	case hookEvents[i] != event:
		n.mistakes++
		n.warn("not run: the event is written %q", hookEvents[i])
	default:
		return true
	}
	return false
}

// readStart reads the keys that say how a hook is started, in both formats.
func (h *Hook) readStart(o object) {
	h.Async = o.get("async").boolean()
	if args := o.get("args"); args.present() {
		h.Args = append([]string{}, decode[[]string](args, "a list of strings")...)
	}
	shell := o.get("shell")
	switch name := strings.ToLower(strings.TrimSpace(shell.text())); name {
	case "", "auto":
	case "bash", "powershell", "pwsh", "cmd":
		h.Shell = name
	default:
		shell.fail("%q must be auto, bash, powershell, pwsh or cmd", name)
	}
}

// readHookTimeout reads a count of unit. Without one, the limit is usual.
func readHookTimeout(n node, unit, usual time.Duration) time.Duration {
	n.raw = bytes.Trim(n.raw, `"`) // A number in quotes means the same.
	switch count := decode[float64](n, "a number"); {
	case count < 0:
		n.fail("must not be negative")
	case count > float64(maxHookTimeout/unit):
		n.warn("lowered to the limit of one hour")
		return maxHookTimeout
	case count > 0:
		return time.Duration(count * float64(unit))
	}
	return usual
}

// compileMatch returns nil for a matcher that takes everything.
func compileMatch(n node, match string, whole bool) *regexp.Regexp {
	if match == "" || match == "*" {
		return nil
	}
	pattern, err := regexp.Compile(match)
	if err == nil && whole {
		pattern, err = regexp.Compile("^(?:" + match + ")$")
	}
	if err != nil {
		n.fail("%v", err)
	}
	return pattern
}
