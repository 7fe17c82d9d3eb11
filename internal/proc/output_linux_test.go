package proc

import (
	"io"
	"os/exec"
	"slices"
	"testing"
	"time"
)

func TestASlowReaderLosesNoOutput(t *testing.T) {
	t.Parallel()
	var got []byte
	output, err := Capture(func(r io.Reader) {
		time.Sleep(checkEvery * (maxEmptyChecks + 3)) // The slowness under test.
		got, _ = io.ReadAll(r)
	})
	if err != nil {
		t.Fatal(err)
	}
	_, _ = output.File.WriteString("the end")
	output.Wait()
	if string(got) != "the end" {
		t.Errorf("read %q", got)
	}
}

func TestALongLineIsCutAndTheLastNeedsNoEnd(t *testing.T) {
	var got []string
	output, err := CaptureLines(16, func(line []byte) { got = append(got, string(line)) })
	if err != nil {
		t.Fatal(err)
	}
	_, _ = output.File.WriteString("one\r\nsixteen bytes of a line that is more than twice as long\nlast")
	output.Wait()
	if !slices.Equal(got, []string{"one", "sixteen bytes of", "last"}) {
		t.Errorf("read %q", got)
	}
}

func TestAProcessThatHoldsThePipeIsGivenUp(t *testing.T) {
	for _, script := range []string{"exec sleep 120", "exec yes", "while echo more; do sleep 0.05; done"} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			head := make([]byte, 5)
			output, err := Capture(func(r io.Reader) {
				_, _ = io.ReadFull(r, head)
				_, _ = io.Copy(io.Discard, r)
			})
			if err != nil {
				t.Fatal(err)
			}
			_, _ = output.File.WriteString("first")
			holder := exec.Command("sh", "-c", script)
			holder.Env, holder.Stdout = holder.Environ(), output.File
			tree, err := Start(holder)
			if err != nil {
				t.Fatal(err)
			}
			defer tree.Kill()
			output.Wait()
			if string(head) != "first" {
				t.Errorf("read %q", head)
			}
		})
	}
}
