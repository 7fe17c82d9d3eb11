package test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

func TestTypingInAHugeLineKeepsNoCopiesForAProposal(t *testing.T) {
	w := newWorld(t)
	w.opts.Profile = editor.Rich
	const size, filler = 5 << 20, 200
	b := w.start().Open(w.uri("a.txt"), "old\n"+strings.Repeat("filler\n", filler)+strings.Repeat("x", size)+"\n")
	w.says("```\nnew\n```")
	w.Run("edit", obj{"instruction": "renew", "uri": b.URI, "range": b.Find("old"), "wait": true}).OK()
	for at := size; at > size-200; at-- {
		b.RawChange(fmt.Sprintf(`{"range":{"start":{"line":%d,"character":%d},"end":{"line":%[1]d,"character":%[3]d}},"text":""}`, filler+1, at-1, at))
		w.Status() // Each key is handled before the next.
	}
	var status struct{ Runtime struct{ HeapBytes int } }
	w.Run("status", obj{"runtime": true}).Into(&status)
	if heap := status.Runtime.HeapBytes; heap == 0 || heap > 10*size {
		t.Errorf("the heap holds %d MiB", heap>>20)
	}
	t.Logf("heap %d MiB, peak %d MiB", status.Runtime.HeapBytes>>20, peakKiB(w.Process().Pid)>>10)
}

func TestAnEditInAHugeFileCopiesOnlyAPartOfIt(t *testing.T) {
	w := newWorldAlone(t)
	w.opts.Features = editor.AllFeatures
	const lines = 500_000
	half := strings.Repeat(strings.Repeat("x", 49)+"\n", lines)
	b := w.start().Open(w.uri("a.txt"), half+"old\n"+half)
	w.says("```\nnew\n```")
	at := editor.Range{Start: editor.Position{Line: lines}, End: editor.Position{Line: lines, Character: 3}}
	w.Run("edit", obj{"instruction": "renew", "uri": b.URI, "range": at, "wait": true}).OK()
	var proposal struct {
		Original, Proposed, Diff string
		FirstLine                int
	}
	must(t, json.Unmarshal(w.WaitFor("reasonix/proposal").Params, &proposal))
	equal(t, proposal.FirstLine, lines-3)
	equal(t, proposal.Original, half[:150]+"old\n"+half[:150])
	has(t, proposal.Diff, fmt.Sprintf("@@ -%d,7 +%[1]d,7 @@", lines-2), "-old\n+new\n")

	b.Edit(editor.Range{}, "typed\n")
	w.Run("accept", obj{"text": strings.Replace(proposal.Proposed, "new", "newer", 1)}).OK()
	if b.Text() != "typed\n"+half+"newer\n"+half {
		t.Error("the buffer is not as the user corrected it")
	}
	peak := peakKiB(w.Process().Pid) << 10
	t.Logf("peak %d MiB", peak>>20)
	if peak > 6*2*len(half) && !strings.Contains(fmt.Sprint(ownFlags()), "-race") {
		t.Errorf("the server's memory peaked at %d MiB", peak>>20)
	}
}
