package proc

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/await"
)

// startScript runs a script that prints the id of one descendant.
func startScript(t *testing.T, script string) (tree *Tree, descendant int) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("sh", "-c", script)
	cmd.Env, cmd.Stdout = os.Environ(), w
	tree, err = Start(cmd)
	_ = w.Close()
	t.Cleanup(func() { _ = r.Close() })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tree.Kill)
	if _, err := fmt.Fscan(bufio.NewReader(r), &descendant); err != nil {
		t.Fatal(err)
	}
	return tree, descendant
}

func TestKillFindsDescendantsAfterTheChildHasExited(t *testing.T) {
	for _, prefix := range []string{"", "env -i", "setsid"} {
		tree, descendant := startScript(t, prefix+` sh -c 'echo $$; exec sleep 120' & exit 3`)
		<-tree.Exited()
		if text, ok := tree.Status(); text != "exit status 3" || ok || !Alive(descendant) {
			t.Errorf("%q: status %q, %v; descendant alive: %v", prefix, text, ok, Alive(descendant))
		}
		tree.Kill()
		if !await.True(func() bool { return !Alive(descendant) }) {
			t.Errorf("%q: the descendant survived", prefix)
		}
	}
}

func TestKillFindsADescendantInTheMiddleOfAnExec(t *testing.T) {
	for range 50 {
		tree, descendant := startScript(t, `export again='exec sh -c "$again"'; setsid sh -c "echo \$\$; $again" & exit`)
		<-tree.Exited()
		tree.Kill()
		if !await.True(func() bool { return !Alive(descendant) }) {
			_ = syscall.Kill(descendant, syscall.SIGKILL)
			t.Fatal("the descendant survived")
		}
	}
}

func TestKillSparesAnotherTree(t *testing.T) {
	const script = `setsid sh -c 'echo $$; exec sleep 120' & wait`
	first, _ := startScript(t, script)
	second, descendant := startScript(t, script)
	first.Kill()
	if Alive(first.PID()) || !Alive(second.PID()) || !Alive(descendant) {
		t.Errorf("alive: first %v, second %v, its descendant %v", Alive(first.PID()), Alive(second.PID()), Alive(descendant))
	}
}
