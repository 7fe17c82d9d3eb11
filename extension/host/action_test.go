package host

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestCallTool(t *testing.T) {
	for _, form := range puppet.Forms() {
		t.Run(form.String(), func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			p := newPuppet(t, "kit").
				Tool("greet", func(c *puppet.Call) any { return puppet.Object{"content": "hello " + c.Get("arguments.who")} }).
				Tool("sulk", puppet.Answer(puppet.Object{"content": "no", "isError": true})).
				Tool("break", puppet.Fail("API_KEY=hunter2hunter2 is wrong")).
				Tool("hang", func(*puppet.Call) any { cancel(); return puppet.NoAnswer }).
				Tool("crash", puppet.Crash(7, "last words"))
			p.Form = form
			g, args := hostOf(t, p), []byte(`{"who":"you"}`)
			for tool, want := range map[string]extension.ToolCallResult{"greet": {Content: "hello you"}, "sulk": {Content: "no", IsError: true}} {
				if got, err := g.CallTool(ctx, "kit", tool, args); got != want || err != nil {
					t.Errorf("%s gave %+v, %v", tool, got, err)
				}
			}
			if _, err := g.CallTool(ctx, "kit", "hang", args); !errors.Is(err, context.Canceled) {
				t.Errorf("a cancelled call gave %v", err)
			}
			for _, c := range [][3]string{{"absent", "greet", "no plugin"}, {"kit", "break", "is wrong"}, {"kit", "crash", "last words"}} {
				_, err := g.CallTool(t.Context(), c[0], c[1], args)
				if err == nil || !strings.Contains(err.Error(), c[2]) || strings.Contains(err.Error(), "hunter2") {
					t.Errorf("%v gave %v", c, err)
				}
			}
		})
	}
}
