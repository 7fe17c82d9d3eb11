package test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/await"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// sidecarFault breaks a plugin, and says what the user must be told beside its name.
type sidecarFault struct {
	breakIt func(*puppet.Puppet)
	told    []string
}

// optionalAndRequired runs test twice, with a plugin named "faulty" of each kind.
func optionalAndRequired(t *testing.T, test func(*testing.T, *world, *puppet.Puppet)) {
	each(t, map[string]bool{"optional": false, "required": true}, func(t *testing.T, w *world, required bool) {
		p := w.plugin("faulty")
		p.Required = required
		test(t, w, p)
	})
}

// expectFault asks once. An optional plugin is passed by with a message; a
// required one refuses the request, and nothing reaches the model.
func (w *world) expectFault(p *puppet.Puppet, prompt string, told ...string) {
	w.t.Helper()
	told = append([]string{p.Name}, told...)
	before := len(w.model.Requests())
	if p.Required {
		w.try(prompt).Refused(told...)
		w.modelCalls(before)
		return
	}
	w.ask(prompt)
	has(w.t, w.sent(), prompt)
	w.WaitPopup(told...)
}

// waitRestart waits until the plugin's nth process, counted from 1, is serving.
func (w *world) waitRestart(p *puppet.Puppet, n int) {
	w.t.Helper()
	w.Until("the plugin to restart", func() bool {
		all, now := p.Processes(), w.Status().Plugin(p.Name)
		return len(all) == n && now.State == "running" && now.PID == all[n-1].PID
	})
}

func TestARefusedHandshakeIsExplainedAndNotRetried(t *testing.T) {
	t.Parallel()
	says := func(members obj) func(*puppet.Puppet) { return func(p *puppet.Puppet) { p.Handshake = members } }
	for name, fault := range map[string]sidecarFault{
		"major 3":          {says(obj{"protocolVersion": "3"}), []string{`"3"`, `"2"`}},
		"major 1":          {says(obj{"protocolVersion": "1"}), []string{`"1"`, `"2"`}},
		"undeclared point": {says(obj{"subscriptions": []string{"tool.before"}}), []string{"tool.before", "runtime.intercepts"}},
		"undeclared slot":  {says(obj{"replaces": []string{"system_prompt"}}), []string{"system_prompt", "runtime.replaces"}},
		"undeclared provider": {func(p *puppet.Puppet) {
			p.Provide(nil)
			p.Runtime = obj{"capabilities": []string{"interceptors"}}
		}, []string{"providers", "runtime.capabilities"}},
		"an error, then exit": {func(p *puppet.Puppet) {
			p.Handle(extension.MethodInitialize, func(c *puppet.Call) any {
				c.Stderr("giving up") // before the answer, at which the host ends the process
				c.Stdout(`{"jsonrpc":"2.0","id":1,"error":{"code":-32000,"message":"not for this host"}}` + "\n")
				return puppet.Crash(1)(c)
			})
		}, []string{"not for this host", "giving up"}},
	} {
		t.Run(name, func(t *testing.T) {
			optionalAndRequired(t, func(t *testing.T, w *world, p *puppet.Puppet) {
				p.Form = puppet.V2
				fault.breakIt(p)
				w.start().expectFault(p, "hi", fault.told...)
				has(t, w.WaitPlugin(p.Name, "failed").Error, fault.told...)
				p.WaitGone()
				equal(t, len(p.Processes()), 1)
				p.Never(extension.MethodInitialized)
			})
		})
	}
}

func TestAHandshakeThatHangsIsGivenUp(t *testing.T) {
	w := newWorld(t)
	optional := w.plugin("optional").Handle(extension.MethodInitialize, puppet.Hang)
	w.launch()
	first := w.Editor
	equal(t, w.ask("hi").Text, "ok")
	equal(t, w.Status().Plugin("optional").State, "starting")

	// A second window, so that both wait out the limit together.
	w.args = nil
	required := w.plugin("required").Handle(extension.MethodInitialize, puppet.Hang)
	required.Required = true
	w.launch()
	w.begin("hi").WaitFor(30*time.Second+await.Limit).Refused("required", "handshake", "30s")
	w.modelCalls(1)
	first.WaitPopup("optional", "handshake", "30s")
	optional.WaitGone()
	required.WaitGone()
}

