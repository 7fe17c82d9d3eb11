// Package vendors has a strict mock of each major model server. A mock refuses what
// its vendor refuses, in the vendor's words and envelope, and answers in its format.
// Each says which SDK, document or report it was written from.
//
// It is part of the tests of reasonix-ls and not for outside use.
package vendors

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Window is every mock model's window. A mock counts a token for every two bytes of a request.
const Window = 32_000

type object = map[string]any

// Vendor is one server with one model.
type Vendor struct {
	Name, Kind, Model string
	NoTools           bool // the model can't be offered any
	Signs             bool // it wants a signature back with its calls

	api      api
	check    func(*Server, *Request) *refusal
	overflow func(tokens int) *refusal
	listed   object // the members of its list's entry that give the window
}

// api is a wire format.
type api struct {
	path   string
	parse  func(*Request)
	stream func(*Server, *Request, Answer) []string
}

// Request is one model call.
type Request struct {
	Messages []Message
	Tools    []string
	Refused  string // the response's body, if it was refused
	Body     string

	header http.Header
	json   object
}

// Message is an entry of a request's history.
type Message struct {
	Role, Text           string
	Calls                []Call
	CallID               string // of a tool's result
	Reasoning, Signature string

	json object
}

// Call is a tool call. The mock chooses the ID of one in an [Answer].
type Call struct{ ID, Name, Arguments string }

// Answer is what the model says. The mock adds reasoning where its vendor would.
type Answer struct {
	Text  string
	Calls []Call

	reasoning, signature string
}

type refusal struct {
	status int
	body   any
}

// Text joins the texts of all messages.
func (r Request) Text() string {
	var texts []string
	for _, m := range r.Messages {
		texts = append(texts, m.Text)
	}
	return strings.Join(texts, "\n")
}

// Server is a running mock.
type Server struct {
	Vendor
	URL string // the base URL

	t        testing.TB
	mu       sync.Mutex
	script   []Answer
	requests []Request
	issued   map[string]Answer // by the id of its first call
	listing  bool
}

// Start starts a mock on loopback, until the test ends.
func Start(t testing.TB, v Vendor) *Server {
	s := &Server{Vendor: v, t: t, issued: map[string]Answer{}}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// Script queues the answers to the next requests that are accepted. After them, the answer is "ok".
func (s *Server) Script(answers ...Answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, answers...)
}

// ListsWindow reports whether the vendor's list of models gives their windows.
func (v Vendor) ListsWindow() bool { return v.listed != nil }

// ShowWindow makes the list of models give the window, where the vendor's does.
func (s *Server) ShowWindow() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listing = true
}

// Requests returns the model calls so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Last returns the latest model call.
func (s *Server) Last() Request {
	requests := s.Requests()
	return requests[len(requests)-1]
}

var signaturePattern = regexp.MustCompile(`signed-by-([a-z0-9.-]+)_`)

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	if r.Method == http.MethodGet && r.URL.Path == "/v1/models" {
		_, _ = io.WriteString(w, encode(s.list(r.URL.Query().Get("after_id"))))
		return
	}
	body, _ := io.ReadAll(r.Body)
	request := Request{Body: string(body), header: r.Header}
	if r.URL.Path != "/v1"+s.api.path || json.Unmarshal(body, &request.json) != nil || request.json["model"] != s.Model || request.json["stream"] != true {
		s.t.Errorf("%s got %s %s: %.200s", s.Name, r.Method, r.URL.Path, body)
		http.NotFound(w, r)
		return
	}
	for _, match := range signaturePattern.FindAllStringSubmatch(request.Body, -1) {
		if match[1] != s.Name {
			s.t.Errorf("%s was sent a signature of %s", s.Name, match[1])
		}
	}
	s.api.parse(&request)
	refused := s.check(s, &request)
	if refused == nil && request.tokens() > Window {
		refused = s.overflow(request.tokens())
	}
	if refused != nil {
		request.Refused = encode(refused.body)
		w.WriteHeader(refused.status)
		_, _ = io.WriteString(w, request.Refused)
	} else {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, strings.Join(s.api.stream(s, &request, s.next()), "\n\n")+"\n\n")
	}
	s.requests = append(s.requests, request)
}

func (r *Request) tokens() int { return len(r.Body) / 2 }

func (s *Server) next() Answer {
	answer, n := Answer{Text: "ok"}, len(s.requests)
	if len(s.script) > 0 {
		answer, s.script = s.script[0], s.script[1:]
	}
	answer.reasoning, answer.signature = fmt.Sprintf("thought %d", n), fmt.Sprintf("signed-by-%s_%d", s.Name, n)
	answer.Calls = slices.Clone(answer.Calls)
	for i := range answer.Calls {
		answer.Calls[i].ID = fmt.Sprintf("call_%s_%d_%d", strings.ReplaceAll(s.Name, ".", ""), n, i)
		if s.Name == "mistral" {
			answer.Calls[i].ID = fmt.Sprintf("M%04d%04d", n, i)
		}
	}
	s.remember(answer)
	return answer
}

func (s *Server) remember(answer Answer) {
	if len(answer.Calls) > 0 {
		s.issued[answer.Calls[0].ID] = answer
	}
}

// lostReasoning reports whether one of the mock's own calls came back without the
// reasoning or the signature that went with it.
func (s *Server) lostReasoning(r *Request) bool {
	return slices.ContainsFunc(r.Messages, func(m Message) bool {
		if len(m.Calls) == 0 {
			return false
		}
		issued, own := s.issued[m.Calls[0].ID]
		return own && (m.Signature != issued.signature || m.Reasoning != issued.reasoning)
	})
}

// list puts the model after 30 others. Only Anthropic's list comes in pages, of 20.
func (s *Server) list(after string) object {
	var entries []object
	for i := range 30 {
		entries = append(entries, object{"id": fmt.Sprintf("other-%d", i)})
	}
	own := object{"id": s.Model}
	if s.Name == "gemini" {
		own["id"] = "models/" + s.Model
	}
	for name, value := range s.listed {
		if s.listing {
			own[name] = value
		}
	}
	entries = append(entries, own)
	if s.Kind != "anthropic" {
		return object{"object": "list", "data": entries}
	}
	entries = entries[slices.IndexFunc(entries, func(e object) bool { return e["id"] == after })+1:]
	page := entries[:min(20, len(entries))]
	return object{"data": page, "has_more": len(entries) > len(page), "last_id": page[len(page)-1]["id"]}
}
