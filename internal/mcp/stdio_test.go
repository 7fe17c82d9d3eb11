package mcp

import (
	"context"
	"fmt"
	"io"
	"testing"
	"testing/synctest"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

func TestAProcessThatStopsReadingLosesItsLink(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, unread := io.Pipe()
		l := &link{}
		l.ctx, l.end = context.WithCancelCause(t.Context())
		context.AfterFunc(l.ctx, func() { closeAll(unread) })
		err := (&process{link: l, stdin: unread}).Write(t.Context(), &jsonrpc.Request{Method: "tools/call"})
		if cause := fmt.Sprint(context.Cause(l.ctx)); err == nil || cause != "stopped reading its input for 10s" {
			t.Errorf("the write gives %v, and the link ends with %q", err, cause)
		}
	})
}
