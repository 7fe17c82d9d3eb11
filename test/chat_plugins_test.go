package test

import (
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

var kitFiles = map[string]string{
	"prompts/greet.md":     "Greet $1 and $2 for $$5.",
	"commands/git/log.md":  "---\ndescription: Log\n---\nShow the log of $ARGUMENTS.",
	"skills/tidy/SKILL.md": "---\ndescription: Tidies code\n---\nTIDY-STEPS",
	"skills/manual.md":     "---\ndescription: By hand\ninvocation: manual\n---\nMANUAL-STEPS",
	"skills/fork.md":       "---\ndescription: Works apart\nrunAs: subagent\n---\nFORK-STEPS",
	"agents/critic.md":     "---\ndescription: Finds faults\nmodel: mock/small\ntools: Read, Grep\n---\nYou are the CRITIC.",
}

func TestChatExpandsContributions(t *testing.T) {
	each(t, map[string][]string{
		"prompt":  {"/kit:greet Ann Bo", "Greet Ann and Bo for $5."},
		"command": {"/kit:git:log a b", "Show the log of a b."},
		"skill":   {"/kit:tidy a.go", "TIDY-STEPS", "Arguments: a.go"},
		"manual":  {"/kit:manual", "MANUAL-STEPS"},
		"newline": {"/kit:git:log\na b", "Show the log of a b."},
	}, func(t *testing.T, w *world, c []string) {
		w.contributor(kitFiles)
		p := w.plugin("p").Watch("input.receive")
		w.start().ask(c[0])
		has(t, w.lastPrompt(), c[1:]...)
		equal(t, p.Wait("input.receive").Get("text"), w.lastPrompt())
	})
}

func TestChatSendsOtherSlashesAsTyped(t *testing.T) {
	w := newWorld(t)
	w.contributor(kitFiles)
	w.start()
	for _, prompt := range []string{"/", "/usr/bin/env fails", "// a comment", "/greet Ann", "/kit:nothing x", "/other:greet", "see /kit:greet"} {
		w.ask(prompt)
		equal(t, w.lastPrompt(), prompt)
	}
}

func TestChatAgentHasItsOwnConversation(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	w.contributor(kitFiles)
	first := w.start().ask("EARLIER")
	w.write("a.txt", "INNER-WORK\n")
	w.plans(chatRead("a.txt"), chatBash("touch ran"))
	w.says("Two faults.")
	has(t, w.ask("/kit:agent:critic judge it", following(first)).Text, "Two faults.")
	request := w.lastRequest()
	equal(t, request.Model, "small")
	equal(t, slices.Sorted(slices.Values(toolsOffered(request))), []string{"grep", "read_file"})
	has(t, request.Messages[0].Content, "You are the CRITIC.")
	has(t, request.Text(), "judge it", "INNER-WORK")
	lacks(t, request.Text(), "EARLIER")
	equal(t, w.onDisk("ran"), false)

	equal(t, w.ask("thanks", following(first)).Model, "mock/big")
	has(t, w.sent(), "EARLIER", "Two faults.")
	lacks(t, w.sent(), "INNER-WORK", "You are the CRITIC.")
}

func TestChatRunSkill(t *testing.T) {
	w := newWorld(t)
	w.contributor(kitFiles)
	has(t, w.start().carriesOut(chatCall("run_skill", obj{"name": "kit:tidy", "arguments": "a.go"})), "TIDY-STEPS", "a.go")
	has(t, string(w.model.Requests()[0].Body), "kit:tidy", "Tidies code")
	lacks(t, string(w.model.Requests()[0].Body), "By hand", "TIDY-STEPS")
	for _, name := range []string{"kit:manual", "kit:nothing"} {
		has(t, w.carriesOut(chatCall("run_skill", obj{"name": name})), "error")
		lacks(t, w.sent(), "MANUAL-STEPS")
	}

	fork := chatCall("run_skill", obj{"name": "kit:fork", "arguments": "dig"})
	w.plans(fork)
	w.says("FORK-REPORT")
	w.ask("go on")
	has(t, w.toldOf(fork), "FORK-REPORT")
	lacks(t, w.sent(), "FORK-STEPS")
}

func TestChatRunsAnAction(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Action("sync", "Sync", puppet.Answer(obj{"accepted": true, "message": "3 notes synced"}))
	first := w.start().ask("hi")
	has(t, w.ask("/p:sync", following(first)).Text, "3 notes synced")
	equal(t, p.Wait("extension/ui/action").Get("actionId"), "sync")
	w.modelCalls(1)
	w.ask("more", following(first))
	lacks(t, w.sent(), "3 notes synced")
}

func TestChatCallsASidecarsTool(t *testing.T) {
	type served struct {
		user    string
		handler puppet.Handler
		want    string
	}
	each(t, map[string]served{
		"result":  {"Allow", puppet.Answer(obj{"content": "sunny"}), "sunny"},
		"failure": {"Allow", puppet.Answer(obj{"content": "no such town", "isError": true}), "no such town"},
		"crash":   {"Allow", puppet.Crash(3), "error"},
		"refused": {"Deny", nil, "blocked"},
	}, func(t *testing.T, w *world, c served) {
		p, guard := w.plugin("p").Tool("weather", c.handler), w.plugin("guard").Watch("tool.before", "tool.after")
		w.start().Choose(c.user)
		has(t, w.carriesOut(chatCall("ext__p__weather", obj{"town": "Oslo"})), c.want)
		has(t, strings.Join(toolsOffered(w.model.Requests()[0]), " "), "ext__p__weather")
		equal(t, guard.Wait("tool.before").Get("name"), "ext__p__weather")
		if c.user == "Deny" {
			p.Never("extension/tool/call")
			return
		}
		equal(t, p.Wait("extension/tool/call").Get("arguments.town"), "Oslo")
		equal(t, guard.Wait("tool.after").Get("isError") == "", c.want == "sunny")
	})
}

func TestChatShortensALongToolName(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	long := strings.Repeat("t", 48)
	w.plugin("a-plugin-of-one").Tool(long, puppet.Answer(obj{"content": "first"}))
	w.plugin("a-plugin-of-two").Tool(long, puppet.Answer(obj{"content": "second"}))
	w.start().ask("hi")
	names := toolsOffered(w.lastRequest())
	last := names[len(names)-1]
	equal(t, len(last), 64)
	equal(t, w.carriesOut(chatCall(last, obj{})), "second")
}

func TestChatWaitsForTheOwnerOfAnAction(t *testing.T) {
	w := newWorld(t)
	held, release := puppet.Hold(nil)
	p := w.plugin("p").Action("sync", "Sync", nil).Handle("extension/initialize", held)
	w.launch()
	pending := w.begin("/p:sync")
	w.Status()
	release()
	pending.Wait().OK()
	p.Wait("extension/ui/action")
	w.modelCalls(0)
}
