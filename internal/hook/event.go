// Package hook runs the command hooks of plugins, each by the rules of its own
// format: Reasonix's or Claude Code's.
//
// It is part of reasonix-ls and not for outside use.
package hook

import (
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
)

// Event is what hooks are told, and what they have answered so far.
type Event struct {
	Name string // such as [plugin.EventStop]
	// Plugins names those whose hooks run, and Only picks among these.
	Plugins []string
	Only    Formats
	// Unawaited is set if the event runs in the background, and its answers are ignored.
	Unawaited bool

	SessionID  string
	Root       string // the workspace folder
	Turn       int    // from 1
	Transcript []extension.Message
	// AgentID and Agent are set if a sub-agent makes the call, or has answered.
	AgentID, Agent string

	// Call is the tool's call. A hook at PreToolUse may replace its arguments.
	Call            extension.ToolCall
	Subject, Result string

	Prompt, Typed string // as the model gets it; as the user typed it
	Answer        string // the model's latest
	Reasoning     string // a hook at PostLLMCall may replace it
	Message       string // of a notification
	Error         string
	Interrupted   bool
	Continued     bool // a hook has already kept this turn from ending
	// Kind is how a session began or ended, or the kind of a notification or a compaction.
	Kind string

	// Context is what hooks have to tell the model. No guard has seen it.
	Context []string
	// Permission is [Allow], [Ask] or empty.
	Permission string
	// GoOn names a plugin that wants the model to go on, though it has answered.
	GoOn string
}

// Values of [Event.Permission].
const (
	Allow = "allow"
	Ask   = "ask"
)

// Formats picks hooks by what they read and print.
type Formats int

// The values of [Formats].
const (
	Both Formats = iota
	Native
	Claude
)

// Refusal is a hook's answer that what its event is about must not happen.
type Refusal struct {
	Reason   string // no guard has seen it
	EndsTurn bool
}

func speaksClaude(h plugin.Hook) bool { return h.Format != plugin.HookNative }

// wants reports whether h, a hook of p, runs at e.
func (e *Event) wants(p *plugin.Plugin, h plugin.Hook) bool {
	switch {
	case h.Event != e.Name, e.Only == Native && speaksClaude(h), e.Only == Claude && !speaksClaude(h):
		return false
	case e.is(plugin.EventSubagentStop): // Claude Code puts a plugin's name before its agents'.
		return h.Matches(e.Agent, p.Name+":"+e.Agent)
	case e.Call.Name == "":
		return h.Matches(e.Kind)
	case speaksClaude(h):
		return h.Matches(claudeNames(p, e.Call.Name)...)
	}
	return h.Matches(e.Call.Name)
}

func (e *Event) is(names ...string) bool { return slices.Contains(names, e.Name) }
