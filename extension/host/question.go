package host

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// QuestionLimit is how long the user has to answer.
const QuestionLimit = 5 * time.Minute

// CancelQuestions withdraws every question that a sidecar is asking, and stops the sidecars' model calls.
func (h *Host) CancelQuestions() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for g := range h.live {
		for _, s := range g.sidecars {
			if r := s.snapshot().run; r != nil {
				r.work.cancelQuestions()
				r.modelCalls.cancel()
			}
		}
	}
}

func (r *run) ask(raw []byte) (any, error) {
	p, current, err := r.decodeUI(raw)
	var form *extension.Form
	if err == nil {
		form, err = r.decodeForm(p.Payload)
	}
	if err == nil {
		err = checkFieldKind(p.Kind)
	}
	if err != nil {
		return nil, r.invalidUI(err)
	}
	if !current || r.gen.host.ctx.Err() != nil {
		return extension.UIRequestResult{Cancelled: true}, nil
	}
	if !r.board.notices.Allow() {
		r.warnOnce("flood", "is flooding the editor with questions; it is rate-limited and the excess is cancelled")
		return extension.UIRequestResult{Cancelled: true}, nil
	}
	if len(form.Fields) == 0 {
		form.Fields = []extension.FormField{{Key: "value", Kind: p.Kind}}
	}
	ctx, end := r.work.beginQuestion(r.ctx)
	defer end()
	values := r.askUntilFilled(ctx, form)
	return extension.UIRequestResult{Cancelled: len(values) == 0, Values: values}, nil
}

func (r *run) decodeForm(raw []byte) (*extension.Form, error) {
	var form extension.Form
	if err := r.decode(raw, &form); err != nil {
		return nil, err
	}
	if len(form.Fields) > maxButtons {
		return nil, fmt.Errorf("a form has at most %d fields", maxButtons)
	}
	for _, field := range form.Fields {
		if err := errors.Join(filled(field.Key, "key on each field"), checkFieldKind(field.Kind)); err != nil {
			return nil, err
		}
	}
	return &form, nil
}

func checkFieldKind(kind string) error {
	switch kind {
	case extension.FieldConfirm, extension.FieldInput, extension.FieldSelect, extension.FieldMultiselect:
		return nil
	}
	return need(false, "a kind of confirm, input, select or multiselect")
}

// displayForm returns a copy of form with credentials masked.
func displayForm(form extension.Form) extension.Form {
	form.Title, form.Message, form.Fields = redact.Text(form.Title), redact.Text(form.Message), slices.Clone(form.Fields)
	for i := range form.Fields {
		field := &form.Fields[i]
		shown := displayOptions(field.Options)
		field.Default = displayDefault(field.Default, field.Options, shown)
		field.Label, field.Options = redact.Text(field.Label), shown
	}
	return form
}

// displayDefault masks a default so that it still names the same options.
func displayDefault(value any, options, shown []string) any {
	switch value := value.(type) {
	case string:
		if i := slices.Index(options, value); i >= 0 {
			return shown[i]
		}
		return redact.Text(value)
	case []any:
		masked := make([]any, len(value))
		for i, one := range value {
			masked[i] = displayDefault(one, options, shown)
		}
		return masked
	}
	return value
}

// displayOptions masks options, and numbers those that the mask makes alike.
func displayOptions(options []string) []string {
	shown := make([]string, len(options))
	for i, option := range options {
		shown[i] = redact.Text(option)
		if shown[i] != option && slices.Contains(shown[:i], shown[i]) {
			shown[i] = fmt.Sprintf("%s (%d)", shown[i], i+1)
		}
	}
	return shown
}

// originalValues keeps the answers that fit their fields, and restores
// masked options and defaults to what the sidecar sent.
func originalValues(form *extension.Form, answers map[string]any) map[string]any {
	values := map[string]any{}
	for _, field := range form.Fields {
		if value, ok := originalValue(field, answers[field.Key]); ok {
			values[field.Key] = value
		}
	}
	return values
}

func originalValue(field extension.FormField, answer any) (any, bool) {
	shown := displayOptions(field.Options)
	switch answer := answer.(type) {
	case bool:
		return answer, field.Kind == extension.FieldConfirm
	case string:
		if i := slices.Index(shown, answer); i >= 0 && field.Kind == extension.FieldSelect {
			return field.Options[i], true
		}
		if text, ok := field.Default.(string); ok && redact.Text(text) == answer {
			answer = text
		}
		return answer, field.Kind == extension.FieldInput
	case []any:
		picked := []string{}
		for i, option := range shown {
			if slices.ContainsFunc(answer, func(a any) bool { text, ok := a.(string); return ok && text == option }) {
				picked = append(picked, field.Options[i])
			}
		}
		return picked, field.Kind == extension.FieldMultiselect
	}
	return nil, false
}
