package host

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"go.lsp.dev/jsonrpc2"
)

// Whatever a sidecar prints, each line is a message or a stray, and the frame
// after it still arrives.
func FuzzFrames(f *testing.F) {
	for _, seed := range []string{
		`{"jsonrpc":"2.0","id":1,"result":{}}`, "hello\r\n\n[1]\nnull", "\xff\x00{", `{"jsonrpc":"2.0","id":null,"error":{}}`,
		`{"jsonrpc":"2.0","method":"extension/provider/stream/chunk","params":{"streamId":"s","seq":1,"chunk":{"type":"error"}}}`,
		`{"jsonrpc":"2.0","method":"extension/provider/stream/end","params":{"streamId":"s","lastSeq":-1}}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, output []byte) {
		link := bytes.NewBufferString(string(output) + "\n" + `{"jsonrpc":"2.0","method":"last"}` + "\n")
		lines := 0
		for line := range bytes.Lines(link.Bytes()) {
			if len(bytes.TrimSpace(line)) > 0 {
				lines++
			}
		}
		var cause error
		r, last := &run{}, ""
		in := newFrames(link, func([]byte) { lines-- }, func(params []byte) { lines--; r.streamChunk(params) }, func(err error) { cause = err })
		r.streams.Store("s", newTestInbox())
		for {
			msg, _, err := in.Read(t.Context())
			if err != nil {
				break
			}
			lines--
			if n, ok := msg.(*jsonrpc2.Notification); ok {
				last = n.Method()
				r.streamChunk(n.Params())
				r.streamEnd(n.Params())
			}
		}
		if lines != 0 || last != "last" || !errors.Is(cause, io.EOF) {
			t.Errorf("%d lines unaccounted for, last method %q, ended by %v", lines, last, cause)
		}
	})
}