func TestACrashInTheHandshakeShowsStderr(t *testing.T) {
	optionalAndRequired(t, func(_ *testing.T, w *world, p *puppet.Puppet) {
		p.Handle(extension.MethodInitialize, puppet.Crash(7, "no module named yaml"))
		w.start().expectFault(p, "hi", "exit status 7", "no module named yaml")
	})
}

func TestAProgramThatCannotRunGetsItsPathAndTheFix(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has neither a run bit nor #! lines")
	}
	t.Parallel()
	for name, c := range map[string]struct {
		script string
		mode   os.FileMode
		told   []string
	}{
		"missing":             {"", 0, []string{"build the plugin"}},
		"no run bit":          {"#!/bin/sh\n", 0o600, []string{"chmod +x"}},
		"no interpreter":      {"#!/no/such/python\n", 0o700, []string{"/no/such/python", "install it"}},
		"none on PATH":        {"#!/usr/bin/env no-such-python\n", 0o700, []string{"no-such-python", "install it"}},
		"Windows line ending": {"#!/bin/sh\r\n", 0o700, []string{`/bin/sh\r`, "first line"}},
		"Windows ending, env": {"#!/usr/bin/env sh\r\n", 0o700, []string{"exit status 127", "LF endings"}},
		"no first line":       {"print('hi')\n", 0o700, []string{"#!"}},
	} {
		t.Run(name, func(t *testing.T) {
			optionalAndRequired(t, func(t *testing.T, w *world, p *puppet.Puppet) {
				path := filepath.Join(p.Dir, "main.py")
				p.Runtime = obj{"entry": "./main.py"}
				if c.script != "" {
					must(t, os.Chmod(w.write(path, c.script), c.mode))
				}
				w.start().expectFault(p, "hi", append([]string{path}, c.told...)...)
			})
		})
	}
}

func TestAFaultInAnInterceptCostsOneTurn(t *testing.T) {
	t.Parallel()
	prints := func(text string) puppet.Handler {
		return func(c *puppet.Call) any {
			c.Stdout(text)
			return nil
		}
	}
	for name, c := range map[string]struct {
		fault     puppet.Handler
		timeout   int
		told      []string
		processes int
	}{
		"hang":           {puppet.Hang, 1500, []string{"input.receive", "timed out"}, 1},
		"no newline":     {prints("debug: "), 1500, []string{"timed out"}, 1},
		"unknown member": {puppet.Replace(obj{"text": "other", "colour": "blue"}), 0, []string{"colour"}, 1},
		"allow":          {puppet.Answer(obj{"decision": "allow"}), 0, []string{`"allow"`, "input.receive"}, 1},
		"crash":          {puppet.Crash(42, "disk on fire"), 0, []string{"exit status 42", "disk on fire"}, 2},
		"oversize frame": {prints(strings.Repeat("x", 9<<20) + "\n"), 60_000, []string{"8 MiB"}, 2},
		"crash with a child on the pipes": {func(c *puppet.Call) any {
			c.Spawn()
			return puppet.Crash(9, "left a child")(c)
		}, 60_000, []string{"exit status 9", "left a child"}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			optionalAndRequired(t, func(_ *testing.T, w *world, p *puppet.Puppet) {
				p.On(extension.PointInputReceive, c.fault).Timeout = c.timeout
				w.start().expectFault(p, "first", c.told...)
				if name == "no newline" {
					w.WaitPopup(p.Name, "debug: ", "stdout")
				}
				p.On(extension.PointInputReceive, puppet.Block("guarding again"))
				w.waitRestart(p, c.processes)
				w.try("second").Refused("guarding again")
			})
		})
	}
}

func TestAStrayLineOnStdoutIsQuotedAndSkipped(t *testing.T) {
	optionalAndRequired(t, func(t *testing.T, w *world, p *puppet.Puppet) {
		p.Handle(extension.MethodInitialize, func(c *puppet.Call) any {
			c.Stdout("starting up\n")
			return nil
		}).On(extension.PointInputReceive, func(c *puppet.Call) any {
			c.Stdout("plain words\n{\"level\":\"jsonlog\"}\n[1,2]\n{\"id\":2,\"note\":\"numbered\"}\n")
			return puppet.Block("still heard")(c)
		})
		w.start().try("hi").Refused("still heard")
		for _, line := range []string{"starting up", "plain words", "jsonlog", "[1,2]", "numbered"} {
			w.WaitLog(p.Name, line)
		}
		w.flush(p)
		w.shownOnce(p.Name, "stdout")
	})
}

