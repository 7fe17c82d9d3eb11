package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/proc"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

const (
	// maxOutput is how much is kept of each stream. The rest is read and dropped.
	maxOutput = 1 << 20
	// drainTime bounds the wait for a process that outlived its tree and still holds a pipe.
	drainTime = time.Second
)

// ending is how one run of a hook ended.
type ending struct {
	stdout, stderr string // trimmed
	code           int
	timedOut       bool
	err            error // nil if it exited with 0
}

// runProcess gives cmd its input and waits for it, for ctx or for the limit. It
// then ends all that cmd started.
func runProcess(ctx context.Context, cmd *exec.Cmd, input []byte, limit time.Duration) (end ending) {
	inR, inW, err1 := os.Pipe()
	outR, outW, err2 := os.Pipe()
	errR, errW, err3 := os.Pipe()
	defer closeAll(inW, outR, errR)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = inR, outW, errW
	var tree *proc.Tree
	err := errors.Join(err1, err2, err3)
	if err == nil {
		tree, err = proc.Start(cmd)
	}
	closeAll(inR, outW, errW)
	if err != nil {
		return ending{err: fmt.Errorf("can't start: %w", err)}
	}
	go func() {
		_, _ = inW.Write(input) // A hook need not read it.
		closeAll(inW)
	}()
	stdout, stderr := capture(outR), capture(errR)
	select {
	case <-ctx.Done():
		end.err = ctx.Err()
	case <-time.After(limit):
		end.err, end.timedOut = fmt.Errorf("timed out after %v", limit), true
	case <-tree.Exited():
		if status, ok := tree.Status(); !ok {
			end.err, end.code = errors.New("ended with "+status), cmd.ProcessState.ExitCode()
		}
	}
	tree.Kill()
	defer time.AfterFunc(drainTime, func() { closeAll(outR, errR) }).Stop()
	end.stdout, end.stderr = <-stdout, <-stderr
	return end
}

// capture delivers the start of a stream once it has ended.
func capture(stream io.Reader) <-chan string {
	text := make(chan string, 1)
	go func() {
		head := readHead(stream)
		_, _ = io.Copy(io.Discard, stream)
		text <- head
	}()
	return text
}

func readHead(stream io.Reader) string {
	data, _ := io.ReadAll(io.LimitReader(stream, maxOutput+redact.MaxSecretBytes)) // What came before an error counts.
	text := strings.ToValidUTF8(string(bom.Trim(data)), "\uFFFD")
	return strings.TrimSpace(redact.Head(redact.Known(text), maxOutput))
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
