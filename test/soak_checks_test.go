//go:build linux

package test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/await"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// soakHeapSlack allows for the bounded caches, which are empty at the start.
const soakHeapSlack = 2 << 20

// soakLevel is what the server holds.
type soakLevel struct{ Goroutines, Descriptors, Children, HeapBytes int }

func (s *soak) level() soakLevel {
	s.model.HangUp() // The server would keep idle connections for a while.
	var status struct{ Runtime soakLevel }
	s.Run("status", obj{"runtime": true}).Into(&status)
	level, pid := status.Runtime, strconv.Itoa(s.Process().Pid)
	level.Descriptors = len(s.descriptors())
	processes, err := filepath.Glob("/proc/[0-9]*/status")
	must(s.t, err)
	for _, path := range processes {
		if data, err := os.ReadFile(path); err == nil && strings.Contains(string(data), "\nPPid:\t"+pid+"\n") {
			level.Children++
		}
	}
	return level
}

// descriptors lists what the server has open.
func (s *soak) descriptors() []string {
	links, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", s.Process().Pid))
	must(s.t, err)
	for i, link := range links {
		links[i], _ = os.Readlink(link) // It may have been closed since.
	}
	return links
}

// restingLevel is the level once the counts have stopped moving. A first turn
// opens the usage file, which the server keeps open.
func (s *soak) restingLevel() (level soakLevel) {
	s.says("ready")
	s.ask("warm up")
	s.checkDocuments()
	var steady int
	s.Until("the server to rest", func() bool {
		last := level
		level = s.level()
		last.HeapBytes, steady = level.HeapBytes, steady+1
		if last != level {
			steady = 0
		}
		return steady == 5
	})
	if level.Children < s.sidecars || level.Descriptors == 0 || level.Goroutines == 0 || level.HeapBytes == 0 {
		s.t.Fatalf("%+v is not the level of a server with %d sidecars", level, s.sidecars)
	}
	return level
}

func (s *soak) checkLevel(before soakLevel) {
	for _, b := range s.Shown() {
		b.Close()
	}
	var after soakLevel
	if !await.True(func() bool {
		after = s.level()
		return after.Goroutines <= before.Goroutines && after.Descriptors <= before.Descriptors &&
			after.Children == before.Children && after.HeapBytes <= before.HeapBytes+soakHeapSlack
	}) {
		s.t.Errorf("the server did not return to its starting level; it has open:\n%s", strings.Join(s.descriptors(), "\n"))
	}
	s.t.Logf("before %+v", before)
	s.t.Logf("after  %+v", after)
}

// checkDocuments has the witness compare each text that the server loads with the editor's.
func (s *soak) checkDocuments() {
	witness := s.puppets[1]
	defer witness.Handle(extension.PointResourceLoad, nil)
	witness.Handle(extension.PointResourceLoad, func(c *puppet.Call) any {
		if b := s.Buffer(c.Get("uri")); b == nil || b.Text() != c.Get("text") {
			return puppet.Block(fmt.Sprintf("the server has another text: %q", c.Get("text")))(c)
		}
		return puppet.Block("the texts are equal")(c)
	})
	for i := range s.documents {
		s.try("compare", obj{"uri": s.uri(soakFile(i))}).Refused("the texts are equal")
	}
}

// checkTurnsEnded expects one end for each turn that a rich client saw start.
func (s *soak) checkTurnsEnded() {
	open := map[string]int{}
	for _, m := range s.Received("reasonix/turn") {
		var event struct{ TurnID, Kind string }
		must(s.t, json.Unmarshal(m.Params, &event))
		switch event.Kind {
		case "start":
			open[event.TurnID]++
		case "done", "stopped", "error":
			open[event.TurnID]--
		}
	}
	for id, n := range open {
		if n != 0 {
			s.t.Errorf("turn %s has %d more starts than ends", id, n)
		}
	}
}

// checkHistory asks a second server, which has only the disk, for every finished turn.
func (s *soak) checkHistory() {
	first := s.Editor
	defer func() { s.Editor = first }()
	s.args = nil
	s.start()
	var found int
	for id, answers := range s.finished {
		var history struct {
			Turns []struct {
				Prompt, Outcome string
				Events          []struct{ Text string }
			}
		}
		s.Run("history", obj{"do": "read", "conversationId": id}).Into(&history)
		for job, answer := range answers {
			var copies int
			for _, turn := range history.Turns {
				if n := len(turn.Events); strings.HasPrefix(turn.Prompt, job) && turn.Outcome == "done" && n > 0 && turn.Events[n-1].Text == answer {
					copies++
				}
			}
			found += copies
			if copies != 1 {
				s.t.Errorf("conversation %s has %s %d times", id, job, copies)
			}
		}
	}
	s.t.Logf("%d finished turns were read back from %d conversations", found, len(s.finished))
}

// deleteConversations drops what rightly grows with the run, so that the heap shows only leaks.
func (s *soak) deleteConversations() {
	var list struct {
		Conversations []struct{ ConversationID string }
	}
	s.Run("history", obj{"do": "list"}).Into(&list)
	ids := s.stopped
	for _, c := range list.Conversations {
		ids = append(ids, c.ConversationID)
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		s.Run("history", obj{"do": "delete", "conversationId": id}).OK()
	}
}
