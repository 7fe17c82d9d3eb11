package test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

const helixSource = "package a\n\nvar s = \"é😀\"\nvar n = 0\n"

func TestHelixKeepsEachLanguagesOwnServers(t *testing.T) {
	h := newHelix(t)
	servers := func(language string) string {
		list, _, _ := strings.Cut(h.exec(h.hx, "--health", language).ok(t), "Configured debug adapter")
		return list
	}
	h.setenv("PATH", h.folder("bin"))
	own := map[string]string{}
	for _, language := range []string{"markdown", "go", "javascript", "typescript", "python", "rust"} {
		own[language] = servers(language)
	}
	h.setUp()
	for language, before := range own {
		has(t, servers(language), before, "reasonix")
	}
}

func TestHelixShowsNotificationsProgressAndStatus(t *testing.T) {
	h := newHelix(t)
	p := h.plugin("ci")
	h.edit("a.go", helixSource)
	must(t, p.Running().Publish("s", "status", obj{"label": "Indexing", "progress": 0.25}))
	h.sees("ci: Indexing", "25%")
	must(t, p.Running().Publish("s", "status", obj{"label": "All indexed"}))
	h.until("the progress to end", func(screen string) bool { return !strings.Contains(screen, "Indexing") })
	must(t, p.Running().Publish("n", "notification", obj{"title": "Build failed", "body": "two\ntests", "severity": "error"}))
	h.sees("ci: Build failed: two tests")

	h.command("lsp-workspace-command reasonix-ls.lastRequest")
	h.sees("no request has been sent")
	h.command("lsp-workspace-command reasonix-ls.status")
	h.sees("Model: mock/big", "ci: running", "All indexed")
	h.command("lsp-workspace-command reasonix-ls.model")
	h.sees("Choose a model")
	h.pick("mock/small")
	h.sees("The model is now mock/small")
	h.command("lsp-workspace-command reasonix-ls.status")
	h.sees("Model: mock/small")
	h.quits("quit")
}

func TestHelixPanelAndActions(t *testing.T) {
	h := newHelix(t)
	p := h.plugin("ci").Action("retry", "Retry the build", puppet.Answer(obj{"accepted": true, "message": "Queued again"})).
		Action("blame", "Who wrote this", puppet.Fail("no repository"))
	h.edit("a.go", helixSource)
	button := extension.UIActionDecl{ActionID: "retry", Label: "Retry the build"}
	must(t, p.Running().Publish("c", "card", card("Nightly", "Three tests failed.", button)))
	h.sees("ci: Nightly (a panel")

	h.types("j") // The cursor is on a line's ending, which Helix sends as a range up to the next line.
	h.pick("ci: Who wrote this")
	h.sees("no repository")
	call := p.Wait(extension.MethodUIAction, "blame")
	equal(t, []string{call.Get("args.uri"), call.Get("args.startLine"), call.Get("args.endLine")}, []string{h.uri("a.go"), "1", "1"})

	h.pick("ci: Open the panel Nightly")
	h.sees("# Nightly", "Three tests failed.")
	must(t, p.Running().Publish("c", "card", card("Nightly", "All green.", button)))
	h.pick("ci: Retry the build")
	h.sees("Queued again")
	h.pick("ci: Open the panel Nightly")
	h.sees("All green.")
	h.quits("quit") // No split was opened, and no buffer is modified.
}

