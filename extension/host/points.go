package host

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

// The default limits of one intercept.
const (
	quick = 5 * time.Second
	slow  = 30 * time.Second
)

// How a point reaches its subscribers.
const (
	byChain  = 1 << iota // each is asked for a ruling, in order
	byEvent              // each is sent the final payload
	ofEditor             // unknown members of a replacement pass down the chain
)

// Point is a place where sidecars see, change or stop a payload of type T.
type Point[T any] struct {
	name  string
	slot  string // whose owner is asked after the chain
	flags int
	limit time.Duration // 0 when nobody is asked
	check func(old, next *T) error
}

// Reasonix's hook points.
var (
	InputReceive       = Point[extension.InputPayload]{extension.PointInputReceive, "", byChain, quick, checkInput}
	AgentBeforeStart   = Point[extension.AgentStartPayload]{extension.PointAgentBeforeStart, "", byChain | byEvent, slow, checkAgentStart}
	ContextPrepare     = Point[extension.ContextPayload]{extension.PointContextPrepare, extension.SlotContext, byChain | byEvent, slow, checkContext}
	ProviderRequest    = Point[extension.ProviderRequestPayload]{extension.PointProviderRequest, extension.SlotProviderRequest, byChain | byEvent, slow, checkProviderRequest}
	ProviderResponse   = Point[extension.ProviderResponsePayload]{extension.PointProviderResponse, extension.SlotProviderResponse, byChain | byEvent, slow, checkResponse}
	ToolBefore         = Point[extension.ToolBeforePayload]{extension.PointToolBefore, "", byChain | byEvent, quick, checkToolBefore}
	PermissionDecision = Point[extension.PermissionPayload]{extension.PointPermissionDecision, extension.SlotPermission, byChain | byEvent, quick, checkPermission}
	ToolAfter          = Point[extension.ToolAfterPayload]{extension.PointToolAfter, "", byChain | byEvent, quick, checkToolAfter}
	CompactionPrepare  = Point[extension.CompactionPreparePayload]{extension.PointCompactionPrepare, extension.SlotCompaction, byChain | byEvent, slow, checkFolded}
	CompactionComplete = Point[extension.CompactionCompletePayload]{extension.PointCompactionComplete, extension.SlotCompaction, byChain | byEvent, slow, checkSummary}
	FrontendEvent      = Point[extension.FrontendEventPayload]{extension.PointFrontendEvent, extension.SlotFrontendEvents, byEvent, slow, checkFrontendEvent}
	SessionStart       = Point[extension.SessionPayload]{extension.PointSessionStart, extension.SlotSessionPolicy, byEvent, 0, nil}
	SessionEnd         = Point[extension.SessionPayload]{extension.PointSessionEnd, extension.SlotSessionPolicy, byEvent, 0, nil}
	SessionLoad        = Point[extension.SessionPayload]{extension.PointSessionLoad, extension.SlotSessionPolicy, byEvent, slow, checkSession}
	SessionSave        = Point[extension.SessionPayload]{extension.PointSessionSave, extension.SlotSessionPolicy, byEvent, slow, checkSession}
	SessionRotate      = Point[extension.SessionPayload]{extension.PointSessionRotate, extension.SlotSessionPolicy, byEvent, slow, checkSession}
	systemPromptBuild  = Point[extension.SystemPromptPayload]{extension.PointSystemPromptBuild, extension.SlotSystemPrompt, byEvent, slow, checkSystemPrompt}
)

