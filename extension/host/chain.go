package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// Blocked is the error for a payload that a link of the chain consumed.
type Blocked struct {
	Plugin, Point, Reason string
}

func (b *Blocked) Error() string {
	if b.Reason == "" {
		return fmt.Sprintf("blocked by %s at %s", b.Plugin, b.Point)
	}
	return fmt.Sprintf("blocked by %s: %s", b.Plugin, b.Reason)
}

// Outcome is what the chain did with a payload that it let through.
type Outcome struct {
	Replaced bool
	// Verdict, Judge and Reason are set when a sidecar granted or refused a permission.
	Verdict       extension.InterceptDecision
	Judge, Reason string
}

// Heard reports whether firing p would reach anyone.
func (p *Point[T]) Heard(g *Generation) bool {
	view := g.routes.Load()
	return len(view.chains[p.name]) > 0 || view.owners[p.slot] != nil
}

// Fire passes value down the chain and to the slot's owner, leaves the last
// replacement in it, and sends the event. It fails with a [*Blocked] when a
// sidecar consumes the payload, and with another error when a required one
// gives no valid ruling. A replacement never shares memory with the old value.
func (p *Point[T]) Fire(ctx context.Context, g *Generation, value *T) (Outcome, error) {
	return p.Around(ctx, g, value, nil)
}

// Around is [Point.Fire] with work to do between the rulings and the event.
func (p *Point[T]) Around(ctx context.Context, g *Generation, value *T, work func() error) (Outcome, error) {
	view := g.routes.Load()
	chain, owner := view.chains[p.name], view.owners[p.slot]
	d := dispatch[T]{point: p, value: value}
	if p.flags&byChain != 0 {
		if err := d.askEach(ctx, chain); err != nil {
			if isBlocked(err) {
				d.announce(chain, owner)
			}
			return d.outcome, err
		}
	}
	if owner != nil && p.limit > 0 {
		if err := d.ask(ctx, owner, true); err != nil {
			return d.outcome, err
		}
	}
	if work != nil {
		if err := work(); err != nil {
			return d.outcome, err
		}
	}
	d.announce(chain, owner)
	return d.outcome, nil
}

// dispatch is one payload on its way through a point.
type dispatch[T any] struct {
	point   *Point[T]
	value   *T
	encoded *payload // of value; nil until someone needs it
	outcome Outcome
}

func (d *dispatch[T]) payload() (_ *payload, err error) {
	if d.encoded == nil {
		d.encoded, err = encodePayload(d.value)
	}
	return d.encoded, err
}

func (d *dispatch[T]) askEach(ctx context.Context, chain []interceptor) error {
	for _, link := range chain {
		err := d.ask(ctx, link, false)
		if err != nil || d.outcome.Verdict != "" {
			return err
		}
	}
	return nil
}

// ask gets one link's ruling and applies it, or else the link's failure policy.
func (d *dispatch[T]) ask(ctx context.Context, link interceptor, asOwner bool) error {
	if isCaller(ctx, link) {
		return nil
	}
	if ok, err := link.available(); !ok {
		return err
	}
	encoded, err := d.payload()
	if err != nil {
		return err // A payload that is too large fails even at an optional guard.
	}
	answer, err := link.intercept(ctx, d.point.name, encoded, d.point.limit)
	if err == nil {
		err = d.apply(link.pluginName(), answer, asOwner)
	}
	switch {
	case err == nil || isBlocked(err):
		return err
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return link.failed(d.point.name, err)
}

func (d *dispatch[T]) apply(plugin string, answer ruling, asOwner bool) error {
	reason := display.Clip(redact.Text(answer.reason), maxLogLine)
	switch answer.decision {
	case extension.InterceptDecisionAllow:
		return nil
	case extension.InterceptDecisionConsume:
		return &Blocked{Plugin: plugin, Point: d.point.name, Reason: reason}
	case extension.InterceptDecisionModify:
		err := d.replace(answer)
		if _, pinned := errors.AsType[pinError](err); pinned {
			return &Blocked{Plugin: plugin, Point: d.point.name, Reason: redact.Text(err.Error())}
		}
		if err != nil {
			return invalidReplacement(err)
		}
		return nil
	case extension.PermissionGrant, extension.PermissionRefuse:
		if d.point.name == extension.PointPermissionDecision && !asOwner {
			d.outcome.Verdict, d.outcome.Judge, d.outcome.Reason = answer.decision, plugin, reason
			return nil
		}
	}
	return fmt.Errorf("the decision %q is not allowed here", display.Clip(string(answer.decision), 40))
}

func invalidReplacement(err error) error {
	return fmt.Errorf("its replacement is invalid: %s", display.Clip(redact.Text(err.Error()), maxLogLine))
}

func (d *dispatch[T]) replace(answer ruling) (err error) {
	var next T
	var encoded *payload
	if d.point.flags&ofEditor == 0 {
		err = answer.decode(answer.replacement, &next)
	} else {
		encoded, err = d.decodeOpen(answer.replacement, &next)
	}
	if err == nil && d.point.check != nil {
		err = d.point.check(d.value, &next)
	}
	if err != nil {
		return err
	}
	*d.value, d.encoded, d.outcome.Replaced = next, encoded, true
	return nil
}

// decodeOpen reads a replacement at an editor point. Its encoding keeps the members that T lacks.
func (d *dispatch[T]) decodeOpen(replacement json.RawMessage, next *T) (*payload, error) {
	replacement, err := restore(d.value, replacement)
	if err != nil {
		return nil, err
	}
	if err := jsonx.Unmarshal(replacement, next); err != nil {
		return nil, err
	}
	return encodePayload(replacement)
}

// announce sends the point's event, once to each listener. It never waits.
func (d *dispatch[T]) announce(chain []interceptor, owner interceptor) {
	if owner != nil && !slices.Contains(chain, owner) {
		chain = append(slices.Clip(chain), owner)
	}
	if d.point.flags&byEvent == 0 || len(chain) == 0 {
		return
	}
	encoded, err := d.payload()
	if err != nil {
		return
	}
	for _, link := range chain {
		link.event(d.point.name, encoded)
	}
}

func isBlocked(err error) bool {
	_, blocked := errors.AsType[*Blocked](err)
	return blocked
}
