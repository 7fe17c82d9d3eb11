package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin/installed"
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
func (terminal) ShowDiagnostics(ui.Diagnostics)                  {}
func (terminal) ShowProposal(ui.Proposal)                        {}
func (terminal) ShowProgress(_, _ string, _ func()) (end func()) { return func() {} }
func (terminal) BeginTurn(ui.Turn) (ui.TurnView, error)          { return &printer{}, nil }

func (terminal) Ask(_ context.Context, q ui.Question) ui.Answers {
	if q.Consent {
		fmt.Fprintln(os.Stderr, terminalLine(q.Title), "It stays off until you answer with `reasonix-ls permissions ask`, or in an editor.")
	}
	return nil
}

// printer shows one turn. Only the model's last message is its answer, and only
// the turn's end tells which that is, so text waits unless a person is watching.
type printer struct {
	live   bool // text is printed as it comes
	silent bool // the answer is not printed

	held    strings.Builder
	midLine bool
	files   []ui.FileChange // that the turn changed
}

func (p *printer) Show(e ui.Event) {
	switch e.Kind {
	case ui.EventText:
		if p.live {
			p.print(os.Stdout, e.Text)
		} else {
			p.held.WriteString(e.Text)
		}
	case ui.EventReplace:
		if p.live {
			p.endLine(os.Stdout)
		} else {
			p.held.Reset()
			p.held.WriteString(e.Text)
		}
	case ui.EventTool:
		p.flush(os.Stderr)
		fmt.Fprintln(os.Stderr, display.Line(e.Name+" "+e.Subject, 200))
	case ui.EventToolOutput:
		p.print(os.Stderr, e.Text)
	case ui.EventToolResult:
		if e.IsError {
			cause, _, _ := strings.Cut(e.Failure(), "\n") // A command's output follows, and was printed already.
			p.endLine(os.Stderr)
			fmt.Fprintln(os.Stderr, display.Line(cause, display.MaxMessage))
		}
	case ui.EventTodos:
		for _, todo := range e.Todos {
			fmt.Fprintln(os.Stderr, todo.Box(), todo.Content)
		}
	case ui.EventNotice, ui.EventRetry:
		p.endLine(os.Stdout)
		fmt.Fprintln(os.Stderr, display.Line(e.Text, display.MaxMessage))
	}
}

func (p *printer) Ask(_ context.Context, q ui.Question) ui.Answers {
	if q.Approval != nil {
		fmt.Fprintln(os.Stderr, display.Line(q.Approval.Tool, 200), "needs approval, which only an editor can give; it was refused")
	}
	return nil
}

func (p *printer) End(o ui.Outcome) {
	switch {
	case o.Blocked || o.Ending == ui.Done && p.silent:
		p.endLine(os.Stdout)
	case o.Ending == ui.Done:
		p.flush(os.Stdout)
	default:
		p.flush(os.Stderr)
	}
	p.files = o.Files
	for _, file := range o.Files {
		fmt.Fprintln(os.Stderr, "changed:", display.Line(file.Summary(), display.MaxMessage))
	}
}

// flush ends the model's message, and prints to out what was held of it.
func (p *printer) flush(out io.Writer) {
	p.endLine(os.Stdout)
	p.print(out, p.held.String())
	p.endLine(out)
	p.held.Reset()
}

func (p *printer) print(out io.Writer, text string) {
	text = display.Plain(text)
	if text != "" {
		p.midLine = !strings.HasSuffix(text, "\n")
		_, _ = io.WriteString(out, text)
	}
}

func (p *printer) endLine(out io.Writer) {
	if p.midLine {
		p.print(out, "\n")
	}
}

// printField prints nothing for an empty value.
func printField(label string, values ...string) { fmt.Print(installed.Field(label, values...)) }

func terminalLine(text string) string { return display.Line(text, 4096) }