func TestHelixAnswersAQuestionAndAForm(t *testing.T) {
	h := newHelix(t)
	p := h.plugin("ship")
	h.edit("a.go", helixSource)
	process := p.Running()
	ask := func(kind string, form extension.Form) {
		go func() {
			result, err := process.Ask(kind, form)
			_ = process.Toast(fmt.Sprint("got ", result.Values, err))
		}()
	}
	ask("confirm", extension.Form{Title: "Deploy now?", Fields: []extension.FormField{{Key: "value", Kind: "confirm"}}})
	h.sees("ship: Deploy now?", "answer with a code action")
	h.types("x")
	equal(t, h.menu("Yes")[0], "Yes (ship: Deploy now?)") // above the selection's actions
	h.press("Enter")
	h.sees("got map[value:true]")

	ask("input", extension.Form{Title: "Release", Fields: []extension.FormField{
		{Key: "to", Kind: "select", Label: "Where", Options: []string{"staging", "live"}, Required: true},
		{Key: "note", Kind: "input", Label: "Note"},
	}})
	h.sees("# ship: Release", "[ ] staging")
	h.pick("Submit")
	h.sees("question 1 of the form: it needs an answer")
	h.types("rxge")
	h.insert("naïve fix")
	h.pick("Submit")
	h.sees("got map[note:naïve fix to:staging]", "package a")
	h.quits("xa")
}

func TestHelixChatSendsAndStops(t *testing.T) {
	h := newHelix(t)
	h.write(".git/HEAD", "ref: refs/heads/main\n")
	h.write("service/go.mod", "module a\n") // Helix gives this file and the chat different roots.
	h.edit("service/a.go", helixSource)
	h.pick("Open chat")
	h.sees("## Next prompt")
	release := h.stalls("Line one.", strings.Repeat("\n\nMore.", 40)+"\n\nThe end.")
	h.insert("Tell me a story")
	h.pick("Send")
	h.sees("## You", "Line one.")
	has(t, h.sent(), "Tell me a story")
	h.insert("And another")
	release()
	h.until("the end of the answer", func(screen string) bool {
		h.types(",") // Helix scrolls to the cursor only at a key.
		return strings.Contains(screen, "mock/big")
	})
	h.sees("The end.", "And another")

	h.stalls("Once upon", " never shown")
	h.pick("Send")
	h.sees("Once upon")
	has(t, h.sent(), "The end.", "And another")
	h.pick("Stop")
	h.sees("> Stopped")
	h.hungUp()
	h.quits("xa")
}

func TestHelixChatCompletesCommandsAndFiles(t *testing.T) {
	h := newHelix(t)
	h.write(filepath.Join(h.dir, "kit", "reasonix-plugin.json"), `{"name": "kit", "version": "1.0.0", "commands": "commands"}`)
	h.write(filepath.Join(h.dir, "kit", "commands", "review.md"), "Review this closely: $ARGUMENTS\n")
	h.use(filepath.Join(h.dir, "kit"))
	h.write("docs/notes.txt", "the text of the notes\n")
	h.edit("a.go", helixSource)
	h.pick("Open chat")
	h.sees("## Next prompt")
	for _, word := range [][2]string{{"i/", "/kit:review"}, {"@no", "@docs/notes.txt"}} {
		h.types(word[0])
		h.sees(word[1])
		h.press("Tab", "Enter")
	}
	h.normal()
	h.sees("/kit:review @docs/notes.txt")
	h.pick("Send")
	has(t, h.sent(), "Review this closely", "the text of the notes")
}

func TestHelixResumesAndDeletesAConversation(t *testing.T) {
	h := newHelix(t)
	h.says("It is a variable.")
	h.edit("a.go", helixSource)
	h.types("gex")
	h.pick("Explain")
	h.sees("Attached: a.go, lines 4-4", "It is a variable.", "mock/big")
	h.pick("New chat")
	h.until("an empty chat", func(screen string) bool { return !strings.Contains(screen, "It is a variable.") })
	h.pick("History")
	h.pick("1. Explain")
	h.sees("It is a variable.")

	h.pick("Delete this conversation")
	has(t, h.menu("Delete it")[0], "Keep it")
	h.dismiss()
	h.pick("Delete it")
	h.sees("This conversation was deleted.")
	h.command("lsp-workspace-command reasonix-ls.history")
	h.sees("No conversation is stored yet")
}

