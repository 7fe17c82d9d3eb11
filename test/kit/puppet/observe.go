package puppet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/test/kit/await"
)

// Event is the name of the event that follows a point, for Calls, Wait and Handle.
func Event(point string) string { return "event:" + point }

func (p *Puppet) record(c *Call) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls = append(p.calls, c)
}

// Calls lists what all the puppet's processes received, oldest first. name is a
// point for its intercepts, an [Event], a method, or "" for everything. Only
// calls whose payload holds every part are listed.
func (p *Puppet) Calls(name string, parts ...string) []*Call {
	p.mu.Lock()
	defer p.mu.Unlock()
	var found []*Call
	for _, c := range p.calls {
		if (name == "" || name == c.name || name == c.Method) && c.Has(parts...) {
			found = append(found, c)
		}
	}
	return found
}

// Sequence lists the calls received that have one of the names, in order.
func (p *Puppet) Sequence(names ...string) []string {
	var found []string
	for _, c := range p.Calls("") {
		if slices.Contains(names, c.name) {
			found = append(found, c.name)
		}
	}
	return found
}

// Wait returns the first call that [Puppet.Calls] would list.
func (p *Puppet) Wait(name string, parts ...string) *Call {
	p.t.Helper()
	return p.WaitN(1, name, parts...)[0]
}

// WaitN waits until [Puppet.Calls] lists at least n calls, and returns them.
func (p *Puppet) WaitN(n int, name string, parts ...string) []*Call {
	p.t.Helper()
	p.until(fmt.Sprintf("%d of %s with %q", n, name, parts), func() bool { return len(p.Calls(name, parts...)) >= n })
	return p.Calls(name, parts...)
}

// Never fails the test if such a call has arrived so far.
func (p *Puppet) Never(name string, parts ...string) {
	p.t.Helper()
	if found := p.Calls(name, parts...); len(found) > 0 {
		p.t.Errorf("%s should not have received %v", p.Name, found)
	}
}

// Processes lists every process that the host started, oldest first.
func (p *Puppet) Processes() []*Process {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.processes)
}

// Running waits until the newest process is alive and past its handshake.
func (p *Puppet) Running() *Process {
	p.t.Helper()
	var newest *Process
	p.until("a finished handshake", func() bool {
		all := p.Processes()
		if len(all) == 0 {
			return false
		}
		newest = all[len(all)-1]
		return newest.ready.Load() && newest.Alive()
	})
	return newest
}

// WaitChild returns the first child started by [Process.Spawn].
func (p *Puppet) WaitChild() *Process {
	p.t.Helper()
	p.until("a child", func() bool { return len(p.spawned()) > 0 })
	return p.spawned()[0]
}

func (p *Puppet) spawned() []*Process {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.children)
}

// WaitGone waits until none of the puppet's processes or their children runs.
func (p *Puppet) WaitGone() {
	p.t.Helper()
	p.until("its processes to end", func() bool {
		return !slices.ContainsFunc(append(p.Processes(), p.spawned()...), (*Process).Alive)
	})
}

func (p *Puppet) until(what string, cond func() bool) {
	p.t.Helper()
	if await.True(cond) {
		return
	}
	var got strings.Builder
	calls := p.Calls("")
	for _, c := range calls[max(0, len(calls)-30):] {
		fmt.Fprintf(&got, "\n  [%d] %v", c.PID, c)
	}
	p.t.Fatalf("%s waited in vain for %s; it received:%s", p.Name, what, &got)
}
