package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"
)

// model is a /completions endpoint on loopback that answers at once. Its own
// work would count on both sides of a ratio and flatter it, so it does not even
// parse a request unless its answer function does.
type model struct {
	*httptest.Server

	mu     sync.Mutex
	calls  int
	path   string // of the last call, like header and body
	header http.Header
	body   bytes.Buffer
}

// newModel serves the event stream that answer returns for each request body.
func newModel(answer func(body []byte) []byte) *model {
	m := &model{}
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.body.Reset()
		if _, err := m.body.ReadFrom(r.Body); err != nil {
			return
		}
		m.calls, m.path, m.header = m.calls+1, r.URL.Path, r.Header
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = w.Write(answer(m.body.Bytes())) // the server may hang up once it has enough
	}))
	m.Client().Transport.(*http.Transport).WriteBufferSize = 32 << 10 // one write a request, as in the server
	return m
}

// events is a whole answer in the given pieces.
func events(finishReason string, pieces ...string) []byte {
	var stream []byte
	for _, piece := range pieces {
		text, _ := json.Marshal(piece) // a string always encodes
		stream = fmt.Appendf(stream, "data: {\"choices\":[{\"index\":0,\"text\":%s}]}\n\n", text)
	}
	return fmt.Appendf(stream, "data: {\"choices\":[{\"index\":0,\"text\":\"\",\"finish_reason\":%q}]}\n\ndata: [DONE]\n\n", finishReason)
}

// seen returns the number of calls so far, and a copy of the last one's body.
func (m *model) seen() (int, []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.calls, bytes.Clone(m.body.Bytes())
}

// repeat sends the last request again over a kept-alive connection, and times
// it to the end of the answer.
func (m *model) repeat() (time.Duration, error) {
	m.mu.Lock()
	request, err := http.NewRequest(http.MethodPost, m.URL+m.path, bytes.NewReader(bytes.Clone(m.body.Bytes())))
	header := m.header
	m.mu.Unlock()
	if err != nil {
		return 0, err
	}
	request.Header = header
	start := time.Now()
	response, err := m.Client().Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	return time.Since(start), err
}
