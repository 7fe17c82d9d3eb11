package puppet

import (
	"encoding/json"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// receive checks and records a frame, and answers it on its own goroutine.
func (p *Process) receive(line []byte) {
	frame, err := parseEnvelope(line)
	if err != nil {
		p.puppet.violation("%v in %.300s", err, line)
		return
	}
	if frame.Method == "" {
		p.settle(frame)
		return
	}
	if err := p.checkMessage(frame); err != nil {
		p.puppet.violation("%v in %.300s", err, line)
	}
	c := p.newCall(frame)
	if len(c.refs) == 0 {
		p.puppet.record(c) // here, to keep the order of the wire
	}
	go p.serve(c, frame.ID)
}

func (p *Process) newCall(frame envelope) *Call {
	var params struct {
		Event, ActionID, Name, StreamID string
		Payload                         json.RawMessage
		TimeoutMillis                   int
		Externalized                    []extension.ContentRef
	}
	_ = json.Unmarshal(frame.Params, &params) // checkMessage has reported any fault
	c := &Call{
		Process: p, Method: frame.Method, Params: frame.Params, Payload: frame.Params,
		Timeout: params.TimeoutMillis, refs: params.Externalized, name: frame.Method,
	}
	switch frame.Method {
	case extension.MethodInitialize:
		p.mu.Lock()
		_ = json.Unmarshal(frame.Params, &p.init)
		p.mu.Unlock()
	case extension.MethodInitialized:
		p.ready.Store(true)
	case extension.MethodIntercept:
		c.name, c.Payload = params.Event, params.Payload
	case extension.MethodEvent:
		c.name, c.Payload = Event(params.Event), params.Payload
	case extension.MethodUIAction, extension.MethodToolCall:
		c.name += " " + params.ActionID + params.Name
	case extension.MethodStreamOpen, extension.MethodStreamCancel:
		c.stream = p.stream(params.StreamID)
	}
	return c
}

func (p *Process) serve(c *Call, id json.RawMessage) {
	if len(c.refs) > 0 {
		c.Payload, c.Externalized = p.fetch(c.refs[0]), true
		p.puppet.record(c)
	}
	var result any
	if h := p.puppet.handler(c); h != nil {
		result = h(c)
	}
	if result == nil {
		result = p.byDefault(c)
	}
	if id == nil || result == NoAnswer {
		return
	}
	if failure, ok := result.(*Error); ok {
		p.send(Object{"id": id, "error": failure})
	} else {
		p.send(Object{"id": id, "result": result})
	}
	if c.after != nil {
		c.after()
	}
}

func (p *Puppet) handler(c *Call) Handler {
	p.mu.Lock()
	defer p.mu.Unlock()
	if h := p.handlers[c.name]; h != nil {
		return h
	}
	return p.handlers[c.Method]
}

func (p *Process) byDefault(c *Call) any {
	switch c.Method {
	case extension.MethodInitialize:
		return p.puppet.handshake()
	case extension.MethodIntercept:
		return Object{"decision": extension.InterceptDecisionAllow}
	case extension.MethodCatalog:
		return Object{"providers": append([]extension.ProviderDescriptor{}, p.puppet.declaration().Providers...)}
	case extension.MethodStreamCancel:
		c.stream.cancel()
		return Object{"cancelled": true}
	case extension.MethodUIAction, extension.MethodUISubmit:
		return Object{"accepted": true}
	case extension.MethodShutdown:
		if p.puppet.Stubborn {
			return NoAnswer
		}
		c.after = func() { p.Exit(0) }
		return Object{"accepted": true}
	}
	return &Error{Code: -32601, Message: "unknown method", Data: Object{"reason": "unknown_method", "retryable": false}}
}

func (p *Process) send(frame Object) {
	frame["jsonrpc"] = "2.0"
	p.Stdout(string(encode(frame)) + "\n")
}
