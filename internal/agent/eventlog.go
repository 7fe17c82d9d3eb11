package agent

import (
	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/agent/history"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// eventLog passes a turn's events to the user, and keeps for the history what no
// message holds: the notices, and which calls failed.
type eventLog struct {
	User
	own *dialogue // the turn's own, and not a sub-agent's

	succeeded  map[string]bool // by call id, until the result is a message
	toolErrors []bool
	notices    []history.Notice
}

func (s *eventLog) Show(e ui.Event) {
	switch e.Kind {
	case ui.EventToolResult:
		if s.succeeded == nil {
			s.succeeded = map[string]bool{}
		}
		s.succeeded[e.CallID] = !e.IsError
	case ui.EventNotice:
		s.note(history.Notice{Text: e.Text})
	}
	s.User.Show(e)
}

// steered shows a prompt that has joined the turn, with the text that the guards left of it.
func (s *eventLog) steered(text string, p Prompt) {
	s.note(history.Notice{Text: text, Steer: true, Attached: attachedTo(p)})
	s.User.Show(ui.Event{Kind: ui.EventSteer, Text: text, Attached: p.Attached})
}

func (s *eventLog) note(notice history.Notice) {
	if s.own != nil {
		notice.After = len(s.own.added)
	}
	s.notices = append(s.notices, notice)
}

// added notes how a call ended. One that was never shown to end was stopped before it ran.
func (s *eventLog) added(d *dialogue, m extension.Message) {
	if m.Role != extension.RoleTool || d != s.own {
		return
	}
	s.toolErrors = append(s.toolErrors, !s.succeeded[m.ToolCallID])
	delete(s.succeeded, m.ToolCallID)
}
