package extension_test

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	ext "github.com/reasonix-ls/reasonix-ls/extension"
)

func TestDeclaration(t *testing.T) {
	const (
		common   = `"name":"p","version":"0.0.0","stateSchemaVersion":0,`
		provides = `"provides":[{"namespace":"n","kind":"k","id":"i"}]`
		editor   = common + `"subscriptions":["tool.before","ConfigChange"],"providers":[{"ref":"plugin/p/a/b"}],"tools":["t"],
			"toolSpecs":[{"name":"t","description":"d","inputSchema":{}}]}`
		reasonix = common + `"subscriptions":["tool.before"],"providers":[{"ref":"plugin/p/a/b","inputModalities":["text"]}],`
	)
	for name, c := range map[string]struct{ host, version, hello, want string }{
		"reasonix-ls":   {ext.HostName, "1.0", `{"protocolVersion":"1"}`, `{"protocolVersion":"1",` + editor},
		"other version": {ext.HostName, "3.1", `{"protocolVersion":"1"}`, `{"protocolVersion":"3.1",` + editor},
		"Reasonix":      {"", "1.0", `{"protocolVersion":"2","manifest":{` + provides + `}}`, `{"protocolVersion":"2",` + reasonix + provides + `}`},
		"with tools":    {"", "", `{"protocolVersion":"2","manifest":{"tools":["t"]}}`, `{"protocolVersion":"2",` + reasonix + `"tools":["t"]}`},
	} {
		t.Run(name, func(t *testing.T) {
			p := connect(t, c.host, func(client *ext.Client) {
				client.OnInitialize(func(ctx context.Context, _ *ext.InitializeParams) (*ext.InitializeResult, error) {
					if client.Notify(ctx, ext.Notification{Title: "early"}) == nil {
						t.Error("a call before the handshake ended was sent")
					}
					return &ext.InitializeResult{ProtocolVersion: c.version, Capabilities: ext.ServerCapabilities{
						InterceptEvents: []string{ext.PointToolBefore, ext.PointConfigChange},
						Providers:       []ext.ProviderDescriptor{{Ref: ext.ProviderRef("a", "b"), InputModalities: []string{"text"}}},
						Tools:           []ext.ToolSpec{{Name: "t", Description: "d", InputSchema: []byte("{\n}")}},
					}}, nil
				})
			})
			p.same(p.call(ext.MethodInitialize, c.hello).Result, c.want)
			catalog := must(ext.Decode[ext.CatalogResult](p.call(ext.MethodCatalog, `{}`).Result))
			if len(catalog.Providers) != 1 {
				t.Errorf("catalog: %+v", catalog)
			}
		})
	}
}

func TestBadMessagesLeaveTheClientServing(t *testing.T) {
	p := connect(t, "", func(*ext.Client) {})
	p.fails(p.call(ext.MethodIntercept, `{}`), ext.ReasonProtocolError)
	p.fails(p.call(ext.MethodInitialize, `{"protocolVersion":"3"}`), ext.ReasonUnsupportedVersion)
	p.handshake()
	p.write("not JSON\n \r")
	p.notify("unknown", `{}`)
	p.fails(p.call(ext.MethodInitialize, `{"protocolVersion":"1"}`), ext.ReasonProtocolError)
	p.fails(p.call(ext.MethodIntercept, `{"seq":"x"}`), ext.ReasonInvalidParams)
	for _, method := range []string{"unknown", ext.MethodStreamOpen, ext.MethodUIAction, ext.MethodUISubmit, ext.MethodToolCall} {
		p.fails(p.call(method, `{}`), ext.ReasonUnknownMethod)
	}
	p.same(p.call(ext.MethodIntercept, `{}`).Result, `{"decision":"continue"}`)
}

func echo(_ context.Context, p *ext.InterceptParams) (*ext.InterceptResult, error) {
	input, err := ext.Decode[ext.InputPayload](p.Payload)
	if err != nil {
		return nil, err
	}
	switch input.Text {
	case "nil":
		return nil, nil
	case "empty":
		return &ext.InterceptResult{Replacement: []byte{}}, nil
	case "panic":
		panic("on purpose")
	case "huge":
		input.Text = strings.Repeat("x", ext.MaxFrameBytes)
	}
	return ext.Modify(input)
}

func TestRulings(t *testing.T) {
	p := start(t, func(c *ext.Client) { c.OnIntercept(echo) })
	rule := func(text string) frame { return p.call(ext.MethodIntercept, `{"payload":{"extra":1,"text":`+text+`}}`) }
	p.same(rule(`"nil"`).Result, `{"decision":"continue"}`)
	p.same(rule(`"empty"`).Result, `{"decision":"continue"}`)
	p.fails(rule(`"panic"`), ext.ReasonInternal)
	p.fails(rule(`1`), ext.ReasonInternal)
	p.fails(rule(`"huge"`), ext.ReasonFrameTooLarge)
	p.same(rule("\"a\xff\\ud800\"").Result, `{"decision":"replace","replacement":{"text":"a\ufffd\ufffd"}}`)
}