func TestHelixApprovesAndDeniesACommand(t *testing.T) {
	h := newHelix(t)
	h.plans(chatBash("touch denied"), chatBash("echo ran > allowed"))
	h.says("Finished.")
	h.edit("a.go", helixSource)
	h.pick("Open chat")
	h.sees("## Next prompt")
	h.insert("Do it")
	h.pick("Send")
	h.sees("Run bash: touch denied", "needs your approval")
	h.pick("Deny (touch denied)")
	h.pick("Allow (echo ran > allowed)")
	h.sees("Finished.")
	equal(t, h.read("allowed"), "ran\n")
	files, _ := filepath.Glob(h.path("denied"))
	equal(t, files, nil)
}

func TestHelixInTheHomeFolderHasNoWorkspace(t *testing.T) {
	h := newHelix(t)
	h.root = h.folder("home")
	h.write("diary.txt", "dear diary\n")
	h.plans(chatRead("diary.txt"))
	h.edit("a.go", helixSource)
	h.types("x")
	h.pick("Explain")
	h.sees("read_file failed", "mock/big")
	lacks(t, h.sent(), "dear diary")
}

func TestHelixRejectsAndAcceptsAnEdit(t *testing.T) {
	h := newHelix(t)
	h.edit("a.go", helixSource)
	lacks(t, strings.Join(h.menu("Open chat"), "\n"), "selection", "Edit by") // for a bare cursor
	h.dismiss()

	h.says("// s is unwanted.\nvar s = \"é😀\"\n")
	h.types("jjx")
	h.pick("Document the selection")
	h.sees("+// s is unwanted.")
	h.pick("Reject")
	lacks(t, h.sees("package a", "NOR   a.go"), "unwanted", "[+]")

	h.says("var s = \"é😀!\"\n")
	h.pick("Edit by instruction")
	h.sees("## 1. What should change?") // The form itself, which a message announces.
	h.insert("Add a bang")
	h.pick("Submit")
	h.sees("+var s = ")
	has(t, h.sent(), "Add a bang")
	h.pick("Accept")
	h.sees("a.go [+]")
	equal(t, h.read("a.go"), helixSource)
	h.saves("a.go", strings.Replace(helixSource, "😀", "😀!", 1))
	h.types("u")
	h.saves("a.go", helixSource)
}

func TestHelixCompletesInThePopup(t *testing.T) {
	h := newHelix(t)
	h.fimAuto()
	h.model.Handle(func(r mockmodel.Request) mockmodel.Reply {
		_, typed, _ := strings.Cut(r.Prompt, "var n = 0")
		return mockmodel.Reply{Text: []string{strings.TrimPrefix(" + compute($1)", typed)}}
	})
	h.edit("a.go", helixSource)
	h.types("geA + com")
	h.sees("0 + com")
	asked := time.Now()
	h.until("a suggestion", func(screen string) bool {
		if strings.Contains(screen, "compute($1)") {
			return true
		}
		if time.Since(asked) > 2*time.Second { // The popup does not wait for a slow answer.
			h.press("C-x")
			asked = time.Now()
		}
		return false
	})
	h.press("Tab", "Enter")
	h.normal()
	h.saves("a.go", strings.Replace(helixSource, "0", "0 + compute($1)", 1))
}

func TestHelixCompletesOnRequest(t *testing.T) {
	h := newHelix(t)
	h.fimConfig() // The trigger is manual by default.
	h.says("4")
	h.edit("a.go", helixSource)
	h.types("geA")
	h.press("C-x")
	h.sees("Turn on automatic completion?")
	h.normal()
	equal(t, h.menu("Yes")[0], "Complete here") // Enter alone does not take the offer.
	h.dismiss()
	h.types("gl")
	h.pick("Complete here")
	h.sees("var n = 40")
	h.saves("a.go", strings.Replace(helixSource, "0", "40", 1))
	h.modelCalls(1)
}
