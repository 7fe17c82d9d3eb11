package ui

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// ErrDismissed says that the user gave no answer to a step of a [Dialog].
var ErrDismissed = errors.New("cancelled; nothing was changed")

// Dialog asks the steps of a command that the user ran, one field at a time.
type Dialog struct {
	Ask func(context.Context, Question) Answers
	// Progress shows a wait, until end is called.
	Progress func(title, message string) (end func())
}

func (d Dialog) ask(ctx context.Context, q Question) (any, error) {
	q.Requested = true
	answers := d.Ask(ctx, q)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if answers == nil {
		return nil, ErrDismissed
	}
	return answers[ValueKey], nil
}

// Pick returns the index of the option that the user picks.
func (d Dialog) Pick(ctx context.Context, title, message string, options ...string) (int, error) {
	answer, err := d.ask(ctx, Simple(title, message, extension.FormField{Kind: extension.FieldSelect, Options: options, Required: true}))
	label, _ := answer.(string)
	i := slices.Index(options, label)
	if err == nil && i < 0 {
		err = ErrDismissed
	}
	return i, err
}

// Confirm returns [ErrDismissed] unless the user agrees.
func (d Dialog) Confirm(ctx context.Context, title, message string) error {
	answer, err := d.ask(ctx, Simple(title, message, extension.FormField{Kind: extension.FieldConfirm}))
	if err == nil && answer != true {
		err = ErrDismissed
	}
	return err
}

// Input is a step that takes one line of text.
type Input struct {
	Title, Message   string
	Default          string
	Optional, Secret bool
	// Check, if set, says what is wrong with an answer that is not blank.
	Check func(string) error
}

// Input asks until the answer passes, with the last one filled in unless it is secret.
func (d Dialog) Input(ctx context.Context, in Input) (string, error) {
	for {
		field := extension.FormField{Kind: extension.FieldInput, Required: !in.Optional}
		if in.Default != "" && !in.Secret {
			field.Default = in.Default
		}
		q := Simple(in.Title, in.Message, field)
		q.Secret = in.Secret
		answer, err := d.ask(ctx, q)
		if err != nil {
			return "", err
		}
		text, _ := answer.(string)
		text = strings.TrimSpace(text)
		switch {
		case text == "" && !in.Optional:
			err = errors.New("this needs an answer")
		case text != "" && in.Check != nil:
			err = in.Check(text)
		}
		if err == nil {
			return text, nil
		}
		in.Message, in.Default = "Try again: "+err.Error(), text
	}
}
