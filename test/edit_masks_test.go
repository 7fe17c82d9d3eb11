package test

import (
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestAGuardsOwnMaskIsKnownAfterARestart(t *testing.T) {
	each(t, map[string]string{"load": "ResourceLoad", "tool": "tool.after", "request": "provider.request"}, func(t *testing.T, w *world, point string) {
		w.config(writesAllowed)
		w.plugin("guard").On(point, puppet.Rewrite("hunter2", "WITHHELD"))
		w.write("a.txt", "key = hunter2\n")
		w.start().plans(chatRead("a.txt"))
		first := w.ask("read it")
		w.restart()
		has(t, w.goesOn(first, chatWrite("b.txt", "key = WITHHELD\n")), "mask")
		w.neverEdited()
	})
}

func TestTheUserMayAskForTheTextOfAMask(t *testing.T) {
	const scrubber, prompt = "log(\"[REDACTED]\")\n", "log [REDACTED] in place of the value"
	w := newWorld(t)
	w.config(writesAllowed)
	w.use(example("secret-guard"))
	w.write("a.yml", "password: Tr0ub4dor-3xyz\n")
	w.start().plans(chatRead("a.yml"))
	masked := w.ask("read it")

	write := chatWrite("b.py", scrubber)
	w.plans(write)
	w.ask(prompt, following(masked))
	has(t, w.toldOf(write), "mask") // Here it may be a copy of the password.

	write = chatWrite("b.py", scrubber)
	w.plans(write)
	w.ask(prompt)
	equal(t, w.Buffer(w.uri("b.py")).Text(), scrubber)

	w.editsGive(obj{"instruction": prompt}, map[string]answerCase{
		"asked.py":           {"«log(value)\n»", scrubber, scrubber},
		"beside a secret.py": {"password = \"Tr0ub4dor-3xyz\"\n«log(value)\n»", scrubber, ""},
	})
	w.editsGive(nil, map[string]answerCase{
		"has it.py":    {scrubber + "«log(value)\n»", inFence("warn(\"[REDACTED]\")"), scrubber + "warn(\"[REDACTED]\")\n"},
		"not asked.py": {"«log(value)\n»", scrubber, ""},
	})
}
