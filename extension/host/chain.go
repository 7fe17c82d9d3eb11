package host

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// Blocked is the error for a payload that a sidecar consumed.
type Blocked struct {
	Plugin, Point, Reason string
}

func (b *Blocked) Error() string {
	if b.Reason == "" {
		return fmt.Sprintf("blocked by %s at %s", b.Plugin, b.Point)
	}
	return fmt.Sprintf("blocked by %s: %s", b.Plugin, b.Reason)
}

// Outcome is what the sidecars did with a payload that they let through.
type Outcome struct {
	Replaced bool
	// Verdict, Judge and Reason are set when a sidecar granted or refused a permission.
	Verdict       extension.InterceptDecision
	Judge, Reason string
}

// Heard reports whether firing p would reach any sidecar.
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

func (d *dispatch[T]) askEach(ctx context.Context, chain []*sidecar) error {
	for _, s := range chain {
		if err := d.ask(ctx, s, false); err != nil || d.outcome.Verdict != "" {
			return err
		}
	}
	return nil
}

// ask gets one sidecar's ruling and applies the failure policy to it.
func (d *dispatch[T]) ask(ctx context.Context, s *sidecar, asOwner bool) error {
	now := s.snapshot()
	if now.run == nil {
		if now.required {
			return s.down(now.err)
		}
		return nil
	}
	encoded, err := d.payload()
	if err != nil {
		return err // Not even an optional guard is passed by for being sent too much.
	}
	limit := d.point.limit
	if own := s.plugin.Runtime.Timeout; own > 0 {
		limit = own
	}
	ruling, err := now.run.intercept(ctx, d.point.name, encoded, limit)
	if err == nil {
		err = d.apply(now.run, ruling, asOwner)
	}
	if err == nil {
		return nil
	}
	_, lost := errors.AsType[lostError](err)
	switch {
	case isBlocked(err):
		return err
	case ctx.Err() != nil:
		return ctx.Err()
	case now.required:
		return fmt.Errorf("required plugin %s failed at %s: %w", s.name, d.point.name, err)
	case errors.Is(err, errTimeout):
		s.warnOnce("timeout", "was skipped at %s: %v", d.point.name, err)
	case !lost:
		s.warnOnce("ruling "+d.point.name, "was skipped at %s: %v", d.point.name, err)
	}
	return nil
}

func (d *dispatch[T]) apply(r *run, ruling *extension.InterceptResult, asOwner bool) error {
	reason := display.Clip(redact.Text(ruling.Reason), maxLogLine)
	switch ruling.Decision {
	case extension.InterceptDecisionAllow:
		return nil
	case extension.InterceptDecisionConsume:
		return &Blocked{Plugin: r.name, Point: d.point.name, Reason: reason}
	case extension.InterceptDecisionModify:
		if err := d.replace(r, ruling); err != nil {
			return fmt.Errorf("its replacement is invalid: %s", display.Clip(redact.Text(err.Error()), maxLogLine))
		}
		return nil
	case extension.PermissionGrant, extension.PermissionRefuse:
		if d.point.name == extension.PointPermissionDecision && !asOwner {
			d.outcome.Verdict, d.outcome.Judge, d.outcome.Reason = ruling.Decision, r.name, reason
			return nil
		}
	}
	return fmt.Errorf("the decision %q is not allowed here", display.Clip(string(ruling.Decision), 40))
}

func (d *dispatch[T]) replace(r *run, ruling *extension.InterceptResult) error {
	raw, err := r.replacement(ruling)
	if err != nil {
		return err
	}
	var next T
	var encoded *payload
	if d.point.flags&ofEditor == 0 {
		err = r.decode(raw, &next)
	} else if err = jsonx.Unmarshal(raw, &next); err == nil {
		encoded, err = encodePayload(raw)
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

// announce sends the point's event, once to each listener. It never waits.
func (d *dispatch[T]) announce(chain []*sidecar, owner *sidecar) {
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
	params := encoded.closeParams([]byte(`{"event":"` + d.point.name + `"`))
	for _, s := range chain {
		if r := s.snapshot().run; r != nil {
			r.event(encoded, params)
		}
	}
}

func isBlocked(err error) bool {
	_, blocked := errors.AsType[*Blocked](err)
	return blocked
}
