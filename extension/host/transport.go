package host

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/proc"
)

// transport carries frames to and from one run of a sidecar.
type transport interface {
	io.ReadWriter
	// CloseWrite signals the end of input to the sidecar.
	CloseWrite() error
	// Exited is closed when the sidecar is known to be gone. It is nil where
	// the end of its output is the only sign.
	Exited() <-chan struct{}
	// Release ends whatever the host started. Output already sent can still be read.
	Release()
	// Close unblocks reads and writes.
	Close() error
	// ExitDetails says how the sidecar ended, and gives the last lines of its
	// stderr. It is valid after Release.
	ExitDetails() (how, stderr string)
	// PID is 0 for a sidecar that the host did not start.
	PID() int
}

// drainLimit bounds the wait for the last output of a process that has ended.
const drainLimit = 500 * time.Millisecond

// child is the transport over a child process's standard streams.
type child struct {
	*proc.Tree
	stdin, stdout *os.File
	stderr        *proc.Output
	log           *stderrLog
	command       string
}

const features = extension.FeatureProvenance + "," + extension.FeatureModel + "," + extension.FeatureDocuments + "," + extension.FeatureMentions

func spawn(s *sidecar) (transport, error) {
	p := s.plugin
	cmd := exec.Command(p.Runtime.Command, p.Runtime.Args...)
	cmd.Dir = p.Root
	cmd.Env = cmd.Environ()
	for key, value := range p.Runtime.Env {
		cmd.Env = append(cmd.Env, key+"="+value)
	}
	cmd.Env = append(cmd.Env, extension.EnvHost+"="+extension.HostName, extension.EnvPluginRoot+"="+p.Root,
		extension.EnvPluginName+"="+p.Name, extension.EnvPluginVersion+"="+p.Version, extension.EnvHostFeatures+"="+features)

	log := newStderrLog(s.log, func() {
		s.warnOnce("stderr", "is flooding stderr, so some of its lines are left out of the log")
	})
	stderr, err := proc.CaptureLines(maxLogLine, log.add)
	if err != nil {
		return nil, explainSpawn(p.Runtime.Command, err)
	}
	inR, inW, err1 := os.Pipe()
	outR, outW, err2 := os.Pipe()
	defer closeAll(inR, outW)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = inR, outW, stderr.File
	c := &child{stdin: inW, stdout: outR, stderr: stderr, log: log, command: p.Runtime.Command}
	err = errors.Join(err1, err2)
	if err == nil {
		c.Tree, err = proc.Start(cmd)
	}
	if err != nil {
		closeAll(inW, outR)
		stderr.Wait()
		return nil, explainSpawn(p.Runtime.Command, err)
	}
	return c, nil
}

// explainSpawn adds the fix to the usual reasons why a program won't start.
func explainSpawn(command string, err error) error {
	_, statErr := os.Stat(command)
	switch unfit := plugin.CheckProgram(command); {
	case unfit != nil:
		return fmt.Errorf("%s can't be run: %w", command, unfit)
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("%s is not on PATH; install it, or give its full path in the manifest", command)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%s is not executable; run chmod +x on it", command)
	case errors.Is(err, fs.ErrNotExist) && statErr != nil:
		return fmt.Errorf("%s does not exist; build the plugin, or correct its manifest", command)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the interpreter or loader of %s is missing; install it", command)
	default:
		return fmt.Errorf("%s can't be run: %w; check that it is built for this system, or starts with a #! line", command, err)
	}
}

func (c *child) Read(p []byte) (int, error)  { return c.stdout.Read(p) }
func (c *child) Write(p []byte) (int, error) { return c.stdin.Write(p) }
func (c *child) CloseWrite() error           { return c.stdin.Close() }

func (c *child) Release() {
	c.Kill()
	c.stderr.Wait()
}

func (c *child) Close() error {
	closeAll(c.stdin, c.stdout)
	return nil
}

func (c *child) ExitDetails() (how, stderr string) {
	status, _ := c.Status()
	how = "its process ended with " + status
	// This is how env, in a #! line, and shells say that they found no such program.
	if line := plugin.FirstLine(c.command); status == "exit status 127" && line != "" {
		cause := cmp.Or(plugin.CheckProgram(c.command), fmt.Errorf("its interpreter (%q), or a program that it runs, is not on PATH; install it", line))
		how += fmt.Sprintf(": %s can't be run: %v", c.command, cause)
	}
	return how, c.log.tail()
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// waitFor reports whether done was closed within limit.
func waitFor(done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}
