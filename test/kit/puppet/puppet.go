// Package puppet is a sidecar that runs as a real child of the host and is
// scripted from a test with closures. The child is a relay that passes its
// stdio to the test. Any frame from the host that Reasonix's SDK would refuse
// fails the test.
//
//	guard := puppet.New(t, "guard", dir)
//	guard.Required = true
//	guard.On("input.receive", puppet.When("secret", puppet.Block("no secrets")))
//	guard.Install(relay)
//
// It is part of reasonix-ls and not for outside use.
package puppet

import (
	"encoding/json"
	"fmt"
	"net"
	"slices"
	"sync"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// RelayPackage is the program to build and pass to [Puppet.Install].
const RelayPackage = "github.com/reasonix-ls/reasonix-ls/test/kit/puppet/relay"

// Object is a JSON object.
type Object = map[string]any

// Puppet is a plugin and every process that the host starts for it. Set its
// fields and its subscriptions before Install; handlers can change at any time.
type Puppet struct {
	Name string
	Dir  string // the plugin's folder

	Form     Form
	Required bool
	Priority int
	Timeout  int // of one intercept, in milliseconds

	// These are laid over what the puppet would write or say by itself. A nil
	// value removes that member.
	Manifest, Runtime, Handshake Object

	// Stubborn processes ignore shutdown, the end of stdin and polite signals.
	Stubborn bool

	t        testing.TB
	listener net.Listener

	mu         sync.Mutex
	declared   extension.Declaration
	handlers   map[string]Handler
	processes  []*Process
	children   []*Process
	calls      []*Call
	violations []string
}

// New returns a puppet that will live in dir. When the test ends it reports the
// host's violations and ends its processes.
func New(t testing.TB, name, dir string) *Puppet {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	p := &Puppet{Name: name, Dir: dir, t: t, listener: listener, handlers: map[string]Handler{}}
	t.Cleanup(p.close)
	return p
}

// On subscribes to a point and rules on its intercepts with h.
func (p *Puppet) On(point string, h Handler) *Puppet {
	return p.Watch(point).Handle(point, h)
}

// Watch subscribes to points. With no handler, their intercepts pass.
func (p *Puppet) Watch(points ...string) *Puppet {
	return p.declare(func(d *extension.Declaration) {
		for _, point := range points {
			if !slices.Contains(d.Subscriptions, point) {
				d.Subscriptions = append(d.Subscriptions, point)
			}
		}
	})
}

// Own claims a slot. Rule on the slot's points with Handle.
func (p *Puppet) Own(slot string) *Puppet {
	return p.declare(func(d *extension.Declaration) { d.Replaces = append(d.Replaces, slot) })
}

// Action declares an action. A nil h accepts it.
func (p *Puppet) Action(id, label string, h Handler) *Puppet {
	return p.declare(func(d *extension.Declaration) {
		d.UIActions = append(d.UIActions, extension.UIActionDecl{ActionID: id, Label: label})
	}).Handle(extension.MethodUIAction+" "+id, h)
}

// Tool declares a tool that takes any object.
func (p *Puppet) Tool(name string, h Handler) *Puppet {
	return p.declare(func(d *extension.Declaration) {
		d.Tools = append(d.Tools, name)
		d.ToolSpecs = append(d.ToolSpecs, extension.ToolSpec{
			Name: name, Description: "The tool " + name + ".", InputSchema: json.RawMessage(`{"type":"object"}`),
		})
	}).Handle(extension.MethodToolCall+" "+name, h)
}

// Handle sets the handler of a point or of a whole method, requests and
// notifications alike, and declares nothing.
func (p *Puppet) Handle(name string, h Handler) *Puppet {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.handlers[name] = h
	return p
}

// OnStart runs f in each new process, straight after its handshake.
func (p *Puppet) OnStart(f func(*Process)) *Puppet {
	return p.Handle(extension.MethodInitialized, func(c *Call) any {
		f(c.Process)
		return nil
	})
}

func (p *Puppet) declare(change func(*extension.Declaration)) *Puppet {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.declared)
	return p
}

func (p *Puppet) declaration() extension.Declaration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.declared
}

func (p *Puppet) violation(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.violations = append(p.violations, fmt.Sprintf(format, args...))
}

func (p *Puppet) close() {
	_ = p.listener.Close()
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, proc := range slices.Concat(p.processes, p.children) {
		_ = proc.conn.Close()
	}
	for _, v := range p.violations {
		p.t.Errorf("the host broke the protocol with %s: %s", p.Name, v)
	}
}

// encode panics on a value with no JSON form, which is a mistake in a test.
func encode(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// overlay lays over on base, leaving out members that are nil there.
func overlay(base, over Object) Object {
	for name, value := range over {
		base[name] = value
		if value == nil {
			delete(base, name)
		}
	}
	return base
}
