package test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/proc"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestFiveCrashesBackOffAndStayDownUntilAReload(t *testing.T) {
	optionalAndRequired(t, func(t *testing.T, w *world, p *puppet.Puppet) {
		var mu sync.Mutex
		var crashes []time.Time
		p.On(extension.PointInputReceive, puppet.Block("guarding again")).OnStart(func(process *puppet.Process) {
			mu.Lock()
			defer mu.Unlock()
			if len(crashes) < 5 {
				crashes = append(crashes, time.Now())
				process.Exit(3)
			}
		})
		w.start().WaitPlugin(p.Name, "failed")
		w.expectFault(p, "hi", "5 times", "reload", "exit status 3")
		equal(t, len(p.Processes()), 5)
		mu.Lock()
		for i := range 4 { // Lower bounds only, which a busy machine can't break.
			if pause := crashes[i+1].Sub(crashes[i]); pause < 250*time.Millisecond<<i {
				t.Errorf("restart %d came after only %v", i+1, pause)
			}
		}
		mu.Unlock()
		w.Run("reload", obj{}).OK()
		w.try("hi").Refused("guarding again")
	})
}

func TestThreeTimeoutsInARowRestartASidecar(t *testing.T) {
	t.Parallel()
	for name, deaf := range map[string]bool{"it hangs": false, "it stops reading": true} {
		t.Run(name, func(t *testing.T) {
			optionalAndRequired(t, func(t *testing.T, w *world, p *puppet.Puppet) {
				p.On(extension.PointInputReceive, puppet.Hang).Timeout = 1000
				w.start()
				first := p.Running()
				if deaf {
					first.StopReading()
				}
				for range 3 {
					equal(t, first.Alive(), true)
					w.expectFault(p, "hi", "timed out")
				}
				w.WaitPopup(p.Name, "3 times in a row")
				p.On(extension.PointInputReceive, puppet.Block("guarding again"))
				w.waitRestart(p, 2)
				w.try("hi").Refused("guarding again")
			})
		})
	}
}

func TestAnAnswerEndsARowOfTimeouts(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").On(extension.PointInputReceive, puppet.When("slow", puppet.Hang))
	p.Timeout = 1000
	w.start()
	for _, prompt := range []string{"slow", "slow", "quick", "slow", "quick"} {
		w.ask(prompt)
	}
	equal(t, len(p.Calls(extension.PointInputReceive)), 5)
	equal(t, len(p.Processes()), 1)
}

// withDescendants makes each process of p start four that would outlive it, and
// returns a list of all those started so far.
func (w *world) withDescendants(p *puppet.Puppet) func() []int {
	if runtime.GOOS != "linux" {
		w.t.Skip("only Linux finds a process that has left its group")
	}
	list := filepath.Join(w.dir, "descendants")
	must(w.t, os.Chmod(w.write(filepath.Join(p.Dir, "run"), `#!/bin/sh
trap '' TERM HUP INT
note() { echo $! >>"$DESCENDANTS"; }
sleep 120 & note
sleep 120 >/dev/null 2>&1 & note
env -i setsid sleep 120 >/dev/null 2>&1 & note
(setsid sleep 120 >/dev/null 2>&1 & note)
exec ./relay "$@"
`), 0o700))
	p.Runtime = obj{"entry": "./run", "env": obj{"DESCENDANTS": list}}
	return func() (pids []int) {
		for field := range strings.FieldsSeq(w.read(list)) {
			pid, err := strconv.Atoi(field)
			must(w.t, err)
			pids = append(pids, pid)
		}
		return pids
	}
}

func (w *world) waitEnded(pids []int) {
	w.t.Helper()
	for _, pid := range pids {
		w.Until(fmt.Sprint("process ", pid, " to end"), func() bool { return !proc.Alive(pid) })
	}
}

