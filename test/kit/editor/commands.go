package editor

import (
	"encoding/json"
	"slices"
	"strings"
)

// Run runs the command reasonix-ls.<name>. A nil arg sends no arguments.
func (e *Editor) Run(name string, arg any) Reply {
	e.t.Helper()
	return e.Begin(name, arg).Wait()
}

// Begin is Run without waiting for the reply.
func (e *Editor) Begin(name string, arg any) *Pending {
	params := Object{"command": "reasonix-ls." + name}
	if arg != nil {
		params["arguments"] = []any{arg}
	}
	p := e.Go("workspace/executeCommand", params)
	p.method = name
	return p
}

// Status is the result of the status command.
type Status struct {
	Plugins []PluginStatus
	Models  []struct{ Ref string }
	Usage   json.RawMessage
}

// PluginStatus is one plugin of a [Status].
type PluginStatus struct {
	Name, State, Error string
	Protocol           json.Number
	PID                int
}

// Plugin returns the named plugin, or the zero value.
func (s Status) Plugin(name string) PluginStatus {
	for _, p := range s.Plugins {
		if p.Name == name {
			return p
		}
	}
	return PluginStatus{}
}

// Status runs the status command.
func (e *Editor) Status() Status {
	e.t.Helper()
	var s Status
	e.Run("status", nil).Into(&s)
	return s
}

// WaitPlugin waits until a plugin is in one of the states.
func (e *Editor) WaitPlugin(name string, states ...string) PluginStatus {
	e.t.Helper()
	var p PluginStatus
	e.Until(name+" to be "+strings.Join(states, " or "), func() bool {
		p = e.Status().Plugin(name)
		return slices.Contains(states, p.State)
	})
	return p
}

// Action is a code action.
type Action struct {
	Title, Kind string
	Command     json.RawMessage
}

// Actions lists the code actions for r, as when the user asks for them.
func (b *Buffer) Actions(r Range) []Action {
	b.e.t.Helper()
	return b.actions(r, 1)
}

// Bulb lists the code actions for r, as when the cursor only moves.
func (b *Buffer) Bulb(r Range) []Action {
	b.e.t.Helper()
	return b.actions(r, 2)
}

func (b *Buffer) actions(r Range, triggerKind int) []Action {
	b.e.t.Helper()
	var actions []Action
	b.e.Call("textDocument/codeAction", Object{
		"textDocument": b.ID(), "range": r,
		"context": Object{"diagnostics": []any{}, "triggerKind": triggerKind},
	}).Into(&actions)
	for i, a := range actions {
		if strings.HasPrefix(a.Kind, "source") {
			b.e.fault("code action %q has kind %s, which editors run on save", a.Title, a.Kind)
		}
		if slices.Contains(Titles(actions[:i]), a.Title) {
			b.e.fault("code action %q is listed twice", a.Title)
		}
	}
	return actions
}

// Titles lists the titles of actions.
func Titles(actions []Action) []string {
	titles := make([]string, len(actions))
	for i, a := range actions {
		titles[i] = a.Title
	}
	return titles
}

// WaitAction waits until r offers a code action whose title holds every part.
func (b *Buffer) WaitAction(r Range, parts ...string) Action {
	b.e.t.Helper()
	var found Action
	b.e.Until("a code action with "+quote(parts), func() bool {
		for _, found = range b.Actions(r) {
			if hasAll(found.Title, parts) {
				return true
			}
		}
		return false
	})
	return found
}

// Pick waits for a code action at the top of the buffer and runs it.
func (b *Buffer) Pick(parts ...string) {
	b.e.t.Helper()
	b.PickAt(Range{}, parts...)
}

// PickAt waits for a code action at r and runs it.
func (b *Buffer) PickAt(r Range, parts ...string) {
	b.e.t.Helper()
	b.e.RunAction(b.WaitAction(r, parts...)).OK()
}

// RunAction runs a code action's command.
func (e *Editor) RunAction(a Action) Reply {
	e.t.Helper()
	var command struct {
		Command   string            `json:"command"`
		Arguments []json.RawMessage `json:"arguments,omitempty"`
	}
	e.check(json.Unmarshal(a.Command, &command))
	return e.Call("workspace/executeCommand", command)
}
