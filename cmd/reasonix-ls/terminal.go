package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// terminal is the presenter of a terminal command. The answer goes to standard
// output, and all else to standard error. Nobody can answer a question.
type terminal struct{}

func (terminal) Notify(n ui.Notice) {
	fmt.Fprintln(os.Stderr, display.Line(display.Join(": ", n.Plugin, n.Title, n.Body), 4096))
}

func (t terminal) Acknowledge(text string)                       { t.Notify(ui.Info(text)) }
func (terminal) StatusChanged()                                  {}
func (terminal) ShowSurface(ui.Surface)                          {}
func (terminal) ShowProposal(ui.Proposal)                        {}
func (terminal) ShowProgress(_, _ string, _ func()) (end func()) { return func() {} }
func (terminal) BeginTurn(ui.Turn) (ui.TurnView, error)          { return &printer{}, nil }
func (terminal) Ask(context.Context, ui.Question) ui.Answers     { return nil }

// printer shows one turn.
type printer struct{ midLine bool }

func (p *printer) Show(e ui.Event) {
	switch e.Kind {
	case ui.EventText:
		p.print(e.Text)
	case ui.EventTool, ui.EventNotice, ui.EventRetry:
		p.endLine()
		fmt.Fprintln(os.Stderr, display.Line(e.Name+" "+e.Arguments+e.Text, 200))
	}
}

func (p *printer) Ask(_ context.Context, q ui.Question) ui.Answers {
	if q.Approval != nil {
		fmt.Fprintln(os.Stderr, display.Line(q.Approval.Tool, 200), "needs approval, which only an editor can give; it was refused")
	}
	return nil
}

func (p *printer) End(ui.Outcome) { p.endLine() }

func (p *printer) print(text string) {
	text = display.Plain(text)
	if text != "" {
		p.midLine = !strings.HasSuffix(text, "\n")
		fmt.Print(text)
	}
}

func (p *printer) endLine() {
	if p.midLine {
		p.print("\n")
	}
}
