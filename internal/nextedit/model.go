package nextedit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	maxAnswerBytes = 4 * maxRegionBytes
	answerLimit    = 30 * time.Second // a prediction is of no use after that
)

// question is all that a model's answer depends on, beside the document's text.
type question struct {
	line int
	gen  uint64
	cfg  *config.Config
}

// prediction is what came of asking a model: a change, or the reason for none.
type prediction struct {
	question
	change *workspace.Change
	why    error
}

// predict returns the change that a model expects, or an error that says why there is none.
func (a *Attempt) predict(ctx context.Context) (*workspace.Change, error) {
	e := a.engine
	cfg, _ := e.Config.Current()
	if err := a.mayAsk(cfg); err != nil {
		return nil, err
	}
	if err := e.check(ctx, a.Doc.URI); err != nil {
		return nil, err
	}
	p, line := a.here.predicted, a.Doc.LineAt(a.Offset)
	if p.question == (question{line, e.Host.Current().Number(), cfg}) && !a.Invoked {
		return p.change, p.why
	}
	if !a.Invoked {
		select {
		case <-time.After(time.Duration(cfg.Completion.DebounceMS) * time.Millisecond):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	err := e.WhenReady(ctx, func(g *host.Generation) error {
		cfg, _ = e.Config.Current()
		if err := a.mayAsk(cfg); err != nil {
			return err
		}
		p = prediction{question: question{line, g.Number(), cfg}}
		p.change, p.why = a.ask(ctx, g, cfg)
		return p.why
	})
	if _, harmless := errors.AsType[nothing](err); err == nil || harmless {
		e.history.remember(a.Doc, p)
	} else if ctx.Err() == nil {
		e.completions.Record(err)
	}
	if err != nil {
		return nil, err
	}
	return p.change, nil
}

func (a *Attempt) mayAsk(cfg *config.Config) error {
	trigger := cfg.NextEdit.Trigger
	switch {
	case trigger == config.TriggerOff, !a.Invoked && (trigger != config.TriggerAuto || !a.HasEdits()):
		return nothing("no change is being repeated, and next_edit.trigger is " + trigger)
	case a.Doc.OutOfSync:
		return a.Doc.CheckSync("this file")
	}
	if now := a.engine.completions.Status(); now.Paused {
		return nothing("completion is paused: " + now.Problem)
	}
	return nil
}

func (a *Attempt) ask(ctx context.Context, g *host.Generation, cfg *config.Config) (*workspace.Change, error) {
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	ctx, _ = sources.Gather(ctx)
	f := chat
	if cfg.NextEdit.Format == config.FormatSweep {
		f = sweep
	}
	s, err := a.load(ctx, g, f)
	if err != nil {
		return nil, err
	}
	messages := f.prompt(s)
	result, err := a.engine.Models.Run(ctx, g, inference.Call{
		Purpose: extension.PurposeCompletion, Model: cmp.Or(cfg.NextEdit.Model, cfg.Completion.Model), URI: string(s.region.URI), Form: f.form,
		Request: extension.Request{Messages: messages, MaxTokens: f.maxTokens},
		Approve: func(_ *inference.Model, final *extension.Request) error { return s.approve(f.prompt(s), final) },
		Enough:  func(answer string) bool { return len(answer) > maxAnswerBytes },
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("the model took more than %v", answerLimit)
	}
	if err != nil {
		return nil, err
	}
	a.engine.completions.Record(nil)
	if why := result.WhyEmpty(); why != "" {
		return nil, nothing(why)
	}
	if result.CutOff() || len(result.Text) > maxAnswerBytes {
		return nil, errCutOff
	}
	rewritten, err := f.read(workspace.LF(result.Text), s)
	if err != nil {
		return nil, err
	}
	return s.changeTo(rewritten, a.here.edits)
}
