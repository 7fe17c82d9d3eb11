package extensiontest

import (
	"context"
	"slices"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/internal/actionid"
)

// limitMillis is the time that a request gives the sidecar.
const limitMillis = int(waitLimit / time.Millisecond)

// need fails the test at a step that the real host would never take.
func (h *Host) need(ok bool, format string, args ...any) {
	h.t.Helper()
	if !ok {
		h.t.Fatalf("the real host would not send this: "+format, args...)
	}
}

// needSubscription passes any of Reasonix's points, since a manifest can subscribe to those.
func (h *Host) needSubscription(point string) {
	h.t.Helper()
	h.need(extension.IsHookPoint(point) || extension.IsEditorPoint(point), "there is no point %q", point)
	if extension.IsEditorPoint(point) {
		h.need(h.editor, "Reasonix has no point %s", point)
		h.need(slices.Contains(h.Declaration.Subscriptions, point), "%s is not among the declared InterceptEvents", point)
	}
}

// Intercept asks for a ruling. If the handler fails, so does the test; to expect that, use [Call].
func (h *Host) Intercept(point string, payload any) extension.InterceptResult {
	h.t.Helper()
	h.needSubscription(point)
	h.need(point != extension.PointInferenceDone, "%s is only an event", point)
	ctx, abandon := context.WithCancel(h.t.Context())
	defer abandon()
	h.mu.Lock()
	h.seq++
	seq := h.seq
	h.abandon = abandon
	h.mu.Unlock()
	params := extension.InterceptParams{Event: point, Seq: seq, Payload: h.encode(payload), TimeoutMillis: limitMillis}
	ruling, err := call[extension.InterceptResult](ctx, h, extension.MethodIntercept, params)
	if ctx.Err() != nil {
		return extension.InterceptResult{}
	}
	h.check(point, err)
	return ruling
}

// Cancel cancels the latest [Host.Intercept], which another goroutine awaits.
// Call it once the handler has begun. That Intercept then returns an empty
// ruling, whatever the handler does.
func (h *Host) Cancel() {
	h.t.Helper()
	h.need(h.editor, "Reasonix cancels no intercept")
	h.mu.Lock()
	seq, abandon := h.seq, h.abandon
	h.mu.Unlock()
	abandon()
	h.notify(extension.MethodInterceptCancel, extension.InterceptCancelParams{Seq: seq})
}

// Event sends an event. It does not wait for the handler; [Next] waits for what that sends.
func (h *Host) Event(point string, payload any) {
	h.t.Helper()
	h.needSubscription(point)
	hasEvent := point == extension.PointInferenceDone || extension.IsHookPoint(point) && point != extension.PointInputReceive
	h.need(hasEvent, "%s has no event, and goes to OnIntercept", point)
	h.notify(extension.MethodEvent, extension.EventParams{Event: point, Payload: h.encode(payload)})
}

// Action runs an action. From an editor, args has uri, startLine and endLine.
func (h *Host) Action(id string, args map[string]string) extension.UIActionResult {
	h.t.Helper()
	declared := slices.ContainsFunc(h.Declaration.UIActions, func(a extension.UIActionDecl) bool { return a.ActionID == id })
	h.need(declared, "%q is not among the declared UIActions", id)
	h.need(actionid.Valid(id), "it ignores the action %q: %s", id, actionid.Rule)
	params := extension.UIActionParams{ActionID: id, SessionID: h.session.SessionID, Generation: h.session.Generation, Args: args}
	return must[extension.UIActionResult](h, extension.MethodUIAction, params)
}

// Tool runs a tool.
func (h *Host) Tool(name string, arguments any) extension.ToolCallResult {
	h.t.Helper()
	// Under Reasonix, the manifest says which tools there are.
	h.need(!h.editor || slices.Contains(h.Declaration.Tools, name), "%q is not among the declared Tools", name)
	params := extension.ToolCallParams{Name: name, Arguments: h.encode(arguments), TimeoutMillis: limitMillis}
	return must[extension.ToolCallResult](h, extension.MethodToolCall, params)
}

// Mention resolves "@scheme:id".
func (h *Host) Mention(scheme, id string) (extension.MentionResolveResult, error) {
	h.t.Helper()
	h.need(h.editor, "Reasonix has no mentions")
	h.need(slices.Contains(h.Declaration.Mentions, scheme), "%q is not among the declared Mentions", scheme)
	return Call[extension.MentionResolveResult](h, extension.MethodMentionResolve, extension.MentionResolveParams{Scheme: scheme, ID: id})
}
