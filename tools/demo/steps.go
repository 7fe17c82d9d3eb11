package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

// modelLimit leaves a real model time to think.
const modelLimit = 10 * time.Minute

func (d *demo) showPlugins() {
	fmt.Println("1. The editor starts reasonix-ls, which starts three plugins.")
	for _, name := range plugins() {
		p := d.WaitPlugin(name, "running", "failed")
		if p.State != "running" {
			d.Fatalf("%s did not start: %s", name, p.Error)
		}
		line(name, fmt.Sprintf("%s, process %d", p.State, p.PID))
	}
}

func (d *demo) showFile() *editor.Buffer {
	step("2. You open %s.", d.file)
	buffer := d.OpenFile(d.abs(d.file))
	if d.file == sampleFile {
		quote(buffer.Text())
		d.WaitPopup("TODOs") // another file may have none
	}
	d.showPopups()
	line("code actions", strings.Join(editor.Titles(buffer.Actions(editor.Range{})), "\n"))
	return buffer
}

func (d *demo) showPanel(buffer *editor.Buffer) {
	rescan := buffer.WaitAction(editor.Range{}, "Rescan")
	step("3. You run the code action \"%s\", and open the panel.", rescan.Title)
	outcomes := func() int { return len(d.Popups("todo-panel", "No TODOs")) + len(d.Popups("todo-panel", " file")) }
	before := outcomes()
	d.RunAction(rescan).OK()
	d.Until("the outcome of the scan", func() bool { return outcomes() > before })
	d.showPopups()
	buffer.Pick("Open", "TODOs")
	quote(d.WaitShown("TODOs").Text())
}

func (d *demo) showAnswer(buffer *editor.Buffer) {
	step("4. You ask %s about the file: %s", d.model, d.prompt)
	reply := d.Begin("ask", editor.Object{"prompt": d.prompt, "uri": buffer.URI, "model": d.model, "wait": true}).WaitFor(modelLimit)
	d.showPopups()
	if reply.Err != nil {
		d.Fatalf("%s", reply.Err.Message)
	}
	var answer struct{ Text string }
	reply.Into(&answer)
	const toolHeading = "\n### tool on offer: " // of dry-run
	messages, _, hasTools := strings.Cut(answer.Text, toolHeading)
	quote(messages)
	if hasTools {
		fmt.Printf("   (and the descriptions of %d tools)\n", strings.Count(answer.Text, toolHeading))
	}
	if d.model == dryRun {
		step("That is the request after secret-guard masked the secrets that it found.")
		fmt.Println("Try your own: make demo FILE=path PROMPT='a question' MODEL=provider/model")
	}
}

func (d *demo) showPopups() {
	for _, popup := range d.Popups()[d.printed:] {
		line("message", popup.Message)
		d.printed++
	}
}

func step(format string, args ...any) {
	fmt.Printf("\n%s\n", display.Plain(fmt.Sprintf(format, args...)))
}

func line(label, text string) {
	for row := range strings.SplitSeq(display.Plain(text), "\n") {
		fmt.Printf("   %-14s%s\n", label, row)
		label = ""
	}
}

func quote(text string) {
	for row := range strings.SplitSeq(strings.TrimRight(display.Plain(text), "\n"), "\n") {
		fmt.Println(strings.TrimRight("   | "+row, " "))
	}
}
