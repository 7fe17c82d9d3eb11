package tool

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
)

const (
	usualCommandTime = 120 * time.Second
	maxCommandTime   = 10 * time.Minute
	maxJobTime       = 24 * time.Hour // that can be asked for; by default a job has no limit

	showEvery    = 100 * time.Millisecond
	maxLiveBytes = 256 << 10 // past this, the user sees no more until the command ends
)

func (e Env) planBash(_ context.Context, arguments []byte) (Plan, error) {
	var args struct {
		Command    string `json:"command"`
		Millis     int64  `json:"timeout_ms"`
		Background bool   `json:"run_in_background"`
	}
	switch err := decode(arguments, &args); {
	case err != nil:
		return Plan{}, err
	case strings.TrimSpace(args.Command) == "":
		return Plan{}, errors.New("command is required")
	case strings.ContainsRune(args.Command, 0):
		return Plan{}, errors.New("command can't hold a NUL character")
	case e.Root == "":
		return Plan{}, errors.New("no workspace folder is open")
	}
	return Plan{Detail: args.Command, Run: func(ctx context.Context, _ review.Applied) (string, error) {
		if err := ctx.Err(); err != nil {
			return "", err
		}
		if args.Background {
			return e.startJob(args.Command, timeLimit(args.Millis, time.Millisecond, 0, maxJobTime))
		}
		sources.NoteUnknown(ctx)
		return e.runCommand(ctx, args.Command, timeLimit(args.Millis, time.Millisecond, usualCommandTime, maxCommandTime))
	}}, nil
}

// runCommand shows a command's output as it comes, and returns it, beside an error too.
func (e Env) runCommand(ctx context.Context, command string, limit time.Duration) (string, error) {
	whole, live := newScreen(), newScreen()
	p, err := e.startProcess(command, io.MultiWriter(whole, live))
	if err != nil {
		return "", err
	}
	ended := make(chan error, 1)
	go func() { ended <- p.finish(ctx, limit) }()
	ticker := time.NewTicker(showEvery)
	defer ticker.Stop()
	for shown := 0; ; {
		select {
		case <-ticker.C:
			shown += e.showLines(live.take())
			if shown > maxLiveBytes {
				e.showLines("[no more is shown until the command ends]")
				ticker.Stop()
			}
		case err := <-ended:
			e.showLines(live.takeAll())
			return whole.takeAll(), err
		}
	}
}

func (e Env) showLines(text string) (size int) {
	if text != "" {
		e.ShowOutput(strings.TrimSuffix(display.Plain(text), "\n") + "\n")
	}
	return len(text)
}
