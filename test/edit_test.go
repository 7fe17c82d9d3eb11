package test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

const editSource = "func f() {\n\tx := 0\n\tuse(x)\n}\n"

// beginEdit starts an edit with wait.
func (w *world) beginEdit(uri string, r editor.Range) *editor.Pending {
	return w.Begin("edit", obj{"instruction": "improve it", "uri": uri, "range": r, "wait": true})
}

// editWith has the model answer an edit of r, and returns the reply, good or bad.
func (w *world) editWith(b *editor.Buffer, r editor.Range, answer ...string) editor.Reply {
	w.t.Helper()
	w.says(answer...)
	return w.beginEdit(b.URI, r).Wait()
}

// proposalIn returns the argument that accepts or rejects an edit's proposal.
func proposalIn(t testing.TB, r editor.Reply) obj {
	t.Helper()
	var result struct{ ProposalID string }
	r.Into(&result)
	if result.ProposalID == "" {
		t.Fatalf("no proposal in %s", r)
	}
	return obj{"proposalId": result.ProposalID}
}

// proposeEdit expects a proposal to replace the first occurrence of selected.
func (w *world) proposeEdit(b *editor.Buffer, selected string, answer ...string) obj {
	w.t.Helper()
	return proposalIn(w.t, w.editWith(b, b.Find(selected), answer...))
}

// neverEdited expects that the editor was asked to change nothing.
func (w *world) neverEdited() {
	w.t.Helper()
	if got := w.Received("workspace/applyEdit"); len(got) > 0 {
		w.t.Errorf("unwanted edit: %s", got[0])
	}
}

func TestEditIsReviewedAsADiffFile(t *testing.T) {
	each(t, map[string]editor.Profile{"plain": editor.Plain, "helix": editor.Helix}, func(t *testing.T, w *world, p editor.Profile) {
		w.opts.Profile = p
		b := w.start().open("a.go", editSource)
		w.proposeEdit(b, "x := 0", "x := 1")
		has(t, w.sent(), "improve it", "x := 0", "use(x)", "a.go")
		diff := w.WaitShown("-\tx := 0", "+\tx := 1", "a.go")
		equal(t, b.Text(), editSource)
		diff.Pick("Accept")
		b.WaitText("x := 1")

		w.proposeEdit(b, "use(x)", "drop(x)")
		w.WaitShown("+\tdrop(x)")
		b.Pick("Reject")
		w.Until("the actions to go", func() bool {
			return !strings.Contains(strings.Join(editor.Titles(b.Actions(editor.At(0, 0))), "\n"), "Accept")
		})
		equal(t, b.Text(), "func f() {\n\tx := 1\n\tuse(x)\n}\n")
		equal(t, w.read("a.go"), editSource)
	})
}

func TestEditIsOfferedToARichClient(t *testing.T) {
	w := newWorld(t)
	w.opts.Profile = editor.Rich
	b := w.start().open("a.go", editSource)
	id := w.proposeEdit(b, "x := 0", "x := 1")
	w.WaitFor("reasonix/proposal", id["proposalId"].(string), b.URI, "x := 1")
	w.Run("accept", id).OK()
	has(t, b.Text(), "x := 1")
	equal(t, len(w.Shown()), 0)
}

func TestEditWithoutReviewAppliesAtOnce(t *testing.T) {
	w := newWorld(t)
	w.config("[edit]\nreview = false")
	b := w.start().open("a.go", editSource)
	lacks(t, string(w.editWith(b, b.Find("0"), "1").OK().Result), "proposalId")
	has(t, b.Text(), "x := 1\n")
	equal(t, w.read("a.go"), editSource)
	equal(t, len(w.Shown()), 0)
}

func TestEditIsSettledOnlyOnce(t *testing.T) {
	w := newWorld(t)
	b := w.start().open("a.go", editSource)
	id := w.proposeEdit(b, "0", "1")
	w.Run("reject", id).OK()
	w.Run("accept", id).Refused()
	w.neverEdited()
	equal(t, b.Text(), editSource)
	equal(t, w.read("a.go"), editSource)

	id = proposalIn(t, w.editWith(b, editor.At(0, 0), "// f does it.\n"))
	first, second := w.Begin("accept", id), w.Begin("accept", id)
	first.Wait()
	second.Wait()
	w.Run("accept", id).Refused()
	equal(t, b.Text(), "// f does it.\n"+editSource)
	equal(t, len(w.Received("workspace/applyEdit")), 1)
}

