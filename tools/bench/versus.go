package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"time"
)

const (
	rounds = 3  // of the turns and of the relay, for each host
	starts = 41 // for each host
)

// errSkipped marks a benchmark that can't run here, which is no failure.
var errSkipped = errors.New("skipped")

// measure is one line of the comparison. We must do factor times better.
type measure struct {
	label, unit string
	factor      float64
}

var (
	startUp    = measure{"spawn to initialize", "ms", 8}
	firstText  = measure{"prompt to first text", "ms", 5}
	wholeTurn  = measure{"whole turn", "ms", 8}
	oneHop     = measure{"one small intercept", "µs", 1}
	relayed    = measure{"chunks relayed", "thousand a second", 10}
	idleMemory = measure{"memory, idle", "MiB", 3.3}
	usedMemory = measure{"memory after 100 turns", "MiB", 3.5}
)

// readings are one host's samples.
type readings map[measure][]float64

func (r readings) add(m measure, value float64) { r[m] = append(r[m], value) }

func (r readings) median(m measure) float64 { return slices.Sorted(slices.Values(r[m]))[len(r[m])/2] }

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// contender is a host in a comparison.
type contender struct {
	host
	readings
	dir  string // for its scratch homes
	mock *model
}

// versus makes a benchmark that runs work with us and Reasonix, in that order,
// and compares the medians of their readings.
func versus(work func([]contender) error, measures ...measure) func() ([]figure, error) {
	return func() ([]figure, error) {
		if err := mayRunReasonix(); err != nil {
			return nil, err
		}
		dir, err := os.MkdirTemp("", "reasonix-ls-bench")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		mock := chatModel()
		defer mock.Close()
		us, them := contender{ours{}, readings{}, dir, mock}, contender{theirs{}, readings{}, dir, mock}
		if err := work([]contender{us, them}); err != nil {
			return nil, err
		}
		var figures []figure
		for _, m := range measures {
			figures = append(figures, m.compare(us.median(m), them.median(m)))
		}
		return figures, nil
	}
}

func (m measure) compare(us, them float64) figure {
	better := them / us
	if m == relayed {
		better = us / them
	}
	return figure{
		label: m.label, value: fmt.Sprintf("%.2fx", better), target: fmt.Sprintf("at least %gx", m.factor), missed: better < m.factor,
		detail: fmt.Sprintf("%.4g against %.4g %s", us, them, m.unit),
	}
}

// mayRunReasonix keeps a program that is not ours off the network.
func mayRunReasonix() error {
	if *reasonixPath == "" {
		return fmt.Errorf("%w: it takes Reasonix in a network namespace, which scripts/bench sets up where it can", errSkipped)
	}
	links, err := net.Interfaces()
	if slices.ContainsFunc(links, func(l net.Interface) bool { return l.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp }) {
		return fmt.Errorf("%w: Reasonix is run only where loopback is the one network; use scripts/bench", errSkipped)
	}
	return err
}

// inRounds runs work with each host alternately, several times over.
func inRounds(work func(contender) error) func([]contender) error {
	return func(both []contender) error {
		for i := range rounds * len(both) {
			if err := work(both[i%len(both)]); err != nil {
				return err
			}
		}
		return nil
	}
}

// withChain installs the four sidecars, and runs a first session, which is slower than later ones.
func (c contender) withChain() (*installation, error) {
	in, err := install(c.host, c.dir, c.mock.URL, "", chain...)
	if err != nil {
		return nil, err
	}
	return in, in.run(c.open)
}

func timeStarts(both []contender) error {
	homes := make([]*installation, len(both))
	for i := range starts * len(both) {
		side := i % len(both)
		c := both[side]
		var err error
		if homes[side] == nil {
			homes[side], err = c.withChain()
		}
		if err == nil {
			err = homes[side].run(func(p *process) error { c.add(startUp, milliseconds(p.startUp)); return nil })
		}
		if err != nil {
			return err
		}
	}
	return nil
}
