package test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestACallWrittenAsTextRuns(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "alpha\n")
	const call = "```json\n" + `{"name": "read_file", "arguments": {"path": "a.txt"}}` + "\n```"
	w.says(strings.Split(call, "")...)
	equal(t, w.cli("ask", "read it").ok(t), "ok\n")
	has(t, w.lastPrompt(), "alpha")
}

func TestACallWrittenAsTextAlwaysNeedsApproval(t *testing.T) {
	calls := map[string]string{
		"bash":       `{"name":"bash","arguments":{"command":"touch made"}}`,
		"write_file": `{"name":"write_file","arguments":{"path":"made","content":"x"}}`,
	}
	for _, policy := range []string{"allow", "deny"} {
		t.Run(policy, func(t *testing.T) {
			each(t, calls, func(t *testing.T, w *world, call string) {
				w.config("[permissions]\nwrite = '" + policy + "'\nbash = '" + policy + "'")
				w.plugin("lenient").On("permission.decision", puppet.Answer(obj{"decision": "allow"}))
				w.says(call)
				pending := w.startRich().begin("what does the file say?")
				w.Until("a question or a review", func() bool {
					return len(w.Received("reasonix/question"))+len(w.Received("reasonix/proposal")) > 0
				})
				pending.Cancel()
				pending.Wait()
				w.neverEdited()
				equal(t, w.onDisk("made"), false)
			})
		})
	}
}

func TestAnApprovedCallWrittenAsTextRuns(t *testing.T) {
	w := newWorld(t).start()
	w.Choose("Allow")
	w.says(`<tool_call>{"name":"bash","arguments":{"command":"echo made-$((1+1))"}}</tool_call>`)
	w.ask("run it")
	has(t, w.lastPrompt(), "made-2")
}

func TestAnAnswerThatFallsShortGetsANotice(t *testing.T) {
	type short struct {
		reply  mockmodel.Reply
		notice string
	}
	const call = `{"name":"ls","arguments":{}}`
	each(t, map[string]short{
		"call and talk":  {mockmodel.Reply{Text: []string{call, " and so on"}}, "was not run"},
		"unknown tool":   {mockmodel.Reply{Text: []string{`{"name":"rm","arguments":{}}`}}, "was not run"},
		"cut off":        {mockmodel.Reply{Text: []string{call}, Finish: "length"}, "cut off"},
		"empty":          {mockmodel.Reply{}, "was empty"},
		"only reasoning": {mockmodel.Reply{Reasoning: []string{"hm"}, Finish: "length"}, "output limit on reasoning"},
	}, func(t *testing.T, w *world, c short) {
		w.model.Script(c.reply)
		out := w.cli("ask", "hi")
		equal(t, strings.TrimSpace(out.ok(t)), strings.Join(c.reply.Text, ""))
		has(t, out.stderr, c.notice)
		w.modelCalls(1)
	})
}

func TestAnEmptySuggestionHasAReason(t *testing.T) {
	w := newWorld(t)
	w.config("[completion]\ntrigger = 'auto'\ndebounce_ms = 0")
	u := w.start().typeIn("a.go", caretInBody)
	w.model.Script(mockmodel.Reply{Reasoning: []string{"hm"}, Finish: "length"}, mockmodel.Reply{})
	u.seesNothing(u.automatic())
	has(t, w.completionStatus(), "output limit on reasoning")
	u.seesNothing(u.invoked())
	w.WaitPopup("nothing to add", "was empty")
}

