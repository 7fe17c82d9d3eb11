package puppet

import (
	"bytes"
	"encoding/gob"
	"net"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet/control"
)

// Process is one run of a puppet, or a child that it spawned. Any goroutine may
// call its methods, which do nothing once it has ended.
type Process struct {
	control.Hello

	puppet *Puppet
	conn   net.Conn
	gone   chan struct{}
	ready  atomic.Bool // the host has sent initialized

	orderMu sync.Mutex
	orders  *gob.Encoder

	mu      sync.Mutex
	init    extension.InitializeParams
	lastID  int
	pending map[int]chan envelope
	streams map[string]*Stream

	// Only the reader uses these.
	phase phase
	seqs  map[uint64]bool
}

// Alive reports whether the process still runs.
func (p *Process) Alive() bool {
	select {
	case <-p.gone:
		return false
	default:
		return true
	}
}

// Getenv returns a variable of the process's environment.
func (p *Process) Getenv(name string) string {
	for _, entry := range p.Env {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// Init is what the host opened the handshake with.
func (p *Process) Init() extension.InitializeParams {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.init
}

// Stdout writes text as it is; no newline is added.
func (p *Process) Stdout(text string) {
	p.order(control.Order{Verb: control.Stdout, Data: []byte(text)})
}

// Stderr writes one line.
func (p *Process) Stderr(line string) {
	p.order(control.Order{Verb: control.Stderr, Data: []byte(line + "\n")})
}

// Exit ends the process with a status, after what it was told to write.
func (p *Process) Exit(code int) { p.order(control.Order{Verb: control.Exit, Code: code}) }

// StopReading leaves stdin unread for good, once the read in progress returns.
func (p *Process) StopReading() { p.order(control.Order{Verb: control.StopReading}) }

// Spawn starts a child that holds stdout and stderr open and never exits by
// itself. See [Puppet.WaitChild].
func (p *Process) Spawn() { p.order(control.Order{Verb: control.Spawn}) }

func (p *Process) order(o control.Order) {
	p.orderMu.Lock()
	defer p.orderMu.Unlock()
	_ = p.orders.Encode(o) // fails only when the process has ended
}

func (p *Puppet) accept() {
	for {
		conn, err := p.listener.Accept()
		if err != nil {
			return
		}
		go p.attach(conn)
	}
}

func (p *Puppet) attach(conn net.Conn) {
	proc := &Process{
		puppet: p, conn: conn, orders: gob.NewEncoder(conn), gone: make(chan struct{}),
		pending: map[int]chan envelope{}, streams: map[string]*Stream{}, seqs: map[uint64]bool{},
	}
	defer close(proc.gone)
	defer func() { _ = conn.Close() }()
	in := gob.NewDecoder(conn)
	if in.Decode(&proc.Hello) != nil {
		return
	}
	if p.Stubborn {
		proc.order(control.Order{Verb: control.IgnoreSignals})
	}
	p.mu.Lock()
	if proc.Child {
		p.children = append(p.children, proc)
	} else {
		p.processes = append(p.processes, proc)
	}
	p.mu.Unlock()
	proc.read(in)
}

// read returns when the process has ended.
func (p *Process) read(in *gob.Decoder) {
	var line []byte
	for {
		var input control.Input
		if in.Decode(&input) != nil {
			return
		}
		if len(input.Data) == 0 && !p.puppet.Stubborn {
			go p.Exit(0)
		}
		for piece := range bytes.Lines(input.Data) {
			line = append(line, piece...)
			if line[len(line)-1] == '\n' {
				p.receive(line)
				line = nil
			}
		}
	}
}
