package test

import (
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestAskInATerminal(t *testing.T) {
	w := newWorld(t)
	w.plugin("mask").On(extension.PointResourceLoad, puppet.Rewrite("hunter2", "*******")).Required = true
	w.write("a.txt", "password hunter2\n")
	outside := w.write("../named by the user.txt", "outside the folder\n")
	w.says("It ", "is weak.")
	out := w.cli("ask", "--file", "a.txt", "--file", outside, "--model", "mock/small", "Is it safe?").ok(t)
	equal(t, out, "It is weak.\n")
	equal(t, w.lastRequest().Model, "small")
	has(t, w.sent(), "Is it safe?", "password *******", "outside the folder")
}

func TestAskInATerminalPrintsOnlyTheFinalAnswer(t *testing.T) {
	w := newWorld(t)
	w.plugin("censor").On(extension.PointProviderResponse, puppet.Rewrite("darn", "dear"))
	w.says("oh da", "rn")
	equal(t, w.cli("ask", "hi").ok(t), "oh dear\n")
}

func TestAskInATerminalFailsWithTheCause(t *testing.T) {
	w := newWorld(t)
	w.plugin("doorman").On(extension.PointResourcesChanged, puppet.Block("not that file")).
		On(extension.PointInputReceive, puppet.When("secret", puppet.Block("not today")))
	w.cli("ask", "the secret").fails(t, "doorman", "not today")
	w.cli("ask", "--file", w.write("a.txt", "text\n"), "hi").fails(t, "doorman", "not that file")
	w.cli("ask", "--file", "ghost.go", "hi").fails(t, "ghost.go")
	w.cli("ask").fails(t)
	w.rawConfig("default_model = ")
	w.cli("ask", "hi").fails(t, "config.toml")
	w.modelCalls(0)
}

func TestVersionAndUnknownFlags(t *testing.T) {
	w := newWorld(t)
	has(t, w.cli("version").ok(t), "reasonix-ls")
	w.cli("--colour").fails(t, "--colour")
}
