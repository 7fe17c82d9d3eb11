package bridge

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

const (
	maxMessage = 64 << 20
	keptEnd    = 4 << 10 // kept from each end of a larger message
)

// stream frames LSP messages. Unlike the library's, it caps what it buffers and
// survives a message that it can't read.
type stream struct {
	server *server
	in     *bufio.Reader

	mu  sync.Mutex
	out io.Writer
}

func newStream(in io.Reader, out io.Writer, s *server) *stream {
	return &stream{server: s, in: bufio.NewReaderSize(in, 16<<10), out: out}
}

func (s *stream) Read(context.Context) (jsonrpc2.Message, int64, error) {
	for {
		body, err := s.readBody()
		if err != nil {
			s.server.leave(err)
			return nil, 0, err
		}
		msg, err := jsonrpc2.DecodeMessage(body)
		if err == nil {
			return msg, int64(len(body)), nil
		}
		s.refuse(jsonrpc2.ID{}, jsonrpc2.Errorf(jsonrpc2.ParseError, "the message is not JSON-RPC 2.0: %v", err))
	}
}

func (s *stream) readBody() ([]byte, error) {
	for {
		size, err := s.readHeader()
		if err == nil && size <= maxMessage {
			body := make([]byte, size)
			_, err = io.ReadFull(s.in, body)
			return body, err
		}
		if err == nil {
			err = s.skip(size)
		}
		if err != nil {
			return nil, err
		}
	}
}

// readHeader returns the next Content-Length, passing over any other line.
func (s *stream) readHeader() (int64, error) {
	size := int64(-1)
	for {
		line, err := s.in.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return 0, err
		}
		name, value, _ := bytes.Cut(bytes.TrimSpace(line), []byte(":"))
		if len(name) == 0 && size >= 0 {
			return size, nil
		}
		if bytes.EqualFold(name, []byte("Content-Length")) {
			if size, err = strconv.ParseInt(string(bytes.TrimSpace(value)), 10, 64); err != nil {
				return 0, fmt.Errorf("bad Content-Length: %w", err)
			}
		}
	}
}

// skip discards an oversize body. Its two ends tell which request to answer, or
// which document has lost a change.
func (s *stream) skip(size int64) error {
	reason := fmt.Sprintf("a message of %d MiB is over the limit of %d MiB and was refused", size>>20, maxMessage>>20)
	s.server.log.Warn(reason)
	s.server.client.ShowNotice(ui.Warning("reasonix-ls: " + reason))
	var ends bytes.Buffer
	for _, part := range []struct {
		to   io.Writer
		size int64
	}{{&ends, keptEnd}, {io.Discard, size - 2*keptEnd}, {&ends, keptEnd}} {
		if _, err := io.CopyN(part.to, s.in, part.size); err != nil {
			return err
		}
	}
	member := func(pattern string, into any) bool {
		match := regexp.MustCompile(pattern).FindSubmatch(ends.Bytes())
		return match != nil && jsonx.Unmarshal(match[1], into) == nil
	}
	var id any
	var document uri.URI
	switch {
	case !member(`"method"\s*:\s*("[^"]*")`, new(string)):
	case member(`"id"\s*:\s*(-?\d+|"[^"]*")`, &id):
		s.refuse(requestID(id), jsonrpc2.NewError(jsonrpc2.InvalidRequest, reason))
	case member(`"uri"\s*:\s*("[^"]*")`, &document) && s.server.session.app != nil:
		s.server.session.app.Workspace.LoseChange(document)
	}
	return nil
}

func (s *stream) refuse(id jsonrpc2.ID, err error) {
	s.server.log.Warn(err.Error())
	_, _ = s.Write(context.Background(), jsonrpc2.NewResponse(id, nil, err))
}

func (s *stream) Write(_ context.Context, msg jsonrpc2.Message) (int64, error) {
	// The header is written in front of the body, so that one write sends both.
	const room = 32
	frame := jsonrpc2.AppendMessage(make([]byte, room, 512), msg)
	header := "Content-Length: " + strconv.Itoa(len(frame)-room) + "\r\n\r\n"
	frame = frame[room-len(header):]
	copy(frame, header)
	s.mu.Lock()
	defer s.mu.Unlock()
	n, err := s.out.Write(frame)
	if err != nil {
		s.server.leave(err)
	}
	return int64(n), err
}

// Close does nothing: the streams belong to the process.
func (*stream) Close() error { return nil }

func requestID(id any) jsonrpc2.ID {
	switch id := id.(type) {
	case float64:
		return jsonrpc2.NewNumberID(int64(id))
	case string:
		return jsonrpc2.NewStringID(id)
	}
	return jsonrpc2.ID{}
}

// codec takes the invalid UTF-8 and the lone surrogates that real editors send.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return jsonx.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return jsonx.Unmarshal(data, v) }