func TestDeadlineOnlyUnderReasonix(t *testing.T) {
	setup := func(c *ext.Client) {
		c.OnIntercept(func(ctx context.Context, _ *ext.InterceptParams) (*ext.InterceptResult, error) {
			if _, limited := ctx.Deadline(); limited {
				<-ctx.Done()
			}
			return nil, ctx.Err()
		})
	}
	p := start(t, setup)
	p.same(p.call(ext.MethodIntercept, `{"timeoutMillis":1}`).Result, `{"decision":"continue"}`)
	p = connect(t, "", setup).handshake()
	p.fails(p.call(ext.MethodIntercept, `{"timeoutMillis":1}`), ext.ReasonInterceptTimeout)
}

func TestContentRef(t *testing.T) {
	p := start(t, func(c *ext.Client) { c.OnIntercept(echo) })
	const payload = `{"text":"héllo"}`
	fetch := func(served string) frame {
		f := p.call(ext.MethodIntercept, fmt.Sprintf(`{"payload":null,"externalized":[`+
			`{"jsonPointer":"/payload","contentRef":"r","totalBytes":%d,"sha256":"%x"}]}`, len(payload), sha256.Sum256([]byte(payload))))
		const cut = 11 // inside the é
		p.same(f.Params, `{"contentRef":"r","offset":0}`)
		p.answer(f, string(must(json.Marshal(map[string]any{"dataBase64": []byte(served[:cut]), "nextOffset": cut}))))
		f = p.next()
		p.same(f.Params, `{"contentRef":"r","offset":11}`)
		p.answer(f, string(must(json.Marshal(map[string]any{"dataBase64": []byte(served[cut:])}))))
		return p.next()
	}
	p.same(fetch(payload).Result, `{"decision":"replace","replacement":`+payload+`}`)
	p.fails(fetch(`{"text":"héllO"}`), ext.ReasonProtocolError)
}

func TestEventsRunInOrderBeforeShutdown(t *testing.T) {
	var got, want []string
	p := start(t, func(c *ext.Client) {
		c.OnEvent(func(_ context.Context, e *ext.EventParams) error {
			got = append(got, string(e.Payload))
			if len(got) == 1 {
				panic("on purpose")
			}
			return nil
		})
		c.OnShutdown(func(ctx context.Context) error {
			got = append(got, "shutdown")
			return ctx.Err()
		})
	})
	for i := range 200 {
		want = append(want, fmt.Sprint(i))
		p.notify(ext.MethodEvent, fmt.Sprintf(`{"payload":%d}`, i))
	}
	p.request(ext.MethodShutdown, `{"timeoutMillis":5000}`)
	_ = p.stdin.Close()
	p.same(p.next().Result, `{"accepted":true}`)
	if err := <-p.served; err != nil || !slices.Equal(got, append(want, "shutdown")) {
		t.Errorf("Serve: %v; order: %v", err, got)
	}
}

func TestEndOfInputCancelsHandlers(t *testing.T) {
	cause := make(chan error, 1)
	p := start(t, func(c *ext.Client) {
		c.OnInitialized(func(context.Context) error {
			_, err := c.Confirm(context.Background(), "never answered")
			cause <- err
			return nil
		})
	})
	p.next()
	_ = p.stdin.Close()
	if err, cause := <-p.served, <-cause; err != nil || !errors.Is(cause, context.Canceled) {
		t.Errorf("Serve: %v; handler: %v", err, cause)
	}
}

func TestFrameLimit(t *testing.T) {
	p := start(t, func(*ext.Client) {})
	const request = `{"jsonrpc":"2.0","id":1,"method":"extension/intercept"}`
	p.write("%s", request+strings.Repeat(" ", ext.MaxFrameBytes-len(request)-1))
	p.same(p.next().Result, `{"decision":"continue"}`)
	p.write("%s", request+strings.Repeat(" ", ext.MaxFrameBytes-len(request)))
	if err := <-p.served; err == nil || !strings.Contains(err.Error(), "8 MiB") {
		t.Errorf("Serve: %v", err)
	}
}

func TestShutdownOnInheritedStdio(t *testing.T) {
	if os.Getenv("SDK_TEST_CHILD") != "" {
		if err := ext.NewClient(os.Stdin, os.Stdout).Serve(); err != nil {
			t.Fatal(err)
		}
		return
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=1m")
	child.Env = append(os.Environ(), "SDK_TEST_CHILD=1")
	p := &peer{TB: t, stdin: must(child.StdinPipe()), stdout: bufio.NewScanner(must(child.StdoutPipe()))}
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	p.same(p.handshake().call(ext.MethodShutdown, `{"timeoutMillis":0}`).Result, `{"accepted":true}`)
	if err := child.Wait(); err != nil { // stdin is still open
		t.Error(err)
	}
}

func TestTool(t *testing.T) {
	p := start(t, func(c *ext.Client) {
		c.OnTool(func(_ context.Context, call *ext.ToolCallParams) (*ext.ToolCallResult, error) {
			if call.Name != "echo" {
				return nil, errors.New("no such tool")
			}
			return &ext.ToolCallResult{Content: string(call.Arguments)}, nil
		})
	})
	p.same(p.call(ext.MethodToolCall, `{"name":"echo","arguments":[1]}`).Result, `{"content":"[1]"}`)
	p.same(p.call(ext.MethodToolCall, `{"name":"x"}`).Result, `{"content":"no such tool","isError":true}`)
}

func BenchmarkIntercept(b *testing.B) {
	p := start(b, func(c *ext.Client) { c.OnIntercept(echo) })
	b.ReportAllocs()
	for b.Loop() {
		p.call(ext.MethodIntercept, `{"event":"input.receive","seq":1,"payload":{"text":"nil"}}`)
	}
}