// The editor points. Shutdown is sent by the run that is stopping.
var (
	ResourceLoad     = Point[extension.ResourceLoadPayload]{extension.PointResourceLoad, "", byChain | ofEditor, quick, nil}
	InferenceRequest = Point[extension.InferenceRequestPayload]{extension.PointInferenceRequest, "", byChain | ofEditor, quick, checkInference}
	InferenceDone    = Point[extension.InferenceDonePayload]{extension.PointInferenceDone, "", byEvent | ofEditor, 0, nil}
	ConfigChange     = Point[extension.ConfigChangePayload]{extension.PointConfigChange, "", byChain | ofEditor, quick, checkConfigChange}
	resourcesChanged = Point[extension.ResourcesChangedPayload]{extension.PointResourcesChanged, "", byChain | ofEditor, quick, nil}
	uiNotify         = Point[extension.UINotifyPayload]{extension.PointUINotify, "", byChain | ofEditor, quick, checkNotify}
	uiAction         = Point[extension.UIActionPayload]{extension.PointUIAction, "", byChain | ofEditor, quick, nil}
)

func need(ok bool, what string) error {
	if ok {
		return nil
	}
	return errors.New("it needs " + what)
}

func filled(value, member string) error {
	return need(strings.TrimSpace(value) != "", "a non-empty "+member)
}

func checkInput(_, p *extension.InputPayload) error { return filled(p.Text, "text") }

func checkAgentStart(_, p *extension.AgentStartPayload) error {
	return filled(p.SessionID, "sessionId")
}

func checkContext(_, p *extension.ContextPayload) error {
	return need(p.Messages != nil, "a messages array")
}

func checkProviderRequest(_, p *extension.ProviderRequestPayload) error {
	return checkRequest(p.Request)
}

func checkInference(old, p *extension.InferenceRequestPayload) error {
	if old.Pin && p.Model != old.Model {
		return pinError{old.Model, p.Model}
	}
	return errors.Join(filled(p.Model, "model"), checkRequest(p.Request))
}

func checkRequest(r extension.Request) error {
	for _, tool := range r.Tools {
		if !jsonx.IsObject(tool.Parameters) {
			return fmt.Errorf("the parameters of the tool %q are not an object", tool.Name)
		}
	}
	return need(r.Messages != nil && r.Tools != nil && r.MaxTokens >= 0,
		"a request with messages and tools arrays, and a maxTokens of 0 or more")
}

func checkResponse(_, p *extension.ProviderResponsePayload) error {
	for _, call := range p.Calls {
		if call.ID == "" || call.Name == "" {
			return need(false, "an id and a name on each call")
		}
	}
	return nil
}

func checkCall(name, arguments string) error {
	if err := filled(name, "name"); err != nil {
		return err
	}
	return need(arguments == "" || jsonx.IsObject([]byte(arguments)), "arguments that are the text of a JSON object")
}

func checkToolBefore(_, p *extension.ToolBeforePayload) error { return checkCall(p.Name, p.Arguments) }
func checkToolAfter(_, p *extension.ToolAfterPayload) error   { return checkCall(p.Name, p.Arguments) }

func checkPermission(_, p *extension.PermissionPayload) error {
	if err := checkCall(p.Name, p.Arguments); err != nil {
		return err
	}
	return need(p.HostDecision == "allow" || p.HostDecision == "deny", "a hostDecision of allow or deny")
}

func checkFolded(_, p *extension.CompactionPreparePayload) error {
	return need(p.Messages != nil, "a messages array")
}

func checkSummary(_, p *extension.CompactionCompletePayload) error {
	return filled(p.Summary, "summary")
}

func checkFrontendEvent(old, p *extension.FrontendEventPayload) error {
	return need(p.Kind == old.Kind, "the kind "+old.Kind)
}

func checkSession(old, p *extension.SessionPayload) error {
	return need(p.Phase == old.Phase, "the phase "+old.Phase)
}

func checkSystemPrompt(_, p *extension.SystemPromptPayload) error {
	return filled(p.WorkspaceRoot, "workspaceRoot")
}

func checkConfigChange(_, p *extension.ConfigChangePayload) error {
	return need(jsonx.IsObject(p.Settings), "a settings object")
}

func checkNotify(_, p *extension.UINotifyPayload) error { return filled(p.Title, "title") }
