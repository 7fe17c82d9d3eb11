package httpcall

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strings"

	"github.com/tmaxmax/go-sse"
)

const maxEventSize = 16 << 20

// Events is a stream. Its end is no error, even when it is early.
type Events = iter.Seq2[sse.Event, error]

// Response is the body of a successful response.
type Response struct {
	call   *Call
	header http.Header
	body   io.Reader
	stray  strayError
}

// isStream reports whether the body is an event stream and not one document. Small
// servers and proxies label either as the other, so how it starts counts for more.
func (r *Response) isStream() bool {
	start := make([]byte, len("data:"))
	n, _ := io.ReadFull(r.body, start) // The next read fails too.
	start = start[:n]
	r.body = io.MultiReader(bytes.NewReader(start), r.body)
	if bytes.HasPrefix(start, []byte("{")) {
		return false
	}
	kind := strings.ToLower(r.header.Get("Content-Type"))
	return string(start) == "data:" || string(start) == "event" ||
		kind == "" || strings.HasPrefix(kind, "text/event-stream") || strings.HasPrefix(kind, "text/plain")
}

// Events yields the stream's server-sent events.
func (r *Response) Events() Events {
	return func(yield func(sse.Event, error) bool) {
		sse.Read(io.TeeReader(r.body, &r.stray), &sse.ReadConfig{MaxEventSize: maxEventSize})(func(e sse.Event, err error) bool {
			if errors.Is(err, bufio.ErrTooLong) {
				err = errTooLarge
			}
			return yield(e, err)
		})
	}
}

// strayError finds a line of a stream that holds an error but is no part of an event,
// so that a reader of events passes over it: a bare document, or llama.cpp's "error:".
type strayError struct {
	line  []byte // the start of the latest
	found bool
}

func (s *strayError) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		if bytes.HasSuffix(s.line, []byte("\n")) && s.found {
			break
		}
		s.line = append(s.line, piece[:min(len(piece), max(0, maxErrorBody-len(s.line)))]...)
		s.found = bytes.HasPrefix(s.line, []byte("error:")) || bytes.HasPrefix(s.line, []byte(`{"error":`))
		if !s.found && bytes.HasSuffix(piece, []byte("\n")) {
			s.line = s.line[:0]
		}
	}
	return len(data), nil
}

func (s *strayError) document() string { return strings.TrimPrefix(string(s.line), "error:") }

var errTooLarge = fmt.Errorf("a piece of the response is larger than %d MiB", maxEventSize>>20)

// Lines yields the lines of a stream that has one document on each.
func (r *Response) Lines() Events {
	return func(yield func(sse.Event, error) bool) {
		lines := bufio.NewScanner(r.body)
		lines.Buffer(nil, maxEventSize)
		for lines.Scan() {
			if !yield(sse.Event{Data: lines.Text()}, nil) {
				return
			}
		}
		if err := lines.Err(); err != nil {
			yield(sse.Event{}, err)
		}
	}
}

// Document reads a body that is not streamed, up to the size of one event.
func (r *Response) Document() ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r.body, maxEventSize+1))
	if len(data) > maxEventSize {
		return nil, errTooLarge
	}
	return data, err
}
