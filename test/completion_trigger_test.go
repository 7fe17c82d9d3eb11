package test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

const offerMethod = "window/showMessageRequest"

// refusesFIM queues n answers with an HTTP status.
func (w *world) refusesFIM(status, n int) {
	for range n {
		w.model.Script(mockmodel.Reply{Status: status, Body: `{"error":{"message":"no way"}}`})
	}
}

func TestCompletionTriggers(t *testing.T) {
	type outcome struct {
		key                string
		automatic, invoked int
	}
	each(t, map[string]outcome{
		"default": {"", 0, 1}, "manual": {`trigger = "manual"`, 0, 1}, "auto": {`trigger = "auto"`, 1, 1}, "off": {`trigger = "off"`, 0, 0},
	}, func(t *testing.T, w *world, c outcome) {
		u := w.fimConfig(c.key, "debounce_ms = 0").start().typeIn("a.go", caretInBody)
		equal(t, len(u.ghosts(u.automatic().Wait())), c.automatic)
		u.types("z")
		equal(t, len(u.ghosts(u.invoked().Wait())), c.invoked)
		w.modelCalls(c.automatic + c.invoked)
	})
}

func TestCompletionMakesNoCallUnasked(t *testing.T) {
	w := newWorld(t).fimAuto().start()
	u := w.typeIn("a.go", caretInBody)
	w.says("compute(1)")
	u.accepts(u.automatic())
	u.Save()
	u.Bulb(u.here())
	w.open("b.go", neighbourSource).Append("// more\n")
	w.ask("anything else?")
	equal(t, w.Quit(), 0)
	w.modelCalls(2)
}

func TestCompletionInvokedAsksAgainAfterAFailure(t *testing.T) {
	each(t, map[string]mockmodel.Reply{
		"server error": {Status: http.StatusInternalServerError, Body: "oops"},
		"cut off":      {Text: []string{"comp"}, Cut: true},
	}, func(t *testing.T, w *world, failure mockmodel.Reply) {
		u := w.fimAuto().start().typeIn("a.go", caretInBody)
		w.model.Script(failure)
		u.seesNothing(u.automatic())
		equal(t, w.Popups(), nil)
		w.modelCalls(1)
		w.says("compute(1)")
		equal(t, u.accepts(u.invoked()), filled(caretInBody, "compute(1)"))
	})
}

func TestCompletionCommand(t *testing.T) {
	w := newWorld(t).fimConfig("debounce_ms = 0").start()
	w.Run("completion", nil).OK()
	has(t, w.completionStatus(), `"auto"`)
	w.Run("completion", obj{"trigger": "sometimes"}).Fails(editor.InvalidParams, "auto", "manual", "off")

	u := w.start().typeIn("a.go", caretInBody) // a new window remembers
	u.sees(u.automatic())
	w.Run("completion", obj{}).OK()
	has(t, w.completionStatus(), `"manual"`)
	u.types("z")
	u.seesNothing(u.automatic())
	u.sees(u.invoked())
	w.Run("completion", obj{"trigger": "off"}).OK()
	u.seesNothing(u.invoked())
	w.modelCalls(2)
}

func TestCompletionTurnedOffDuringTheDebounce(t *testing.T) {
	w := newWorld(t).fimConfig(`trigger = "auto"`, "debounce_ms = 60000").start()
	u := w.typeIn("a.go", caretInBody)
	waiting := u.automatic()
	w.Run("completion", obj{"trigger": "off"}).OK()
	u.seesNothing(waiting)
	w.modelCalls(0)
}

func TestCompletionCannotBeTurnedOnByARepository(t *testing.T) {
	w := newWorld(t).fimConfig("debounce_ms = 0")
	w.opts.Settings = obj{"completion": obj{"trigger": "auto"}}
	w.start().WaitPopup("completion.trigger")
	u := w.typeIn("a.go", caretInBody)
	u.seesNothing(u.automatic())
	w.modelCalls(0)
}

func TestCompletionIsOfferedOnce(t *testing.T) {
	w := newWorld(t).fimConfig().start()
	u := w.typeIn("a.go", caretInBody)
	u.seesNothing(u.automatic())
	w.WaitFor(offerMethod, "ompletion") // and dismissed
	u.seesNothing(u.automatic())
	has(t, w.completionStatus(), `"manual"`)
	equal(t, len(w.Received(offerMethod)), 1)

	u = w.start().typeIn("a.go", caretInBody)
	u.seesNothing(u.automatic())
	w.ask("anything else?")
	equal(t, len(w.Received(offerMethod)), 0)
	w.modelCalls(1)
}

func TestCompletionOfferIsAccepted(t *testing.T) {
	w := newWorld(t).fimConfig("debounce_ms = 0").start()
	w.Choose("Yes")
	u := w.typeIn("a.go", caretInBody)
	u.automatic().Wait().OK()
	w.Until("automatic completion", func() bool { return strings.Contains(w.completionStatus(), `"auto"`) })
	u.sees(u.automatic())
}

func TestCompletionIsOfferedWithoutDialogs(t *testing.T) {
	w := newWorld(t).fimConfig()
	w.opts.Profile = editor.Helix
	w.start().typeIn("a.go", caretInBody).popup()
	w.WaitPopup("ompletion")
	w.modelCalls(0)
}

func TestCompletionIsNotOfferedToAUserWhoChose(t *testing.T) {
	w := newWorld(t).fimConfig(`trigger = "manual"`).start()
	u := w.typeIn("a.go", caretInBody)
	u.seesNothing(u.automatic())
	u.sees(u.invoked())
	equal(t, len(w.Received(offerMethod))+len(w.Popups()), 0)
}

func TestCompletionPauses(t *testing.T) {
	each(t, map[string]int{
		"401": http.StatusUnauthorized, "402": http.StatusPaymentRequired, "429": http.StatusTooManyRequests,
	}, func(t *testing.T, w *world, status int) {
		u := w.fimAuto().start().typeIn("a.go", caretInBody)
		calls := 1
		if status == http.StatusTooManyRequests {
			calls = 3
		}
		w.refusesFIM(status, calls)
		for range 8 {
			u.types("z")
			u.seesNothing(u.automatic())
		}
		w.WaitPopup("paused")
		has(t, w.completionStatus(), "paused")
		equal(t, len(w.Popups()), 1)
		u.seesNothing(u.invoked())
		w.modelCalls(calls)

		w.Run("completion", obj{"trigger": "auto"}).OK()
		u.sees(u.automatic())
	})
}

func TestCompletionResumesAfterTheCauseIsMended(t *testing.T) {
	each(t, map[string]obj{"reload": nil, "completion": nil, "setKey": {"provider": "mock", "key": "a-new-key-1234"}}, func(t *testing.T, w *world, arg obj) {
		_, command, _ := strings.Cut(t.Name(), "/")
		u := w.fimAuto().start().typeIn("a.go", caretInBody)
		w.refusesFIM(http.StatusUnauthorized, 1)
		u.seesNothing(u.automatic())
		w.WaitPopup("paused")
		if arg == nil {
			arg = obj{}
		}
		w.Run(command, arg).OK()
		u.sees(u.automatic())
	})
}

func TestCompletionOutlastsScatteredRateLimits(t *testing.T) {
	w := newWorld(t).fimAuto().start()
	u := w.typeIn("a.go", caretInBody)
	for range 5 {
		w.refusesFIM(http.StatusTooManyRequests, 1)
		u.types("z")
		u.seesNothing(u.automatic())
		u.sees(u.automatic())
	}
	equal(t, w.Popups(), nil)
}
