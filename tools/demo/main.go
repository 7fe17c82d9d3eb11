// Demo acts as an editor: it starts the built server with the example plugins,
// and prints what a user would see. Run it with "make demo". FILE, PROMPT and
// MODEL in the environment replace the sample file, question and model.
//
// It is part of reasonix-ls and not for outside use.
package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

const (
	sampleFile   = "examples/sample-project/forecast.js"
	samplePrompt = "What could go wrong in this code?"
	dryRun       = "plugin/dry-run/dry-run/echo"
)

func main() {
	d := &demo{
		file:   cmp.Or(os.Getenv("FILE"), sampleFile),
		prompt: cmp.Or(os.Getenv("PROMPT"), samplePrompt),
		model:  cmp.Or(os.Getenv("MODEL"), dryRun),
	}
	d.start()
	d.showPlugins()
	buffer := d.showFile()
	d.showPanel(buffer)
	d.showAnswer(buffer)
	d.Quit()
	d.cleanUp()
}

// demo is also the editor's [editor.Reporter].
type demo struct {
	*editor.Editor
	file, prompt, model string

	scratch string
	printed int // popups
}

func plugins() []string { return []string{"secret-guard", "todo-panel", "dry-run"} }

func (d *demo) start() {
	path := d.abs(d.file)
	if _, err := os.ReadFile(path); err != nil {
		d.Fatalf("FILE: %v", err)
	}
	server, err := exec.LookPath(d.abs("bin/reasonix-ls"))
	if err != nil {
		d.Fatalf("%v\nRun \"make demo\" in the repository's top folder.", err)
	}
	opts := editor.Options{Command: []string{server}, Env: os.Environ(), Roots: []string{editor.URI(filepath.Dir(path))}}
	for _, name := range plugins() {
		opts.Command = append(opts.Command, "--plugin", d.abs("examples/"+name))
	}
	if d.model == dryRun { // a real model needs the user's own config and keys
		if d.scratch, err = os.MkdirTemp("", "reasonix-ls-demo"); err != nil {
			d.Fatalf("%v", err)
		}
		opts.Env = append(opts.Env, "REASONIX_LS_HOME="+d.scratch, "REASONIX_HOME="+d.scratch)
	}
	d.Editor = editor.Spawn(d, opts)
	d.Initialize()
	d.Initialized()
}

func (d *demo) abs(path string) string {
	path, err := filepath.Abs(path)
	if err != nil {
		d.Fatalf("%v", err)
	}
	return path
}

func (d *demo) Helper() {}

func (d *demo) Fatalf(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "demo:", display.Plain(fmt.Sprintf(format, args...)))
	d.cleanUp()
	os.Exit(1)
}

func (d *demo) cleanUp() {
	if e := d.Editor; e != nil {
		d.Editor = nil // WaitExit reports to Fatalf
		e.CloseStdin()
		e.WaitExit()
	}
	if d.scratch != "" {
		_ = os.RemoveAll(d.scratch)
	}
}