func TestTheWholeTreeEndsWithTheServer(t *testing.T) {
	each(t, map[string]func(*world){
		"shutdown":   func(w *world) { equal(w.t, w.Quit(), 0) },
		"stdin ends": func(w *world) { w.CloseStdin() },
		"SIGTERM":    func(w *world) { must(w.t, w.Process().Signal(syscall.SIGTERM)) },
	}, func(t *testing.T, w *world, end func(*world)) {
		deaf, stays := w.plugin("ignores-shutdown"), w.plugin("answers-and-stays")
		deaf.Stubborn, stays.Stubborn = true, true
		stays.Handle(extension.MethodShutdown, puppet.Answer(obj{"accepted": true}))
		descendants := w.withDescendants(deaf)
		w.start()
		equal(t, len(descendants()), 4)
		for _, pid := range descendants() {
			equal(t, proc.Alive(pid), true)
		}
		end(w)
		w.WaitExit()
		for _, p := range []*puppet.Puppet{deaf, stays} {
			p.Wait(extension.MethodShutdown)
			p.WaitGone()
		}
		w.waitEnded(descendants())
		w.WaitLog("ignores-shutdown", "did not answer shutdown")
	})
}

func TestTenReloadsLeaveNoDescendant(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p")
	p.Stubborn = true
	descendants := w.withDescendants(p)
	w.start()
	for range 10 {
		w.Run("reload", obj{}).OK()
	}
	all := descendants()
	equal(t, len(all), 44)
	w.waitEnded(all[:40])
	equal(t, w.Quit(), 0)
	w.waitEnded(all)
	p.WaitGone()
}

func TestACrashEndsWhatTheSidecarStarted(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p")
	w.start()
	p.Running().Spawn()
	child := p.WaitChild()
	p.Running().Exit(4)
	w.WaitPopup("exit status 4")
	w.waitEnded([]int{child.PID})
	w.waitRestart(p, 2)
}

func TestNoSidecarOutlivesAKilledServer(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "windows" {
		t.Skip("this system can't tie a child's life to its parent's")
	}
	w := newWorld(t)
	p := w.plugin("p")
	p.Stubborn = true
	w.start()
	pid := p.Running().PID
	w.Kill()
	w.WaitExit()
	w.waitEnded([]int{pid})
}

// boundedMemory fails the test if the server's peak grows by more than limit
// MiB before the returned function is called.
func (w *world) boundedMemory(limit int) (check func()) {
	if strings.Contains(fmt.Sprint(ownFlags()), "-race") {
		limit *= 8 // for the detector's shadow memory
	}
	before := peakKiB(w.Process().Pid)
	return func() {
		w.t.Helper()
		if grown := (peakKiB(w.Process().Pid) - before) >> 10; grown > limit {
			w.t.Errorf("peak memory grew by %d MiB", grown)
		}
	}
}

func TestAFloodOfOutputIsNamedAndCostsLittle(t *testing.T) {
	each(t, map[string]func(*puppet.Process, string){
		"stdout": (*puppet.Process).Stdout, "stderr": (*puppet.Process).Stderr,
	}, func(t *testing.T, w *world, write func(*puppet.Process, string)) {
		p := w.plugin("noisy").On(extension.PointInputReceive, puppet.Block("still heard"))
		p.Timeout = 60_000
		check := w.start().boundedMemory(32)
		block := strings.Repeat(strings.Repeat("noise ", 170)+"\n", 1024)
		for range 48 {
			write(p.Running(), block)
		}
		w.try("hi").Refused("still heard")
		w.WaitPopup("noisy", filepath.Base(t.Name()))
		check()
		if lines := strings.Count(w.Log(), "\n"); lines > 24*1024 {
			t.Errorf("the log has %d lines", lines)
		}
		equal(t, len(p.Processes()), 1)
	})
}

func TestAFloodOfUIIsRateLimited(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("noisy")
	w.start()
	for i := range 1000 {
		must(t, p.Running().Toast(fmt.Sprint("toast ", i)))
		_ = p.Running().Publish(fmt.Sprint("card", i), extension.SurfaceCard, obj{"title": fmt.Sprint("card ", i)})
	}
	w.WaitPopup("noisy", "flooding", "notifications")
	w.WaitPopup("noisy", "flooding", "surfaces")
	equal(t, w.ask("hi").Text, "ok")
	if shown := len(w.Popups("")); shown > 100 {
		t.Errorf("the user saw %d messages", shown)
	}
}

func TestASidecarThatAsksAndNeverReadsIsRestarted(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("deaf")
	check := w.start().boundedMemory(192)
	first := p.Running()
	first.StopReading()
	// Each answer repeats its request's id, so the unread answers pile up.
	request := fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,"method":"host/content/read","params":{}}`+"\n", strings.Repeat("7", 256<<10))
	for range 160 {
		first.Stdout(request)
	}
	w.WaitPopup("deaf", "stopped reading")
	w.waitRestart(p, 2)
	check()
}
