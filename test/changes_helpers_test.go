package test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

// startWithFiles starts a rich editor that loads and saves for the server.
func (w *world) startWithFiles() *world {
	w.opts.Profile, w.opts.Features = editor.Rich, []string{"files"}
	return w.start()
}

// inOneMessage has the model make the calls in its next answer.
func (w *world) inOneMessage(calls ...mockmodel.ToolCall) {
	w.model.Script(mockmodel.Reply{ToolCalls: calls})
}

// writesFiles puts files on disk, from names and texts in turn, and has the model read them first.
func (w *world) writesFiles(pairs ...string) {
	var reads []mockmodel.ToolCall
	for pair := range slices.Chunk(pairs, 2) {
		w.write(pair[0], pair[1])
		reads = append(reads, chatRead(pair[0]))
	}
	w.inOneMessage(reads...)
}

// pendingProposals lists those that await review, as they were last sent.
func (w *world) pendingProposals() (pending []wire.Proposal) {
	for _, m := range w.Received("reasonix/proposal") {
		var p wire.Proposal
		must(w.t, json.Unmarshal(m.Params, &p))
		switch i := slices.IndexFunc(pending, func(other wire.Proposal) bool { return other.ProposalID == p.ProposalID }); {
		case i < 0 && p.State == wire.ProposalPending:
			pending = append(pending, p)
		case p.State == wire.ProposalPending:
			pending[i] = p
		case i >= 0:
			pending = slices.Delete(pending, i, i+1)
		}
	}
	return pending
}

func (w *world) waitProposals(n int) (pending []wire.Proposal) {
	w.t.Helper()
	w.Until(fmt.Sprint(n, " pending proposals"), func() bool {
		pending = w.pendingProposals()
		return len(pending) == n
	})
	return pending
}

func (w *world) undoes(arg obj) (result wire.UndoResult) {
	w.t.Helper()
	w.Run("undo", arg).Into(&result)
	return result
}

func summariesOf(files []wire.FileChange) (summaries []string) {
	for _, f := range files {
		summaries = append(summaries, fmt.Sprintf("%s %s%s +%d -%d", f.Change, f.FromName, f.Name, f.Added, f.Removed))
	}
	return summaries
}

// treeOf has the mode and the bytes of everything under a folder.
func treeOf(t testing.TB, root string) map[string]string {
	t.Helper()
	tree := map[string]string{}
	must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		must(t, err)
		data, _ := os.ReadFile(path) // A folder has none.
		name, _ := filepath.Rel(root, path)
		tree[name] = info.Mode().String() + " " + string(data)
		return nil
	}))
	return tree
}

func chatMove(from, to string) mockmodel.ToolCall {
	return chatCall("move_file", obj{"source_path": from, "destination_path": to})
}

func chatDelete(path string) mockmodel.ToolCall { return chatCall("delete_file", obj{"path": path}) }

// picksFirstChoice answers each approval with its default.
func (w *world) picksFirstChoice() {
	w.Handle("reasonix/question", func(params json.RawMessage) (any, error) {
		var q wire.Question
		err := json.Unmarshal(params, &q)
		return obj{"values": obj{"value": q.Fields[0].Options[0]}}, err
	})
}
