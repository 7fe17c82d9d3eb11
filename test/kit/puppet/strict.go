package puppet

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

type envelope struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
	Result  json.RawMessage `json:"result"`
	Error   *Error          `json:"error"`
}

func decodeStrictly(data []byte, v any) error {
	return jsonv2.Unmarshal(data, v, jsonv2.RejectUnknownMembers(true))
}

func parseEnvelope(line []byte) (envelope, error) {
	var f envelope
	if err := decodeStrictly(line, &f); err != nil {
		return f, err
	}
	_, badID := strconv.ParseInt(string(f.ID), 10, 64)
	switch {
	case len(line) > extension.MaxFrameBytes:
		return f, errors.New("the frame is too long")
	case f.Version != "2.0":
		return f, errors.New("jsonrpc is not 2.0")
	case f.Method == "" && (f.ID == nil || f.Params != nil || (f.Result == nil) == (f.Error == nil)):
		return f, errors.New("malformed response")
	case f.Method != "" && (f.Result != nil || f.Error != nil || f.ID != nil && badID != nil):
		return f, errors.New("malformed request")
	case f.Params != nil && f.Params[0] != '{':
		return f, errors.New("params is not an object")
	}
	if f.Params == nil {
		f.Params = json.RawMessage("{}")
	}
	return f, nil
}

// shape is what a method's params must look like. The paths are written out
// here because the wire types are the host's own, and can't vouch for it.
type shape struct {
	params       any
	notification bool
	required     string // paths that must be there, not null and not blank
	onlyV2       string // paths that protocol 1 doesn't have
}

func shapeOf(method string) (shape, bool) {
	s, ok := map[string]shape{
		extension.MethodInitialize: {
			params: &extension.InitializeParams{},
			required: "protocolVersion protocolId manifest session.sessionId session.workspaceRoot session.generation " +
				"capabilities.contentRefs capabilities.uiHost capabilities.protocolVersion",
			onlyV2: "dependencySchemaVersion capabilities.dependencySchemaVersion session.epoch manifest.provides manifest.requires",
		},
		extension.MethodInitialized:      {params: &struct{}{}, notification: true},
		extension.MethodShutdown:         {params: &extension.ShutdownParams{}, required: "timeoutMillis"},
		extension.MethodIntercept:        {params: &extension.InterceptParams{}, required: "event seq timeoutMillis"},
		extension.MethodInterceptCancel:  {params: &extension.InterceptCancelParams{}, notification: true, required: "seq"},
		extension.MethodEvent:            {params: &extension.EventParams{}, notification: true, required: "event"},
		extension.MethodResourcesChanged: {params: &map[string][]string{}, notification: true, required: "paths"},
		extension.MethodCatalog:          {params: &struct{}{}},
		extension.MethodStreamOpen: {
			params:   &extension.StreamOpenParams{},
			required: "streamId providerRef seqBase request.messages request.tools request.maxTokens",
			onlyV2:   "generation epoch",
		},
		extension.MethodStreamCancel:   {params: &extension.StreamCancelParams{}, required: "streamId"},
		extension.MethodUIAction:       {params: &extension.UIActionParams{}, required: "actionId sessionId generation"},
		extension.MethodUISubmit:       {params: &extension.UISubmitParams{}, required: "surfaceId sessionId generation values"},
		extension.MethodMentionSuggest: {params: &extension.MentionSuggestParams{}, required: "scheme"},
		extension.MethodMentionResolve: {params: &extension.MentionResolveParams{}, required: "scheme id"},
		extension.MethodToolCall:       {params: &extension.ToolCallParams{}, required: "name arguments"},
	}[method]
	return s, ok
}

func (p *Process) checkMessage(f envelope) error {
	s, known := shapeOf(f.Method)
	if !known || s.notification != (f.ID == nil) {
		return errors.New("no such request or notification")
	}
	if err := errors.Join(p.advance(f.Method), decodeStrictly(f.Params, s.params)); err != nil {
		return err
	}
	params := &Call{Payload: f.Params}
	for path := range strings.FieldsSeq(s.required) {
		if strings.TrimSpace(params.Get(path)) == "" {
			return fmt.Errorf("%s is missing", path)
		}
	}
	for path := range strings.FieldsSeq(s.onlyV2) {
		if p.puppet.Form.Major() == "1" && params.Get(path) != "" {
			return fmt.Errorf("protocol 1 has no %s", path)
		}
	}
	return p.checkValues(s.params)
}

func (p *Process) checkValues(params any) error {
	switch v := params.(type) {
	case *extension.InitializeParams:
		if major := p.puppet.Form.Major(); v.ProtocolVersion != major || v.ProtocolID != "reasonix.extension.v"+major {
			return fmt.Errorf("the handshake is not for protocol %s", major)
		}
	case *extension.InterceptParams:
		if v.Seq == 0 || p.seqs[v.Seq] {
			return errors.New("seq is zero or repeated")
		}
		p.seqs[v.Seq] = true
		if extension.IsEditorPoint(v.Event) && slices.Contains(p.puppet.declaration().Subscriptions, v.Event) {
			return checkPayload(v.Payload, v.Externalized)
		}
		return errors.Join(checkPoint(v.Event), checkPayload(v.Payload, v.Externalized))
	case *extension.InterceptCancelParams:
		if form := p.puppet.Form; form != Short && form != ShortV2 && !strings.Contains(string(encode(p.puppet.Manifest["requires"])), extension.HostName) {
			return errors.New("its manifest does not ask for cancellations")
		}
	case *extension.EventParams:
		if v.Event == extension.PointInferenceDone && slices.Contains(p.puppet.declaration().Subscriptions, v.Event) {
			return checkPayload(v.Payload, v.Externalized)
		}
		return errors.Join(checkPoint(v.Event), checkPayload(v.Payload, v.Externalized))
	}
	return nil
}

func checkPoint(point string) error {
	if !extension.IsHookPoint(point) {
		return fmt.Errorf("%s is not one of Reasonix's points", point)
	}
	return nil
}

func checkPayload(payload json.RawMessage, refs []extension.ContentRef) error {
	if payload == nil {
		return errors.New("payload is missing")
	}
	if len(refs) > 0 && (len(refs) > 1 || refs[0].JSONPointer != "/payload" || string(payload) != "null") {
		return errors.New("a content ref must stand alone for a null payload")
	}
	return nil
}

// phase is how far a process's life has gone.
type phase int

const (
	phaseNew phase = iota
	phaseOpened
	phaseReady
	phaseStopping
)

func (p *Process) advance(method string) error {
	switch {
	case method == extension.MethodInitialize && p.phase == phaseNew,
		method == extension.MethodInitialized && p.phase == phaseOpened:
		p.phase++
	case method == extension.MethodShutdown && p.phase != phaseStopping:
		p.phase = phaseStopping
	case method == extension.MethodInitialize, method == extension.MethodInitialized, p.phase != phaseReady:
		return errors.New("out of order")
	}
	return nil
}
