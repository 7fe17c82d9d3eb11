package test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
	"github.com/reasonix-ls/reasonix-ls/test/kit/vendors"
)

const allowsEverything = "[permissions]\nwrite = 'allow'\nbash = 'allow'\n"

// withVendors makes each a provider under its own name. The first is the default.
func (w *world) withVendors(all ...vendors.Vendor) (servers []*vendors.Server) {
	var config strings.Builder
	for _, v := range all {
		s := vendors.Start(w.t, v)
		fmt.Fprintf(&config, "[[providers]]\nname = %q\nkind = %q\nbase_url = %q\nmodel = %q\n", v.Name, v.Kind, s.URL, v.Model)
		servers = append(servers, s)
	}
	w.rawConfig(config.String() + allowsEverything)
	return servers
}

func eachVendor(t *testing.T, wanted func(vendors.Vendor) bool, test func(*testing.T, *world, vendors.Vendor)) {
	cases := map[string]vendors.Vendor{}
	for _, v := range vendors.All() {
		if wanted == nil || wanted(v) {
			cases[v.Name] = v
		}
	}
	each(t, cases, test)
}

func vendorRead(path string) vendors.Call {
	return vendors.Call{Name: "read_file", Arguments: fmt.Sprintf(`{"path":%q}`, path)}
}

// turnNotices returns the notices of a rich client's turns that hold every part.
func (w *world) turnNotices(parts ...string) []editor.Message {
	return w.Received("reasonix/turn", append(parts, `"kind":"notice"`)...)
}

func TestEveryVendorHoldsTheSameConversation(t *testing.T) {
	eachVendor(t, nil, func(t *testing.T, w *world, v vendors.Vendor) {
		servers := w.withVendors(v, vendors.Anthropic("elsewhere", "claude-opus-5-5"))
		model, elsewhere := servers[0], servers[1]
		w.write("AGENTS.md", "Use tabs.\n")
		w.write("a.txt", "alpha\n")
		w.write("b.txt", "beta\n")
		slow := w.plugin("p").Tool("slow", puppet.Hang)
		w.opts.Profile = editor.Rich
		first := w.start().ask("hello")
		has(t, model.Last().Text(), "Use tabs.", "hello")
		next, other := following(first), obj{"model": "elsewhere"}

		// A model without tools meets them in the history that another has left.
		user, choice := model, obj{}
		if v.NoTools {
			user, choice = elsewhere, other
		}
		readsBoth := func(s *vendors.Server, choice obj) {
			t.Helper()
			s.Script(vendors.Answer{Calls: []vendors.Call{vendorRead("a.txt"), vendorRead("b.txt")}}, vendors.Answer{Text: "both read"})
			equal(t, w.ask("read both", next, choice).Text, "both read")
			last := s.Last().Messages
			has(t, last[len(last)-2].Text, "alpha")
			has(t, last[len(last)-1].Text, "beta")
		}
		readsBoth(user, choice)

		user.Script(vendors.Answer{Calls: []vendors.Call{{Name: "ext__p__slow", Arguments: "{}"}, vendorRead("a.txt")}})
		pending := w.begin("take your time", next, choice)
		slow.Wait("extension/tool/call")
		pending.Cancel()
		pending.Wait().Fails(editor.Cancelled)
		equal(t, w.ask("never mind", next).Text, "ok")
		has(t, model.Last().Text(), "alpha", "stopped")

		model.Script(vendors.Answer{})
		equal(t, w.ask("say nothing", next).Text, "")
		equal(t, len(w.turnNotices("No answer")), 1)
		equal(t, w.ask("say something", next).Text, "ok")

		readsBoth(elsewhere, other)
		equal(t, w.ask("back again", next).Text, "ok")
		readsBoth(user, choice)
		if v.NoTools {
			w.shownOnce(v.Name+"/"+v.Model, "can't read or change files")
		}
		if advice := `kind = "responses"`; strings.HasPrefix(v.Model, "gpt") && v.Kind == "openai" {
			w.shownOnce(advice)
		} else {
			equal(t, w.Popups(advice), nil)
		}

		equal(t, w.Quit(), 0)
		equal(t, w.start().ask("after a restart", next).Text, "ok")
		has(t, model.Last().Text(), "Use tabs.", "hello", "say something", "beta")
		equal(t, strings.Contains(model.Last().Body, "signed-by-"+v.Name), v.Signs)

		// These bytes are twice the tokens that they seem, so only the refusal tells.
		long := strings.Repeat("word ", vendors.Window/5)
		w.ask("EARLY "+long, next)
		before := len(model.Requests())
		model.Script(vendors.Answer{Text: "THE-GIST"})
		equal(t, w.ask("LATE "+long, next).Text, "ok")
		if model.Requests()[before].Refused == "" {
			t.Error("the window did not overflow")
		}
		has(t, model.Last().Text(), "Use tabs.", "THE-GIST", "LATE")
		lacks(t, model.Last().Text(), "EARLY")

		before = len(model.Requests())
		equal(t, w.ask("and now", next).Text, "ok")
		if slices.ContainsFunc(model.Requests()[before:], func(r vendors.Request) bool { return r.Refused != "" }) {
			t.Error("a refusal was not remembered")
		}
	})
}