func TestEditIsSmallAndVersionedInEveryEncoding(t *testing.T) {
	each(t, map[string]string{"8": editor.UTF8, "16": editor.UTF16, "32": editor.UTF32}, func(t *testing.T, w *world, encoding string) {
		w.opts.Encodings = []string{encoding}
		const old, want = "first\n😀é 😀 one\nmiddle\n世界 é\nlast\n", "first\n😀é 😁 one\nmiddle\n世界 è\nlast\n"
		b := w.start().open("a.txt", old)
		id := w.proposeEdit(b, old, want)
		b.Append("typed")
		version := b.Version()
		w.Run("accept", id).OK()
		equal(t, b.Text(), want+"typed")
		var sent struct {
			Edit struct {
				DocumentChanges []struct {
					TextDocument struct{ Version int }
					Edits        []editor.TextEdit
				}
			}
		}
		must(t, json.Unmarshal(w.WaitFor("workspace/applyEdit").Params, &sent))
		equal(t, len(sent.Edit.DocumentChanges), 1)
		change := sent.Edit.DocumentChanges[0]
		equal(t, change.TextDocument.Version, version)
		equal(t, len(change.Edits), 2)
		for _, e := range change.Edits {
			lacks(t, e.NewText, "first", "middle", "last", "one", "世界")
		}
	})
}

func TestEditThatTheEditorDidNotMakeIsKept(t *testing.T) {
	each(t, map[string]obj{
		"skipped in silence": {"applied": true},
		"refused":            {"applied": false, "failureReason": "read-only"},
	}, func(t *testing.T, w *world, reply obj) {
		b := w.start().open("a.go", editSource)
		id := w.proposeEdit(b, "0", "1")
		w.Handle("workspace/applyEdit", func(json.RawMessage) (any, error) {
			b.Append("// typed\n") // a didChange, but not the edit's
			return reply, nil
		})
		w.Run("accept", id).Refused("editor")
		w.Handle("workspace/applyEdit", nil)
		w.Run("accept", id).OK()
		equal(t, b.Text(), "func f() {\n\tx := 1\n\tuse(x)\n}\n// typed\n")
	})
}

func TestEditThatTheEditorReportsLateIsNotMadeTwice(t *testing.T) {
	w := newWorld(t)
	b := w.start().open("a.go", editSource)
	id := proposalIn(t, w.editWith(b, editor.At(0, 0), "// f does it.\n"))
	w.Handle("workspace/applyEdit", func(json.RawMessage) (any, error) { return obj{"applied": true}, nil })
	w.Run("accept", id).Refused()
	w.Handle("workspace/applyEdit", nil)
	_, err := w.ApplyEdit(w.WaitFor("workspace/applyEdit").Params)
	must(t, err)
	w.Run("accept", id)
	equal(t, b.Text(), "// f does it.\n"+editSource)
}

func TestEditOfAnUnopenedFile(t *testing.T) {
	w := newWorld(t).start()
	propose := func(name string) obj {
		w.write(name, editSource)
		w.says("1")
		return proposalIn(t, w.beginEdit(w.uri(name), editor.Span(1, 6, 1, 7)).Wait())
	}
	changed, deleted, same := propose("changed.go"), propose("deleted.go"), propose("same.go")
	w.write("changed.go", "func f() {\n\tx := 7\n\tuse(x)\n}\n")
	must(t, os.Remove(w.path("deleted.go")))
	w.Run("accept", changed).Refused("changed.go")
	w.Run("accept", deleted).Refused("deleted.go")
	w.neverEdited()
	w.Run("accept", same).OK()
	has(t, w.Buffer(w.uri("same.go")).Text(), "x := 1\n")
	equal(t, w.read("same.go"), editSource)
}

func TestEditOfAnUntitledBuffer(t *testing.T) {
	w := newWorld(t).start()
	first, second := w.Open("untitled:Untitled-1", editSource), w.Open("untitled:Untitled-2", editSource)
	w.Run("accept", w.proposeEdit(second, "0", "1")).OK()
	equal(t, first.Text(), editSource)
	has(t, second.Text(), "x := 1\n")
	files, err := os.ReadDir(w.root)
	must(t, err)
	equal(t, len(files), 0)

	id := w.proposeEdit(first, "0", "1")
	first.Close()
	w.Run("accept", id).Refused()
	equal(t, len(w.Received("workspace/applyEdit")), 1)
}

func TestEditWithASlowModelRunsInTheBackground(t *testing.T) {
	w := newWorld(t)
	b := w.start().open("a.go", editSource)
	release := w.stalls("x :=", " 1")
	arg := obj{"instruction": "improve it", "uri": b.URI, "range": b.Find("x := 0")}
	has(t, string(w.Run("edit", arg).OK().Result), "turnId")
	w.WaitFor("$/progress", `"begin"`)
	w.lastRequest()
	b.Edit(editor.At(0, 0), "// typed\n")
	release()
	w.WaitFor("$/progress", `"end"`)
	w.WaitShown("+\tx := 1").Pick("Accept")
	b.WaitText("// typed\nfunc f() {\n\tx := 1\n")
}

func TestEditThatIsStoppedChangesNothing(t *testing.T) {
	each(t, map[string]bool{"stop": true, "cancel": false}, func(t *testing.T, w *world, stop bool) {
		w.config("[edit]\nreview = false")
		b := w.start().open("a.go", editSource)
		w.stalls("x :=", " 1")
		pending := w.beginEdit(b.URI, b.Find("x := 0"))
		w.lastRequest()
		if stop {
			w.Run("stop", obj{}).OK()
		} else {
			pending.Cancel()
		}
		pending.Wait().Fails(editor.Cancelled)
		w.hungUp()
		w.neverEdited()
	})
}
