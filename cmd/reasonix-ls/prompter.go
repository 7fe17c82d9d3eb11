package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// prompter is a [terminal] whose user answers the steps of the command that they
// ran, one line each. The end of input dismisses a question.
type prompter struct {
	terminal
	fd    int
	lines *bufio.Scanner
}

func newPrompter(in *os.File) prompter {
	return prompter{fd: int(in.Fd()), lines: bufio.NewScanner(in)}
}

func (prompter) ShowProgress(title, message string, _ func()) (end func()) {
	fmt.Fprintln(os.Stderr, terminalLine(display.Join(": ", title, message)))
	return func() {}
}

func (p prompter) Ask(ctx context.Context, q ui.Question) ui.Answers {
	if !q.Requested {
		return nil
	}
	fmt.Fprintf(os.Stderr, "\n%s\n", display.Join("\n", terminalLine(q.Title), terminalLine(q.Message)))
	field := q.Fields[0]
	var answer string
	var ok bool
	if field.Kind == extension.FieldSelect {
		answer, ok = p.pick(ctx, field.Options)
	} else {
		answer, ok = p.input(ctx, field, q.Secret)
	}
	if !ok {
		return nil
	}
	return ui.Answers{field.Key: answer}
}

// pick takes an option's number or its text.
func (p prompter) pick(ctx context.Context, options []string) (string, bool) {
	for i, option := range options {
		fmt.Fprintf(os.Stderr, "%3d  %s\n", i+1, terminalLine(option))
	}
	for {
		line, ok := p.read(ctx, fmt.Sprintf("1 to %d: ", len(options)), false)
		if !ok {
			return "", false
		}
		if n, err := strconv.Atoi(line); err == nil && n >= 1 && n <= len(options) {
			return options[n-1], true
		}
		if i := slices.IndexFunc(options, func(option string) bool { return strings.EqualFold(option, line) }); i >= 0 {
			return options[i], true
		}
	}
}

func (p prompter) input(ctx context.Context, field extension.FormField, secret bool) (string, bool) {
	prompt := "> "
	proposed, _ := field.Default.(string)
	if secret {
		prompt = "(not shown) > "
	} else if proposed != "" {
		prompt = "[" + terminalLine(proposed) + "] > "
	}
	line, ok := p.read(ctx, prompt, secret)
	return cmp.Or(line, proposed), ok
}

// read returns one line. It reports false at the end of input or of ctx.
func (p prompter) read(ctx context.Context, prompt string, secret bool) (string, bool) {
	fmt.Fprint(os.Stderr, prompt)
	next := func() (string, bool) {
		ok := p.lines.Scan()
		return p.lines.Text(), ok
	}
	if state, err := term.GetState(p.fd); secret && err == nil {
		defer fmt.Fprintln(os.Stderr)
		defer func() { _ = term.Restore(p.fd, state) }() // An interrupt leaves ReadPassword waiting, with no echo.
		next = func() (string, bool) {
			line, err := term.ReadPassword(p.fd)
			return string(line), err == nil
		}
	}
	lines := make(chan string, 1)
	go func() {
		defer close(lines)
		if line, ok := next(); ok {
			lines <- line
		}
	}()
	select {
	case line, ok := <-lines:
		return strings.TrimSpace(bom.Trim(line)), ok
	case <-ctx.Done():
		return "", false
	}
}
