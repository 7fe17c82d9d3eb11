package httpcall

import (
	"bufio"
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
}

// Streamed reports whether the body is an event stream and not one document.
// Small servers leave their streams unlabelled, or labelled as plain text.
func (r *Response) Streamed() bool {
	kind := strings.ToLower(r.header.Get("Content-Type"))
	return kind == "" || strings.HasPrefix(kind, "text/event-stream") || strings.HasPrefix(kind, "text/plain")
}

// Events yields the stream's server-sent events.
func (r *Response) Events() Events {
	return func(yield func(sse.Event, error) bool) {
		sse.Read(r.body, &sse.ReadConfig{MaxEventSize: maxEventSize})(func(e sse.Event, err error) bool {
			if errors.Is(err, bufio.ErrTooLong) {
				err = errTooLarge
			}
			return yield(e, err)
		})
	}
}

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
