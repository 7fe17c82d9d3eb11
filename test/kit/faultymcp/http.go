package faultymcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
)

// Remote serves streamable HTTP. The fault "events" answers with event streams, and
// "silent" never answers the request for the stream of notices. With "notices", that
// stream says that the tools have changed when Changes gets a value, and then pings.
// It breaks off the first time, and the second request for it is answered 503.
type Remote struct {
	Server
	// Session is the only one that it knows. Changing it is a restart.
	Session atomic.Int64
	Changes chan struct{}

	listens atomic.Int64
}

// Flood writes 100 MB, or until nobody reads.
func Flood(out io.Writer) {
	block := bytes.Repeat([]byte("x"), 1_000_000)
	for range 100 {
		if _, err := out.Write(block); err != nil {
			return
		}
	}
}

func (s *Remote) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var m Message
	_ = json.NewDecoder(r.Body).Decode(&m)
	s.Note(r.Method, m.Method, m.Params.Name, r.Header.Get("Authorization"), string(m.ID))
	var args struct{ Code int }
	_ = json.Unmarshal(m.Params.Arguments, &args)
	session, kind, frame := fmt.Sprint(s.Session.Load()), "application/json", "%s"
	if s.Has("events") {
		kind, frame = "text/event-stream", "data: %s\n\n"
	}
	w.Header().Set("Mcp-Session-Id", session)
	w.Header().Set("Content-Type", kind)
	switch {
	case r.Method == http.MethodGet && s.Has("silent"), m.Params.Name == "hang":
		<-r.Context().Done()
	case r.Method == http.MethodGet && s.Has("notices"):
		s.notify(w, r)
	case r.Method != http.MethodPost:
		w.WriteHeader(http.StatusMethodNotAllowed)
	case m.Method != "initialize" && r.Header.Get("Mcp-Session-Id") != session:
		w.WriteHeader(http.StatusNotFound)
	case m.Params.Name == "status":
		http.Error(w, "failed for "+r.URL.String(), args.Code)
	case m.Params.Name == "crash":
		panic(http.ErrAbortHandler)
	case m.Params.Name == "huge":
		_, _ = io.WriteString(w, `data: {"jsonrpc":"2.0","result":"`)
		Flood(w)
	case m.ID == nil || m.Method == "":
		w.WriteHeader(http.StatusAccepted)
	default:
		s.Answer(m, func(o Object) {
			data, _ := json.Marshal(o)
			_, _ = fmt.Fprintf(w, frame, data)
		})
	}
}

func (s *Remote) notify(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	switch s.listens.Add(1) {
	case 1:
		_, _ = io.WriteString(w, ": open\n\n")
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	case 2:
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	select {
	case <-r.Context().Done():
	case <-s.Changes:
		s.grow()
		notice, _ := json.Marshal(Notice("tools/list_changed", Object{}))
		_, _ = fmt.Fprintf(w, "data: %s\n\ndata: %s\n\n", notice, `{"jsonrpc":"2.0","id":"after-the-notice","method":"ping"}`)
	}
}
