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

// maxOutput is how much is kept of each stream. The rest is read and dropped.
const maxOutput = 1 << 20

// ending is how one run of a hook ended.
type ending struct {
	stdout, stderr string // trimmed
	code           int
	timedOut       bool
	err            error // nil if it exited with 0
}

func cantStart(err error) ending { return ending{err: fmt.Errorf("can't start: %w", err)} }

// runProcess gives cmd its input and waits for it, for ctx or for the limit. It
// then ends all that cmd started.
func runProcess(ctx context.Context, cmd *exec.Cmd, input []byte, limit time.Duration) (end ending) {
	var outText, errText string
	defer func() { end.stdout, end.stderr = outText, errText }()
	stdout, err := proc.Capture(keepHead(&outText))
	if err != nil {
		return cantStart(err)
	}
	defer stdout.Wait()
	stderr, err := proc.Capture(keepHead(&errText))
	if err != nil {
		return cantStart(err)
	}
	defer stderr.Wait()
	inR, inW, err := os.Pipe()
	if err != nil {
		return cantStart(err)
	}
	defer inW.Close()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = inR, stdout.File, stderr.File
	tree, err := proc.Start(cmd)
	_ = inR.Close()
	if err != nil {
		return cantStart(err)
	}
	defer tree.Kill()
	go func() {
		_, _ = inW.Write(input) // A hook need not read it.
		_ = inW.Close()
	}()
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
	return end
}

// keepHead reads a stream to its end, and puts its start in text.
func keepHead(text *string) func(io.Reader) {
	return func(stream io.Reader) {
		*text = readHead(stream)
		_, _ = io.Copy(io.Discard, stream)
	}
}

func readHead(stream io.Reader) string {
	data, _ := io.ReadAll(io.LimitReader(stream, maxOutput+redact.MaxSecretBytes)) // What came before an error counts.
	text := strings.ToValidUTF8(string(bom.Trim(data)), "\uFFFD")
	return strings.TrimSpace(redact.Head(redact.Known(text), maxOutput))
}
