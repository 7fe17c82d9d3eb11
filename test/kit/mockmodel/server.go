// Package mockmodel is a scripted model server on loopback. It answers in
// Anthropic's format on a path that ends in /messages, in the fill-in-the-middle
// formats on /completions, /api/generate and /infill, and in OpenAI's elsewhere.
//
// It is part of the tests of reasonix-ls and not for outside use.
package mockmodel

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const waitLimit = 20 * time.Second

// Server records each request, on any path, and answers it with a [Reply].
type Server struct {
	URL string // the base URL, ending in /v1

	server      *httptest.Server
	stop        chan struct{}
	stopOnce    sync.Once
	connections atomic.Int64

	mu       sync.Mutex
	vendor   Vendor
	script   []Reply
	handler  func(Request) Reply
	list     *Reply
	requests []Request
	arrived  chan struct{} // closed and replaced at each request
}

// Request is one request that the server got.
type Request struct {
	Path     string          `json:"-"`
	Header   http.Header     `json:"-"`
	Body     []byte          `json:"-"`
	Closed   <-chan struct{} `json:"-"` // closed if the client hangs up before the reply ends
	Model    string          `json:"model"`
	Messages []Message       `json:"messages"`
	Tools    []Tool          `json:"tools"`
	Prompt   string          `json:"prompt"` // of a fill-in-the-middle request; input_prefix on /infill
	Suffix   string          `json:"suffix"` // likewise; input_suffix on /infill
}

// Message is an entry of [Request.Messages].
type Message struct {
	Role             string
	Content          string // the text parts only
	Name             string
	ReasoningContent *string // nil when the member is absent
	ToolCalls        []ToolCall
	ToolCallID       string
}

// Tool is a tool that a request offers.
type Tool struct {
	Name        string
	Description string
	Parameters  json.RawMessage
}

// Text joins the contents of all messages with newlines.
func (r Request) Text() string {
	contents := make([]string, len(r.Messages))
	for i, m := range r.Messages {
		contents[i] = m.Content
	}
	return strings.Join(contents, "\n")
}

// New starts a server that closes when the test ends.
func New(t testing.TB) *Server {
	s := Start()
	t.Cleanup(s.Close)
	return s
}

// Start starts a server that the caller must close.
func Start() *Server {
	s := &Server{stop: make(chan struct{}), arrived: make(chan struct{})}
	s.server = httptest.NewUnstartedServer(http.HandlerFunc(s.serve))
	s.server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.connections.Add(1)
		}
	}
	s.server.Start()
	s.URL = s.server.URL + "/v1"
	return s
}

// Close drops held replies and stops the server.
func (s *Server) Close() {
	s.stopOnce.Do(func() { close(s.stop) })
	s.server.Close()
}

// HangUp closes every open connection, idle ones included.
func (s *Server) HangUp() { s.server.CloseClientConnections() }

// Script queues replies, one for each coming request.
func (s *Server) Script(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, replies...)
}

// Handle sets what answers when the queue is empty. By default the answer is "ok".
func (s *Server) Handle(handler func(Request) Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handler = handler
}

// List sets the answer to a request for the list of models. Until then, such a request
// gets a 404 and is not recorded.
func (s *Server) List(reply Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list = &reply
}

// Requests returns the requests so far, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Connections counts the connections that clients have opened.
func (s *Server) Connections() int { return int(s.connections.Load()) }

// Wait returns all requests once there are at least n, or fails the test.
func (s *Server) Wait(t testing.TB, n int) []Request {
	t.Helper()
	limit := time.After(waitLimit)
	for {
		s.mu.Lock()
		requests, arrived := slices.Clone(s.requests), s.arrived
		s.mu.Unlock()
		if len(requests) >= n {
			return requests
		}
		select {
		case <-arrived:
		case <-limit:
			t.Fatalf("the model got %d requests, want %d", len(requests), n)
		}
	}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	closed := make(chan struct{})
	request := Request{Path: r.URL.Path, Header: r.Header, Closed: closed}
	var err error
	request.Body, err = io.ReadAll(r.Body)
	if err == nil && len(request.Body) > 0 {
		err = json.Unmarshal(request.Body, &struct {
			*Request
			Before *string `json:"input_prefix"`
			After  *string `json:"input_suffix"`
		}{&request, &request.Prompt, &request.Suffix})
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if !s.answer(w, r, s.record(request)) {
		if r.Context().Err() != nil {
			close(closed)
		}
		panic(http.ErrAbortHandler)
	}
}

func (s *Server) record(request Request) Reply {
	s.mu.Lock()
	lists := strings.HasSuffix(request.Path, "/models")
	if lists && s.list == nil {
		s.mu.Unlock()
		return Reply{Status: http.StatusNotFound}
	}
	s.requests = append(s.requests, request)
	close(s.arrived)
	s.arrived = make(chan struct{})
	reply, handler := Reply{Text: []string{"ok"}}, s.handler
	if lists {
		reply, handler = *s.list, nil
	} else if fault := s.vendor.fault(request); fault != "" {
		reply, handler = refusal(fault), nil
	} else if len(s.script) > 0 {
		reply, s.script, handler = s.script[0], s.script[1:], nil
	}
	s.mu.Unlock()
	if handler != nil {
		return handler(request)
	}
	return reply
}

// UnmarshalJSON reads a chat completions message.
func (m *Message) UnmarshalJSON(data []byte) error {
	var wire struct {
		Role, Name string
		Content    json.RawMessage
		Reasoning  *string `json:"reasoning_content"`
		CallID     string  `json:"tool_call_id"`
		Calls      []struct {
			ID       string
			Function ToolCall
		} `json:"tool_calls"`
	}
	if err := json.Unmarshal(data, &wire); err != nil {
		return err
	}
	*m = Message{Role: wire.Role, Name: wire.Name, ReasoningContent: wire.Reasoning, ToolCallID: wire.CallID}
	for _, call := range wire.Calls {
		call.Function.ID = call.ID
		m.ToolCalls = append(m.ToolCalls, call.Function)
	}
	var parts []struct{ Text string }
	if json.Unmarshal(wire.Content, &parts) != nil {
		return json.Unmarshal(wire.Content, &m.Content)
	}
	for _, part := range parts {
		m.Content += part.Text
	}
	return nil
}

// UnmarshalJSON reads a tool of either format.
func (t *Tool) UnmarshalJSON(data []byte) error {
	type plain Tool
	return json.Unmarshal(data, &struct {
		Function          *plain
		Name, Description *string
		Schema            *json.RawMessage `json:"input_schema"`
	}{(*plain)(t), &t.Name, &t.Description, &t.Parameters})
}