func TestASlotOwnerThatCrashesIsRequiredAndComesBack(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("owner").Own("provider_request").Handle(extension.PointProviderRequest, puppet.Crash(3))
	w.start().try("hi").Refused("owner", "exit status 3")
	w.modelCalls(0)
	p.Handle(extension.PointProviderRequest, nil)
	w.waitRestart(p, 2)
	equal(t, w.ask("hi").Text, "ok")
}

func TestTwoOwnersOfASlotAreBothNamed(t *testing.T) {
	each(t, everyForm(), func(_ *testing.T, w *world, form puppet.Form) {
		w.plugin("castor").Own("system_prompt").Form = form
		w.plugin("pollux").Own("system_prompt").Form = form
		w.start().try("hi").Refused("castor", "pollux", "system_prompt")
		w.modelCalls(0)
	})
}

func TestUIThatTheManifestDoesNotListStillWorks(t *testing.T) {
	w := newWorld(t)
	publisher, actor := w.plugin("publisher"), w.plugin("actor").Action("unlisted", "Unlisted", nil)
	publisher.Form, publisher.Runtime = puppet.V2, obj{"capabilities": []string{"interceptors"}}
	actor.Form = puppet.V2
	w.start().act("actor", "unlisted", nil).OK()
	must(t, publisher.Running().Toast("without the capability"))
	w.WaitPopup("without the capability")
}

func TestACrashMidStreamIsNamedAndTheNextTurnWorks(t *testing.T) {
	optionalAndRequired(t, func(t *testing.T, w *world, p *puppet.Puppet) {
		ref := p.Provide(func(s *puppet.Stream) {
			s.Text("half")
			if len(p.Processes()) == 1 {
				s.Stderr("out of memory")
				s.Exit(5)
				s.Stall()
			}
		})
		w.start().try("hi", obj{"model": ref}).Refused(p.Name, "exit status 5", "out of memory")
		w.waitRestart(p, 2)
		equal(t, w.ask("hi", obj{"model": ref}).Text, "half")
	})
}

func TestStopEndsAStreamThatHangs(t *testing.T) {
	w := newWorld(t)
	p, sent := w.plugin("p").Handle(extension.MethodStreamCancel, puppet.Hang), make(chan struct{})
	ref := p.Provide(func(s *puppet.Stream) {
		s.Text("half")
		close(sent)
		s.Stall()
	})
	pending := w.start().begin("hi", obj{"model": ref})
	p.Wait(extension.MethodStreamOpen)
	<-sent
	w.Run("stop", obj{}).OK()
	if reply := pending.Wait(); reply.Err == nil {
		t.Errorf("half an answer passed for a whole one: %s", reply)
	}
	p.Wait(extension.MethodStreamCancel)
	equal(t, w.ask("hi").Text, "ok")
}

func TestAHundredThousandChunksArriveWhole(t *testing.T) {
	w := newWorld(t)
	pieces := slices.Repeat(strings.Split("abcdefghij", ""), 10_000)
	p := w.plugin("p")
	ref := p.Provide(func(s *puppet.Stream) { s.Text(pieces...) })
	got := turnOf(t, w.start().begin("hi", obj{"model": ref}).WaitFor(6*await.Limit)).Text
	if got != strings.Join(pieces, "") {
		t.Errorf("the answer differs: it has %d of %d bytes", len(got), len(pieces))
	}
	equal(t, len(p.Processes()), 1)
}

func TestLooseAnswersAreTolerated(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("loose").Handle(extension.MethodShutdown, puppet.Answer(obj{})).
		On(extension.PointInputReceive, puppet.Answer(&puppet.Error{Code: -32000, Message: "no reason given"}))
	w.start().expectFault(p, "hi", "no reason given")
	equal(t, w.Quit(), 0)
	p.Wait(extension.MethodShutdown)
	equal(t, len(p.Processes()), 1)
	lacks(t, w.Log(), "did not answer", "crashed")
}
