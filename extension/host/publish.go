package host

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// maxButtons caps a card's buttons and a form's fields.
const maxButtons = 64

// uiParams is the envelope of host/ui/publish and host/ui/request.
type uiParams struct {
	SurfaceID  string          `json:"surfaceId"`
	SessionID  string          `json:"sessionId"`
	Generation uint64          `json:"generation"`
	Kind       string          `json:"kind"`
	Payload    json.RawMessage `json:"payload"`
}

func (r *run) decodeUI(raw []byte) (p uiParams, current bool, err error) {
	if len(raw) > maxSurfaceBytes {
		return p, false, fmt.Errorf("it is larger than %d KiB", maxSurfaceBytes>>10)
	}
	if err := r.decode(raw, &p); err != nil {
		return p, false, err
	}
	err = errors.Join(filled(p.SurfaceID, "surfaceId"), filled(p.SessionID, "sessionId"), need(len(p.Payload) > 0, "a payload"))
	return p, p.SessionID == r.session.SessionID && p.Generation == r.session.Generation, err
}

func (r *run) invalidUI(err error) error {
	r.warnOnce("ui", "sent UI that can't be shown: %s", display.Clip(err.Error(), tailLineMax))
	return extension.ReasonInvalidParams.Errorf("%v", err)
}

func (r *run) publish(raw []byte) (any, error) {
	p, current, err := r.decodeUI(raw)
	accepted := false
	switch {
	case err != nil || !current:
	case p.Kind == extension.SurfaceNotification:
		accepted, err = r.publishNotice(p)
	default:
		accepted, err = r.publishSurface(p)
	}
	if err != nil {
		return nil, r.invalidUI(err)
	}
	return extension.Accepted{Accepted: accepted}, nil
}

func (r *run) publishNotice(p uiParams) (bool, error) {
	var n extension.Notification
	if err := r.decode(p.Payload, &n); err != nil {
		return false, err
	}
	if err := errors.Join(filled(n.Title, "title"), checkSeverity(n.Severity)); err != nil {
		return false, err
	}
	if !r.board.notices.Allow() {
		r.warnOnce("flood", "is flooding the editor with notifications; it is rate-limited and the excess is dropped")
		return true, nil
	}
	notice := cleanNotice(Notice{Plugin: r.name, Title: n.Title, Body: n.Body, Severity: n.Severity})
	if r.notifying.Load() > 0 {
		r.gen.host.showNotice(notice) // Otherwise two sidecars could answer each other for ever.
	} else {
		r.gen.host.Notify(notice)
	}
	return true, nil
}

func (r *run) publishSurface(p uiParams) (_ bool, err error) {
	surface := Surface{Plugin: r.name, ID: p.SurfaceID}
	switch p.Kind {
	case extension.SurfaceStatus:
		surface.Status, err = r.decodeStatus(p.Payload)
	case extension.SurfaceCard, extension.SurfacePanel:
		surface.Card, err = r.decodeCard(p.Payload)
	case extension.SurfaceForm:
		var form *extension.Form
		form, err = r.decodeForm(p.Payload)
		if err == nil {
			surface.Form = new(displayForm(*form))
			surface.source = form
		}
	default:
		err = fmt.Errorf("the surface kind %q is not supported by this host", display.Clip(p.Kind, 40))
	}
	if err != nil {
		return false, err
	}
	fitted := r.gen.host.ui.pin(r.sidecar, surface)
	if !fitted {
		r.warnOnce("surfaces", "is flooding the editor with more than %d surfaces; further ones are refused", maxSurfaces)
		return false, nil
	}
	return true, nil
}

func (r *run) decodeStatus(raw []byte) (*extension.Status, error) {
	var s extension.Status
	if err := r.decode(raw, &s); err != nil {
		return nil, err
	}
	s.Label, s.Detail = redact.Text(s.Label), redact.Text(s.Detail)
	return &s, errors.Join(filled(s.Label, "label"), checkSeverity(s.Severity))
}

func (r *run) decodeCard(raw []byte) (*extension.Card, error) {
	var c extension.Card
	if err := r.decode(raw, &c); err != nil {
		return nil, err
	}
	if len(c.Actions) > maxButtons {
		return nil, fmt.Errorf("a card has at most %d buttons", maxButtons)
	}
	c.Title, c.Markdown, c.Text = redact.Text(c.Title), redact.Text(c.Markdown), redact.Text(c.Text)
	for i, field := range c.Fields {
		if err := filled(field.Key, "key on each field"); err != nil {
			return nil, err
		}
		// The key shows whether the value is a secret, so they are masked as a pair.
		value, kept := strings.CutPrefix(redact.Text(field.Key+"="+field.Value), field.Key+"=")
		if !kept {
			value = redact.Text(field.Value)
		}
		c.Fields[i] = extension.CardField{Key: redact.Text(field.Key), Value: value}
	}
	for i, action := range c.Actions {
		if err := errors.Join(filled(action.ActionID, "actionId"), filled(action.Label, "label on each action")); err != nil {
			return nil, err
		}
		c.Actions[i].Label = redact.Text(action.Label)
	}
	return &c, nil
}

func checkSeverity(severity string) error {
	switch severity {
	case "", extension.SeverityInfo, extension.SeverityWarn, extension.SeverityError:
		return nil
	}
	return need(false, "a severity of info, warn or error")
}

func cleanNotice(n Notice) Notice {
	n.Title, n.Body = display.Clip(redact.Text(n.Title), maxLogLine), display.Clip(redact.Text(n.Body), maxLogLine)
	return n
}
