package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

const (
	turns = 100
	rest  = 2 * time.Second // before memory is read
)

// turnPoints are the intercepts of a turn with no tool call. The first three have small payloads.
var turnPoints = []string{extension.PointInputReceive, extension.PointAgentBeforeStart, extension.PointProviderResponse,
	extension.PointContextPrepare, extension.PointProviderRequest}

// timeTurns holds one conversation through the chain of sidecars, in a new home.
func timeTurns(c contender) error {
	in, err := c.withChain()
	if err != nil {
		return err
	}
	err = in.run(func(p *process) error {
		if err := errors.Join(c.open(p), c.readMemory(p, idleMemory)); err != nil {
			return err
		}
		for i := range turns {
			if err := c.turn(p, fmt.Sprintf("What does function %d do?", i)); err != nil {
				return fmt.Errorf("turn %d: %w", i+1, err)
			}
		}
		return c.readMemory(p, usedMemory)
	})
	if err != nil {
		return err
	}
	return c.hops(in.dir)
}

func (c contender) readMemory(p *process, m measure) error {
	time.Sleep(rest)
	size, err := resident(p.pid)
	c.add(m, size)
	return err
}

func (c contender) turn(p *process, prompt string) error {
	a, err := p.ask(prompt)
	if err != nil {
		return err
	}
	if string(a.text) != chatAnswer {
		return fmt.Errorf("the answer was %q", a.text)
	}
	c.add(firstText, milliseconds(a.first))
	c.add(wholeTurn, milliseconds(a.whole))
	if c.host == (ours{}) {
		return checkStored(p, prompt)
	}
	return nil
}

// checkStored makes sure that the turn which was just answered is on the disk.
func checkStored(p *process, prompt string) error {
	path := filepath.Join(p.dir, "ls", "history", p.conversation+".jsonl")
	if err := checkSynced(path); err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if _, after, _ := bytes.Cut(data, []byte(prompt)); err == nil && !bytes.Contains(after, []byte(chatAnswer)) {
		return errors.New("it was answered before it was stored")
	}
	return err
}

// hops reads the sidecars' logs. Each must have seen every intercept of every
// turn, after the sidecar before it.
func (c contender) hops(dir string) error {
	var before map[string][]int64
	for _, name := range chain {
		seen, err := arrivals(filepath.Join(dir, name+".log"))
		if err != nil {
			return err
		}
		for i, point := range turnPoints {
			if len(seen[point]) != turns {
				return fmt.Errorf("under %s, %s saw %s %d times in %d turns", c.program(), name, point, len(seen[point]), turns)
			}
			for turn, earlier := range before[point] {
				if hop := seen[point][turn] - earlier; hop <= 0 {
					return fmt.Errorf("under %s, %s saw %s out of order", c.program(), name, point)
				} else if i < 3 {
					c.add(oneHop, float64(hop)/1000)
				}
			}
		}
		before = seen
	}
	return nil
}

// arrivals gives the times at which a sidecar got each point, in nanoseconds.
func arrivals(path string) (map[string][]int64, error) {
	data, err := os.ReadFile(path)
	seen := map[string][]int64{}
	for line := range strings.Lines(string(data)) {
		var point string
		var at int64
		if _, err := fmt.Sscan(line, &point, &at); err != nil {
			return nil, err
		}
		seen[point] = append(seen[point], at)
	}
	return seen, err
}