func TestEveryVendorEditsAndCompletes(t *testing.T) {
	eachVendor(t, nil, func(t *testing.T, w *world, v vendors.Vendor) {
		model := w.withVendors(v)[0]
		w.opts.Profile = editor.Rich
		w.start()
		for round, name := range []string{"first", "second"} {
			before := len(model.Requests())
			u := w.typeIn(name+".py", "total = "+caret+"\n")
			model.Script(vendors.Answer{Text: "a + b"})
			equal(t, u.accepts(u.invoked()), "total = a + b\n")

			model.Script(vendors.Answer{Text: "```\ntotal = a - b\n```"})
			w.Run("accept", proposalIn(t, w.beginEdit(u.URI, editor.Span(0, 0, 1, 0)).Wait())).OK()
			equal(t, u.Text(), "total = a - b\n")
			if round == 1 { // What the first round learned is not asked again.
				equal(t, len(model.Requests())-before, 2)
			}
		}
	})
}

func TestTheWindowComesFromTheListOfModels(t *testing.T) {
	eachVendor(t, vendors.Vendor.ListsWindow, func(t *testing.T, w *world, v vendors.Vendor) {
		model := w.withVendors(v)[0]
		model.ShowWindow()
		w.opts.Profile = editor.Rich
		first := w.start().ask("EARLY " + strings.Repeat("word ", 9000))
		w.WaitFor("reasonix/turn", `"kind":"done"`, fmt.Sprintf(`"window":%d`, vendors.Window))
		w.ask(strings.Repeat("word ", 5000), following(first))
		lacks(t, model.Last().Text(), "EARLY")
		for _, r := range model.Requests() {
			lacks(t, r.Refused, fmt.Sprint(vendors.Window))
		}
	})
}

func TestDoctorFindsEveryVendorsModel(t *testing.T) {
	w := newWorld(t)
	w.withVendors(vendors.All()...)
	equal(t, strings.Count(w.cli("doctor").ok(t), "lists every model"), len(vendors.All()))
}

func TestASidecarsSignatureReturnsOnlyToItsModel(t *testing.T) {
	w := newWorld(t)
	signing := func(name string) (*puppet.Puppet, obj) {
		p := w.plugin(name)
		return p, obj{"model": p.Provide(func(s *puppet.Stream) {
			s.Chunk(obj{"type": "reasoning", "text": "hm", "signature": "signed-by-" + name})
			s.Text("ok")
		})}
	}
	one, useOne := signing("one")
	two, useTwo := signing("two")
	next := following(w.start().ask("first", useOne))
	w.ask("second", next, useTwo)
	w.ask("third", next, useOne)
	const open = "extension/provider/stream/open"
	one.Wait(open, "third", `"reasoning_signature":"signed-by-one"`)
	one.Never(open, "signed-by-two")
	two.Never(open, "signed-by-one")
}
