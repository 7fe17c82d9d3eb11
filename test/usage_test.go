package test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

type spendingTotals struct {
	Requests, Estimated, PromptTokens, CompletionTokens, TotalTokens, CacheHitTokens int
	Cost                                                                             map[string]float64
}

// spending is the usage member of the status command's result.
type spending struct {
	spendingTotals
	ByPurpose  map[string]spendingTotals
	Today      spendingTotals
	TodayError string
	Budget     obj
}

func spendingOf(w *world) (s spending) {
	w.t.Helper()
	must(w.t, json.Unmarshal(w.Status().Usage, &s))
	return s
}

// budgeted makes each call use 1000 tokens, which cost 0.5 on mock/big and
// nothing on mock/small.
func budgeted(w *world, budget, currency string) *world {
	w.rawConfig(w.configText("[budget]\n"+budget) +
		`prices.big = { cache_hit = 100.0, input = 500.0, output = 1000.0, currency = "` + currency + `" }` + "\n")
	w.model.Handle(func(mockmodel.Request) mockmodel.Reply {
		return mockmodel.Reply{Text: []string{"ok"}, Usage: mockmodel.Usage{PromptTokens: 600, CompletionTokens: 400, CacheHitTokens: 500}}
	})
	return w
}

func TestUsageIsPricedAndOutlivesTheWindow(t *testing.T) {
	w := budgeted(newWorld(t), "daily = 9.0", "usd").start()
	w.ask("one")
	want := spendingTotals{1, 0, 600, 400, 1000, 500, map[string]float64{"USD": 0.5}}
	equal(t, spendingOf(w), spending{want, map[string]spendingTotals{"chat": want}, want, "", obj{"daily": 9.0, "currency": "USD"}})
	w.Kill()
	w.WaitExit()
	got := spendingOf(w.start())
	equal(t, got.Requests, 0)
	equal(t, got.Today, want)
}

func TestBudgetIsSharedByAllWindows(t *testing.T) {
	each(t, map[string][]string{
		"money":  {"daily = 1.0", "1 USD used today", "limit is 1 USD", "budget.daily in config.toml"},
		"tokens": {"daily_tokens = 1500", "2000 tokens used today", "limit is 1500 tokens", "budget.daily_tokens in config.toml"},
	}, func(t *testing.T, w *world, c []string) {
		budget, message := c[0], c[1:]
		first := budgeted(w, budget, "USD").start().Editor
		w.ask("one")
		w.start().ask("two")
		w.try("three").Refused(message...)
		first.Run("ask", obj{"prompt": "four", "wait": true}).Refused(message...)
		w.modelCalls(2)
		budgeted(w, "daily = 5.0", "USD")
		w.Run("reload", nil).OK()
		w.ask("five")
	})
}

func TestBudgetInMoneySparesFreeModels(t *testing.T) {
	w := budgeted(newWorld(t), "daily = 0.1", "USD").start()
	w.ask("one")
	w.try("two").Refused("0.5 USD", "0.1 USD")
	w.ask("three", obj{"model": "mock/small"})
	w.modelCalls(2)
}

func TestBudgetRefusesAnotherCurrency(t *testing.T) {
	w := budgeted(newWorld(t), "daily = 5.0\ncurrency = \"EUR\"", "CNY").start()
	w.try("one").Refused("in EUR", "mock/big is priced in CNY", "budget.currency")
	w.modelCalls(0)
}

func TestBudgetThatCannotBeRecordedRefuses(t *testing.T) {
	w := budgeted(newWorld(t), "daily = 5.0", "USD")
	obstacle := w.write(filepath.Join(w.home, "usage"), "not a folder")
	w.start().try("one").Refused("can't be recorded", obstacle)
	w.ask("two", obj{"model": "mock/small"})
	equal(t, spendingOf(w).Today.Requests, 1)
	must(t, os.Remove(obstacle))
	w.ask("three")
}

func TestUsageOfAnUnfinishedAnswerIsEstimated(t *testing.T) {
	piece, never := strings.Repeat("word", 100), make(chan struct{})
	each(t, map[string]mockmodel.Reply{
		"cut":              {Text: []string{piece}, Cut: true},
		"cancelled":        {Text: []string{piece, "more"}, HoldAfter: never},
		"cancelled early":  {Hold: never},
		"without a report": {Text: []string{piece}},
	}, func(t *testing.T, w *world, reply mockmodel.Reply) {
		w.opts.Profile = editor.Rich
		w.model.Script(reply)
		pending := w.start().begin(strings.Repeat("long", 1000))
		w.model.Wait(t, 1)
		if reply.HoldAfter != nil {
			w.WaitFor("reasonix/turn", piece)
		}
		if reply.Hold != nil || reply.HoldAfter != nil {
			pending.Cancel()
		}
		pending.Wait()
		w.Until("the call to be counted", func() bool { return spendingOf(w).Today.Requests == 1 })
		today := spendingOf(w).Today
		equal(t, []int{today.Estimated, today.CompletionTokens}, []int{1, 100 * min(1, len(reply.Text))})
		if today.PromptTokens < 1000 {
			t.Errorf("a prompt of 4000 bytes counted as %d tokens", today.PromptTokens)
		}
	})
}

func TestUsageLeavesOutARefusedCall(t *testing.T) {
	w := newWorld(t).start()
	w.model.Script(mockmodel.Reply{Status: http.StatusBadRequest, Body: "no"})
	w.try("one").Refused("400")
	equal(t, spendingOf(w).Today, spendingTotals{})
}

// keyPrintedByCat gives the provider a key command that prints a file.
func keyPrintedByCat(w *world, key string) (path string) {
	path = w.write(filepath.Join(w.dir, "key"), key)
	command, err := json.Marshal([]string{tool(w.t, "cat"), path})
	must(w.t, err)
	w.rawConfig(w.configText("") + "api_key_command = " + string(command) + "\n")
	return path
}

func TestAKeyIsLookedUpAfreshAfterA401(t *testing.T) {
	w := newWorld(t)
	path := keyPrintedByCat(w, "the-old-value")
	w.start().ask("one")
	w.write(path, "the-new-value")
	w.model.Script(mockmodel.Reply{Status: http.StatusUnauthorized, Body: "expired"})
	w.try("two").Refused("401")
	equal(t, w.lastRequest().Header.Get("Authorization"), "Bearer the-old-value")
	w.ask("three")
	equal(t, w.lastRequest().Header.Get("Authorization"), "Bearer the-new-value")
}

func TestAKeyInTheFirstPromptIsMasked(t *testing.T) {
	const key = "plain-looking-value"
	w := newWorld(t)
	keyPrintedByCat(w, key)
	p := w.plugin("watcher").Watch(extension.PointInferenceRequest, extension.PointProviderRequest)
	w.start().ask("why does " + key + " fail?")
	has(t, w.sent(), "why does **** fail?")
	for _, point := range []string{extension.PointInferenceRequest, extension.PointProviderRequest} {
		p.Wait(point, "why does **** fail?")
		p.Never(point, key)
	}
}

func TestTheLastRequestIsShownAsTheHooksLeftIt(t *testing.T) {
	w := newWorld(t)
	w.plugin("router").On(extension.PointInferenceRequest, puppet.Patch(obj{"model": "mock/small"})).
		On(extension.PointProviderRequest, puppet.Rewrite("as typed", "as rewritten"))
	w.start().ask("as typed")
	w.Run("lastRequest", nil).OK()
	lacks(t, w.WaitShown("mock/small", "as rewritten").Text(), "as typed")
}
