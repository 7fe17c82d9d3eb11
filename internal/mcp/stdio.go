package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/proc"
)

const (
	// writeLimit is how long a server has to take one message.
	writeLimit = 10 * time.Second
	// exitGrace is how long a process that we are done with has to exit by itself.
	exitGrace = 500 * time.Millisecond
	// drainLimit is how far apart a process's exit and the end of its streams may be.
	drainLimit = 2 * time.Second

	lastPrinted = "; it last printed: "
)

// process is a server that we started, as a connection over its standard streams.
type process struct {
	link    *link
	tree    *proc.Tree
	stdin   io.WriteCloser
	stdout  *os.File
	stderr  *proc.Output
	lines   *bufio.Scanner
	writing sync.Mutex
}

func startProcess(l *link, how launch) (connection, error) {
	stderr, err := proc.CaptureLines(2*maxLogLine, func(line []byte) { l.log.add("stderr", line) })
	if err != nil {
		return nil, err
	}
	childIn, stdin, errIn := os.Pipe()
	stdout, childOut, errOut := os.Pipe()
	defer closeAll(childIn, childOut)
	p := &process{link: l, stdin: stdin, stdout: stdout, stderr: stderr, lines: newScanner(stdout)}
	cmd := exec.Command(how.command, how.args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = how.dir, how.env, childIn, childOut, stderr.File
	err = cmp.Or(errIn, errOut)
	if err == nil {
		p.tree, err = proc.Start(cmd)
	}
	if err != nil {
		closeAll(stdin, stdout)
		stderr.Wait()
		return nil, err
	}
	go func() { // A descendant may keep stdout open.
		<-p.tree.Exited()
		within(drainLimit, l.ctx.Done())
		p.lost()
	}()
	return p, nil
}

// newScanner reads lines of up to the size of a message.
func newScanner(r io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxMessageBytes)
	// A long line arrives in many reads, and is searched for its end only once.
	searched := 0
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	})
	return lines
}

func closeAll(files ...io.Closer) {
	for _, file := range files {
		_ = file.Close()
	}
}

func within(limit time.Duration, done <-chan struct{}) {
	select {
	case <-done:
	case <-time.After(limit):
	}
}

// lost ends the link of a process that has exited or has closed a stream.
func (p *process) lost() {
	if !p.link.alive() {
		return
	}
	within(drainLimit, p.tree.Exited())
	what := "closed its standard input or output"
	select {
	case <-p.tree.Exited():
		p.endTree()
		status, _ := p.tree.Status()
		what = "exited (" + status + ")"
	default:
	}
	if last := p.link.log.tail(5); len(last) > 0 {
		what += lastPrinted + strings.Join(last, " | ")
	}
	p.link.end(errors.New(what))
}

// endTree ends all that the server started, and returns once their stderr is in the log.
func (p *process) endTree() {
	p.tree.Kill()
	p.stderr.Wait()
}

func (p *process) transport() sdk.Transport { return p }

func (p *process) close(closeSession func()) {
	closeAll(p.stdin)
	within(exitGrace, p.tree.Exited())
	p.endTree()
	closeAll(p.stdout)
	closeSession()
}

func (p *process) Connect(context.Context) (sdk.Connection, error) { return p, nil }
func (p *process) SessionID() string                               { return "" }

// Close only ends Read. Whoever sees the session end ends the link, which frees the process.
func (p *process) Close() error {
	closeAll(p.stdout)
	return nil
}

func (p *process) Read(context.Context) (jsonrpc.Message, error) {
	for p.lines.Scan() {
		data := p.link.admit(bom.Trim(p.lines.Bytes()))
		if data == nil {
			continue
		}
		m, err := jsonrpc.DecodeMessage(bytes.Clone(data))
		if err == nil {
			return m, nil
		}
		p.link.end(fmt.Errorf("sent a message that can't be read: %w", err))
		return nil, err
	}
	if errors.Is(p.lines.Err(), bufio.ErrTooLong) {
		p.link.end(errTooLarge)
	}
	if !errors.Is(p.lines.Err(), os.ErrClosed) {
		p.lost()
	}
	return nil, io.EOF
}

func (p *process) Write(_ context.Context, m jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(m)
	if err != nil {
		return err
	}
	p.writing.Lock()
	defer p.writing.Unlock()
	stalled := time.AfterFunc(writeLimit, func() { p.link.end(fmt.Errorf("stopped reading its input for %v", writeLimit)) })
	defer stalled.Stop()
	if _, err = p.stdin.Write(append(data, '\n')); err != nil {
		p.lost()
	}
	return err
}
