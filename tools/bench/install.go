package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	relayName  = "relay"
	relayModel = "plugin/relay/bench/count"
	points     = `session.start session.end session.load session.save session.rotate input.receive agent.before_start
		system_prompt.build context.prepare provider.request provider.response tool.before tool.after
		permission.decision compaction.prepare compaction.complete frontend.event`
)

// chain names the pass-through sidecars in the order in which they are asked.
var chain = []string{"pass-a", "pass-b", "pass-c", "pass-d"}

// installation is one host's scratch home, with its settings and plugins.
type installation struct {
	host
	dir, model string
}

// install sets h up in a new folder under dir. model is "" for the mock at url.
func install(h host, dir, url, model string, plugins ...string) (*installation, error) {
	dir, err := os.MkdirTemp(dir, "home")
	if err != nil {
		return nil, err
	}
	in := &installation{h, dir, model}
	if err := errors.Join(os.Mkdir(in.root(), 0o700), h.configure(dir, url+"/v1")); err != nil {
		return nil, err
	}
	for _, name := range plugins {
		source := filepath.Join(dir, "sources", name)
		if err := writeOld(filepath.Join(source, "reasonix-plugin.json"), manifest(name, dir)); err != nil {
			return nil, err
		}
		if out, err := in.command(context.Background(), "plugin", "install", source, "--yes").CombinedOutput(); err != nil {
			return nil, fmt.Errorf("%s plugin install: %w: %s", h.program(), err, out)
		}
	}
	return in, nil
}

func manifest(name, logs string) string {
	runtime := obj{"command": *sidecarPath, "args": []string{logs}, "intercepts": strings.Fields(points), "capabilities": []string{"interceptors"}}
	m := obj{"apiVersion": "reasonix.io/plugin/v2", "name": name, "version": "1.0.0", "runtime": runtime}
	if name == relayName {
		delete(runtime, "intercepts")
		runtime["capabilities"] = []string{"providers"}
		m["provides"] = []obj{{"namespace": "plugin/relay", "kind": "provider", "id": "bench/count", "version": "1.0.0",
			"schemaHash": "sha256:" + strings.Repeat("0", 64)}}
	}
	data, _ := json.Marshal(m) // maps of strings always encode
	return string(data)
}

// writeOld writes a file that was saved an hour ago. A config that was saved
// moments ago is read again at every request, which is not the usual case.
func writeOld(path, text string) error {
	saved := time.Now().Add(-time.Hour)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600), os.Chtimes(path, saved, saved))
}

func (in *installation) root() string { return filepath.Join(in.dir, "project") }

// command runs the host with nothing of the user's environment but PATH.
func (in *installation) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, in.program(), args...)
	cmd.Dir, cmd.WaitDelay = in.root(), time.Second
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + in.dir, "TMPDIR=" + in.dir, "DO_NOT_TRACK=1", "REASONIX_TELEMETRY=0",
		"REASONIX_LS_HOME=" + filepath.Join(in.dir, "ls")}
	return cmd
}

// process is a running host with at most one conversation.
type process struct {
	*installation
	client
	pid          int
	kill         func()
	startUp      time.Duration // from exec to the reply to initialize
	conversation string
}

// run starts the host, initializes it, does work and stops it.
func (in *installation) run(work func(*process) error) error {
	ctx, kill := context.WithTimeout(context.Background(), sessionLimit)
	defer kill()
	cmd := in.command(ctx, in.args(in.model)...)
	var log bytes.Buffer
	cmd.Stderr = &log
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	start := time.Now()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return err
	}
	p := &process{installation: in, client: client{in: bufio.NewReader(stdout), out: stdin}, pid: cmd.Process.Pid, kill: kill}
	err := in.initialize(p)
	p.startUp = time.Since(start)
	if err == nil {
		err = work(p)
	}
	_ = stdin.Close() // which stops either host
	_, _ = io.Copy(io.Discard, stdout)
	if err = errors.Join(err, cmd.Wait()); err != nil {
		return fmt.Errorf("%s: %w\n%s", filepath.Base(in.program()), err, &log)
	}
	return nil
}

// answer is what one prompt brought, with the times of its first text, its last and the reply.
type answer struct {
	text               []byte
	first, last, whole time.Duration
}

func (p *process) ask(prompt string) (a answer, err error) {
	p.heard = func(params []byte, at time.Duration) {
		if text := p.text(params); text != "" {
			if a.text == nil {
				a.first = at
			}
			a.text, a.last = append(a.text, text...), at
		}
	}
	a.whole, err = p.prompt(p, prompt)
	return a, err
}

// resident is a process's VmRSS in MiB, which only Linux reports.
func resident(pid int) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	_, line, _ := strings.Cut(string(status), "VmRSS:")
	var kB float64
	_, err = fmt.Sscan(line, &kB)
	return kB / 1024, err
}
