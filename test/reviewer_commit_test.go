package test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestReviewerDraftsACommitMessageFromFilesThatAModelMaySee(t *testing.T) {
	w := newWorld(t)
	w.findsInterpreter("node")
	w.cli("plugin", "install", "--yes", filepath.Join(repo, "examples", "reviewer")).ok(t)
	w.use(example("secret-guard"))
	git := func(args ...string) { w.exec("git", args...).ok(t) }
	w.write("old.txt", "deleted line\n")
	git("init", "-q")
	git("add", ".")
	git("-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qm", "first")
	must(t, os.Remove(w.path("old.txt")))
	w.write("src/new.js", "connect(\""+fakeSecret+"\");\n")
	git("add", "--all")

	b := w.startRich().open(".git/COMMIT_EDITMSG", "\n# Comments are ignored.\n")
	w.says("Connect at start")
	b.Pick("Draft a commit message")
	w.Run("accept", obj{"proposalId": w.waitProposals(1)[0].ProposalID}).OK()
	b.WaitText("Connect at start\n\n# Comments")
	has(t, w.sent(), "-deleted line", "+connect(")
	lacks(t, w.sent(), fakeSecret)

	var result struct{ Message string }
	w.act("reviewer", "commit-message", obj{"uri": w.open(".git/modules/lib/COMMIT_EDITMSG", "\n").URI}).Into(&result)
	has(t, result.Message, "submodule")

	for _, name := range []string{".env", "prod.tfvars"} { // one is excluded, and the guard withholds the other
		w.write(name, "entries\n")
		git("add", name)
		w.act("reviewer", "commit-message", obj{"uri": b.URI}).Into(&result)
		has(t, result.Message, name)
		git("rm", "-q", "--cached", name)
	}
	w.modelCalls(1)
}