func TestAWaitForABusyServerIsShown(t *testing.T) {
	w := newWorld(t)
	w.model.Script(mockmodel.Reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After-Ms": {"20"}}, Body: `{"error":"slow down"}`})
	equal(t, w.startRich().ask("hi").Text, "ok")
	w.WaitFor("reasonix/turn", `"kind":"retry"`, `"waitMillis":20`, "HTTP 429: slow down; trying again in 1 s")
}

func TestFailuresHaveACauseAndPlainWords(t *testing.T) {
	type failure struct {
		arrange      func(*world)
		cause, words string
	}
	answers := func(reply mockmodel.Reply) func(*world) { return func(w *world) { w.model.Script(reply) } }
	once := http.Header{"X-Should-Retry": {"false"}, "Content-Type": {"text/html"}}
	each(t, map[string]failure{
		"no key": {func(w *world) {
			w.rawConfig("[[providers]]\nname = 'mock'\nmodel = 'm'\nbase_url = 'http://llm.invalid'\napi_key_env = 'NONE'")
		}, "noKey", "NONE"},
		"billing":       {answers(mockmodel.Reply{Status: 402}), "billing", "balance"},
		"rate limit":    {answers(mockmodel.Reply{Status: 429, Header: once}), "rateLimit", "Too Many Requests"},
		"unknown model": {answers(mockmodel.Reply{Status: 404, Body: `{"error":"model 'big' not found"}`}), "unknownModel", "not found"},
		"no server":     {func(w *world) { w.model.Close() }, "noServer", "nothing answers at 127.0.0.1"},
		"proxy's page":  {answers(mockmodel.Reply{Status: 502, Header: once, Body: "<html><h1>502</h1></html>"}), "serverFault", "HTTP 502: Bad Gateway"},
		"web page":      {answers(mockmodel.Reply{Header: once, Body: "<html>Welcome</html>"}), "wrongAddress", "a web page"},
	}, func(t *testing.T, w *world, c failure) {
		w.startRich()
		c.arrange(w)
		reply := w.try("hi")
		reply.Refused(c.words)
		lacks(t, reply.Err.Message, "<", "setKey", "dial tcp")
		w.WaitFor("reasonix/turn", `"kind":"error"`, `"cause":"`+c.cause+`"`, `"provider":"mock"`)
	})
}

func TestAConnectionKilledInMidAnswer(t *testing.T) {
	w := newWorld(t)
	w.stalls("half", " an answer")
	pending := w.startRich().begin("hi")
	w.WaitFor("reasonix/turn", `"text":"half"`)
	w.model.HangUp()
	equal(t, pending.Wait().Err.Message, "mock failed: the answer was truncated: the connection ended early")
}

func TestPluginsAreToldTheEstimateThatTheBudgetCounts(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("meter").Watch("provider.response")
	used := w.start().ask("hi").Usage
	if used.PromptTokens == 0 {
		t.Fatal("nothing was counted")
	}
	var told struct{ Usage mockmodel.Usage }
	must(t, json.Unmarshal(p.Wait("provider.response").Payload, &told))
	equal(t, told.Usage.TotalTokens, used.TotalTokens)
}

func TestCacheWritesArePriced(t *testing.T) {
	type priced struct {
		key  string
		cost float64
	}
	each(t, map[string]priced{"by default": {"", 1 + 2*1.25 + 4*0.5}, "as set": {", cache_write = 2.0", 1 + 2*2 + 4*0.5}}, func(t *testing.T, w *world, c priced) {
		w.rawConfig(strings.Replace(w.configText(""), "openai", "anthropic", 1) + "price = { input = 1.0, cache_hit = 0.5" + c.key + " }")
		w.model.Script(mockmodel.Reply{Raw: []string{`{"type":"message","content":[{"type":"text","text":"hi"}],` +
			`"usage":{"input_tokens":1000000,"cache_creation_input_tokens":2000000,"cache_read_input_tokens":4000000}}`}})
		w.start().ask("hi")
		equal(t, spendingOf(w).Cost["USD"], c.cost)
	})
}

func TestASubAgentThatACallWrittenAsTextStartsAlwaysNeedsApproval(t *testing.T) {
	w := newWorld(t)
	w.config(allowsEverything)
	w.contributor(kitFiles)
	w.says(`{"name":"run_skill","arguments":{"name":"fork","arguments":"touch made"}}`)
	w.plans(chatCall("bash", obj{"command": "touch made"}))
	pending := w.startRich().begin("what does the file say?")
	w.Until("a question, or the file", func() bool { return len(w.Received("reasonix/question")) > 0 || w.onDisk("made") })
	pending.Cancel()
	pending.Wait()
	equal(t, w.onDisk("made"), false)
}

func TestAnEditShowsAWaitForABusyServer(t *testing.T) {
	w := newWorld(t).startRich()
	u := w.open("a.py", "x = 1\n")
	w.model.Script(mockmodel.Reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After-Ms": {"20"}}})
	w.says("```\nx = 2\n```")
	w.beginEdit(u.URI, editor.Span(0, 0, 1, 0)).Wait().OK()
	equal(t, len(w.Received("reasonix/turn", `"kind":"retry"`, `"waitMillis":20`)), 1)
}

func TestACallWrittenAsTextByAModelWithoutToolsGetsANotice(t *testing.T) {
	w := newWorld(t)
	w.model.Script(failsWith(http.StatusBadRequest, "tools are not supported"))
	w.says(`{"name":"ls","arguments":{}}`)
	equal(t, strings.HasPrefix(w.startRich().ask("hi").Text, "{"), true)
	equal(t, len(w.turnNotices("was not run")), 1)
}
