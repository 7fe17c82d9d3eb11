package test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// emacs is the real editor with Eglot, set up as docs/editors.md says.
type emacs struct{ *pane }

// startEmacs opens a file of a project that is reached through a link, and runs Eglot there.
func startEmacs(t *testing.T, name, text, moreInit string) emacs {
	e, program := emacs{newPane(t)}, tool(t, "emacs")
	e.write(name, text)
	link := filepath.Join(e.dir, `my "café"`)
	must(t, os.Symlink(e.root, link))
	e.exec("git", "init", "-q").ok(t)
	init := regexp.MustCompile("(?s)```elisp\n(.*?)```").FindStringSubmatch(e.read(filepath.Join(repo, "docs", "editors.md")))[1]
	home := filepath.Join(e.dir, "home", ".emacs.d")
	// Compiling Lisp in the background would only take the processor from other tests.
	e.write(filepath.Join(home, "early-init.el"), fmt.Sprintf(`(setq native-comp-jit-compilation nil native-comp-enable-subr-trampolines nil)
		(add-to-list 'exec-path %q t)`, filepath.Dir(tool(t, "git"))))
	e.write(filepath.Join(home, "init.el"), init+moreInit)
	e.run(program, "-nw", "--no-splash", filepath.Join(link, name))
	e.sees(filepath.Base(name))
	e.press("M-x", "eglot", "Enter")
	e.sees("[eglot:")
	return e
}

// pick runs the code action that starts with title.
func (e emacs) pick(title string) {
	e.t.Helper()
	e.press("C-c", "a")
	e.sees("Pick an action")
	e.press(strings.ReplaceAll(title, " ", "\x11 "), "Tab", "Enter") // A bare space would complete.
	e.until("the list to close", func(screen string) bool { return !strings.Contains(screen, "Pick an action") })
}

func TestEmacsChatsThroughTheProjectsServer(t *testing.T) {
	for name, init := range map[string]string{
		"stock": "",
		"with a Markdown mode that starts Eglot": `(define-derived-mode markdown-mode text-mode "Markdown")
			(add-to-list 'auto-mode-alist '("\\.md\\'" . markdown-mode)) (add-hook 'markdown-mode-hook #'eglot-ensure)`,
	} {
		t.Run(name, func(t *testing.T) {
			e := startEmacs(t, "src/units.js", "const metres = 1\n", init)
			e.plans(chatBash("echo from-the-$((40+2))"))
			e.says("It is ", "one metre.")
			e.types("// unsaved\r")
			e.pick("Open chat")
			e.sees("## Next prompt")
			e.types("What is in @src/units.js?")
			e.pick("Send")
			e.sees("This needs your approval") // The chat says so; the next edit of it replaces a message.
			e.pick("Allow")
			e.sees("It is one metre.")
			has(t, e.sent(), "What is in @src/units.js?", "// unsaved", "from-the-42")
			e.serverPID()
		})
	}
}

func TestEmacsEditsByInstruction(t *testing.T) {
	e := startEmacs(t, "units.js", "const metres = 1\n", "")
	e.says("```js\nconst metres = 2\n```")
	e.press("C-x", "h")
	e.pick("Edit by")
	e.sees("form-")
	e.types("double it")
	e.pick("Submit")
	e.sees("+const metres = 2")
	e.pick("Accept")
	e.sees("  const metres = 2")
	// The offer to accept goes once Emacs has confirmed the edit.
	e.press("M-:")
	e.types(`(run-at-time 0 0.2 (lambda () (unless (string-search "Accept" (format "%s" (eglot-code-actions 1))) (message (upcase "settled")))))` + "\r")
	e.sees("SETTLED")
	has(t, e.sent(), "double it")
	e.serverPID()
}

func TestEmacsChatsFromTextFilesAlone(t *testing.T) {
	e := startEmacs(t, "notes.txt", "notes\n", `(with-eval-after-load 'eglot (setcar eglot-server-programs '(text-mode "reasonix-ls")))`)
	e.write("units.js", "const metres = 1\n")
	e.says("It is one metre.")
	e.pick("Open chat")
	e.sees("## Next prompt")
	e.types("What is in @units.js?")
	e.pick("Send")
	e.sees("It is one metre.")
	has(t, e.sent(), "const metres = 1")
}
