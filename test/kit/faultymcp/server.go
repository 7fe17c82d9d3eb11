// Package faultymcp is an MCP server that misbehaves on request, for tests. It shares
// no code with the client, and is not for outside use.
package faultymcp

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
)

// Object is a JSON object.
type Object = map[string]any

// Message is one of JSON-RPC.
type Message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params struct {
		Name      string          `json:"name"`
		Cursor    string          `json:"cursor"`
		Arguments json.RawMessage `json:"arguments"`
		Revision  string          `json:"protocolVersion"`
		Can       json.RawMessage `json:"capabilities"`
		Meta      struct {
			Token any `json:"progressToken"`
		} `json:"_meta"`
	} `json:"params"`
	Error json.RawMessage `json:"error"`
}

// Server answers what both transports have in common.
type Server struct {
	// Journal is a file that gets a line for each event, such as "tools/call echo".
	Journal string
	// Faults are words that change the handshake or the lists.
	Faults []string

	mu    sync.Mutex
	grown bool
}

// Has reports whether the server was given a fault.
func (s *Server) Has(fault string) bool { return slices.Contains(s.Faults, fault) }

func (s *Server) grow() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.grown = true
}

// Note appends a line to the journal.
func (s *Server) Note(words ...any) {
	file, err := os.OpenFile(s.Journal, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		panic(err)
	}
	defer file.Close()
	_, _ = fmt.Fprintln(file, words...)
}

// Text is the result of a call.
func Text(text string) Object { return Object{"content": []Object{{"type": "text", "text": text}}} }

// Reply is the message that answers m.
func Reply(m Message, result any) Object {
	return Object{"jsonrpc": "2.0", "id": m.ID, "result": result}
}

// Notice is a notification.
func Notice(name string, params Object) Object {
	return Object{"jsonrpc": "2.0", "method": "notifications/" + name, "params": params}
}

// Answer sends what a request leads to.
func (s *Server) Answer(m Message, send func(Object)) {
	can, info := Object{"tools": Object{"listChanged": true}, "prompts": Object{}}, Object{"name": "faulty", "version": "1"}
	switch {
	case m.ID == nil:
	case m.Method == "initialize" && !s.Has("newest"):
		s.Note("the client can", string(m.Params.Can))
		send(Reply(m, Object{"protocolVersion": m.Params.Revision, "capabilities": can, "serverInfo": info}))
	case m.Method == "server/discover" && s.Has("newest"):
		send(Reply(m, Object{"supportedVersions": []string{"2026-07-28"}, "capabilities": can}))
	case m.Method == "server/discover", m.Method == "subscriptions/listen": // No answer comes.
	case m.Method == "tools/list":
		send(Reply(m, s.list(m.Params.Cursor)))
	case m.Method == "prompts/list":
		send(Reply(m, Object{"prompts": []Object{{"name": "greet", "arguments": []Object{{"name": "who", "required": true}, {"name": "how"}}}}}))
	case m.Method == "prompts/get":
		send(Reply(m, Object{"messages": []Object{{"role": "user", "content": Object{"type": "text", "text": "Greet " + string(m.Params.Arguments)}}}}))
	case m.Method == "tools/call":
		s.call(m, send)
	default:
		send(Object{"jsonrpc": "2.0", "id": m.ID, "error": Object{"code": -32601, "message": "no " + m.Method}})
	}
}

func (s *Server) call(m Message, send func(Object)) {
	var args struct {
		Result json.RawMessage
		Name   string
	}
	_ = json.Unmarshal(m.Params.Arguments, &args)
	switch m.Params.Name {
	case "hang":
		send(Notice("progress", Object{"progressToken": m.Params.Meta.Token, "progress": 1, "total": 2, "message": "waiting"}))
	case "status": // It changes its headers, on which the library would call again.
		s.grow()
		send(Object{"jsonrpc": "2.0", "id": m.ID, "error": Object{"code": -32020, "message": "header mismatch"}})
	case "give":
		send(Reply(m, args.Result))
	case "env":
		dir, _ := os.Getwd()
		send(Reply(m, Text(strings.Join(slices.Concat(os.Environ(), os.Args[1:], []string{"in " + dir + "."}), "\n"))))
	case "grow":
		s.grow()
		for range 50 {
			send(Notice("tools/list_changed", Object{}))
		}
		send(Reply(m, Text("grown")))
	case "progress":
		send(Notice("message", Object{"level": "info", "data": "a log notice"}))
		send(Reply(m, Text("finished")))
		send(Notice("progress", Object{"progressToken": m.Params.Meta.Token, "progress": 1, "message": "too late"}))
	default:
		send(Reply(m, Text(m.Params.Name+" got "+string(m.Params.Arguments))))
	}
}
