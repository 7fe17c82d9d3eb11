package host

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// Submit sends the answers to a published form, and takes the form down once its
// plugin has accepted them. With nil answers the form is only dismissed.
func (g *Generation) Submit(ctx context.Context, plugin, surfaceID string, answers map[string]any) (err error) {
	r, err := g.running(plugin)
	if err != nil {
		return err
	}
	form := g.host.ui.claimForm(r.sidecar, surfaceID)
	if form == nil {
		return fmt.Errorf("plugin %s has no open form %q", plugin, surfaceID)
	}
	defer func() { g.host.ui.releaseForm(r.sidecar, form, err == nil) }()
	if answers == nil {
		return nil
	}
	values := originalValues(form.source, answers)
	if err := checkRequired(form.source, values); err != nil {
		return err
	}
	defer r.modelCalls.beginAction(ctx)()
	params := extension.UISubmitParams{SurfaceID: surfaceID, SessionID: r.session.SessionID, Generation: r.session.Generation, Values: values}
	var result extension.Accepted
	if err := r.call(ctx, workLimit, extension.MethodUISubmit, params, &result); err != nil {
		return fmt.Errorf("plugin %s failed to take the form: %w", plugin, err)
	}
	if !result.Accepted {
		return fmt.Errorf("plugin %s did not accept the form", plugin)
	}
	return nil
}

// checkRequired names the first required field that is blank. A confirm can't be.
func checkRequired(form *extension.Form, values map[string]any) error {
	for _, field := range form.Fields {
		text, _ := values[field.Key].(string)
		picked, _ := values[field.Key].([]string)
		if field.Required && field.Kind != extension.FieldConfirm && strings.TrimSpace(text) == "" && len(picked) == 0 {
			return fmt.Errorf("%q needs an answer", redact.Text(cmp.Or(field.Label, field.Key)))
		}
	}
	return nil
}

// maxTries is how often a question is asked while a required field comes back blank.
const maxTries = 3

// askUntilFilled returns no values unless every required field has one.
func (r *run) askUntilFilled(ctx context.Context, form *extension.Form) map[string]any {
	shown := displayForm(*form)
	message := shown.Message
	for range maxTries {
		answers := r.gen.host.opts.Frontend.Ask(ctx, Question{r.name, shown})
		values := originalValues(form, answers)
		blank := checkRequired(form, values)
		if blank == nil || len(values) == 0 {
			return values
		}
		shown.Message, shown.Fields = strings.TrimSpace(message+"\n\n"+blank.Error()), slices.Clone(shown.Fields)
		for i, field := range shown.Fields {
			if _, ok := values[field.Key]; ok {
				shown.Fields[i].Default = answers[field.Key]
			}
		}
	}
	return nil
}

// claimForm returns a published form that nobody is submitting, so that it is answered once.
func (u *hub) claimForm(s *sidecar, id string) *pinned {
	b := &s.board
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.IndexFunc(b.surfaces, func(p *pinned) bool { return p.ID == id && p.Form != nil && !p.claimed })
	if i < 0 {
		return nil
	}
	b.surfaces[i].claimed = true
	return b.surfaces[i]
}

// releaseForm takes an answered form down, unless its plugin has put another in its place.
func (u *hub) releaseForm(s *sidecar, form *pinned, answered bool) {
	b := &s.board
	b.mu.Lock()
	defer b.mu.Unlock()
	form.claimed = false
	if i := slices.Index(b.surfaces, form); answered && i >= 0 {
		b.surfaces = slices.Delete(b.surfaces, i, i+1)
		u.show(Surface{Plugin: s.name, ID: form.ID})
	}
}
