package mcp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// The wait before the stream of notices is opened again doubles for as long as none is lasting.
const (
	shortestPause, longestPause = 50 * time.Millisecond, 30 * time.Second
	lasting                     = time.Second
)

// events returns a stream of server-sent events with each message admitted.
func (r *remote) events(body io.ReadCloser) io.ReadCloser {
	in, out := io.Pipe()
	go func() { _ = out.CloseWithError(r.copyEvents(out, body)) }()
	return closing{in, func() { _ = in.Close(); _ = body.Close() }}
}

// copyEvents copies only whole events.
func (r *remote) copyEvents(out io.Writer, body io.Reader) error {
	var fields, data []byte
	lines := newScanner(body)
	for more := true; more; {
		more = lines.Scan()
		line := lines.Bytes()
		value, isData := bytes.CutPrefix(line, []byte("data:"))
		switch {
		case errors.Is(lines.Err(), bufio.ErrTooLong) || len(fields)+len(data)+len(line) > maxMessageBytes:
			r.link.end(errTooLarge)
			return errTooLarge
		case lines.Err() != nil:
			return lines.Err()
		case isData:
			data = append(append(data, value...), ' ')
		case len(line) > 0 && line[0] != ':':
			fields = append(append(fields, line...), '\n')
		case len(line) == 0:
			if _, err := fmt.Fprintf(out, "%sdata: %s\n\n", fields, r.link.admit(bytes.TrimSpace(data))); err != nil {
				return err
			}
			fields, data = nil, nil
		}
	}
	return nil
}

// listen answers the library's request for the stream of notices at once, and opens the
// real one behind it. The library would wait for a silent server, and end the session with the stream.
func (r *remote) listen(req *http.Request) *http.Response {
	in, out := io.Pipe()
	ctx, cancel := context.WithCancel(r.link.ctx)
	context.AfterFunc(req.Context(), cancel)
	context.AfterFunc(ctx, func() { _ = out.Close() })
	go func() {
		for pause := shortestPause; ctx.Err() == nil; pause = min(2*pause, longestPause) {
			lasted, again := r.copyNotices(out, req.WithContext(ctx))
			if !again {
				return
			}
			if lasted > lasting {
				pause = shortestPause
			}
			within(pause, ctx.Done())
		}
	}()
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {eventStream}}, Body: in, Request: req}
}

// copyNotices reports how long a stream was open, and whether the server may have one to give later.
func (r *remote) copyNotices(out io.Writer, req *http.Request) (lasted time.Duration, again bool) {
	resp, err := r.send(req)
	if err != nil {
		return 0, true
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK || mediaType(resp) != eventStream {
		return 0, isBusy(resp.StatusCode) || resp.StatusCode == http.StatusConflict // It has yet to see the last stream end.
	}
	opened := time.Now()
	_ = r.copyEvents(out, resp.Body) // It is opened again however it ends.
	return time.Since(opened), true
}
