//go:build linux

package test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

const (
	soakMaxDuration = 15 * time.Minute
	soakMaxSteps    = 10_000          // of one actor; the mocks keep all that they receive
	soakOvertime    = 2 * time.Minute // for a slow machine to meet the quotas
	soakReplyLimit  = time.Minute
)

// soakPlan is the size of a run. The seed fixes each actor's choices and the
// kind of editor, but not how the actors interleave.
type soakPlan struct {
	seed                uint64
	documents, sidecars int
	duration            time.Duration
	faultGap, reloadGap time.Duration // the longest pause before the next one
	quota, faultQuota   int           // the least count of each kind of success, and of fault
}

func TestSoakInBrief(t *testing.T) {
	each(t, map[string]uint64{"rich": 1, "plain": 2}, func(_ *testing.T, w *world, seed uint64) {
		runSoak(w, soakPlan{seed: seed, documents: 40, sidecars: 6, duration: 2 * time.Second,
			faultGap: 400 * time.Millisecond, reloadGap: time.Second, quota: 5, faultQuota: 1})
	})
}

func TestSoakInFull(t *testing.T) {
	if os.Getenv("SOAK_DURATION") == "" {
		t.Skip(`"make soak" runs it`)
	}
	duration, err := time.ParseDuration(os.Getenv("SOAK_DURATION"))
	if err != nil || duration <= 0 || duration > soakMaxDuration {
		t.Fatalf("DURATION must be a time such as 90s, and at most %s", soakMaxDuration)
	}
	seed := rand.Uint64N(1_000_000)
	if text := os.Getenv("SOAK_SEED"); text != "" {
		if seed, err = strconv.ParseUint(text, 10, 64); err != nil {
			t.Fatalf("SEED must be a whole number: %v", err)
		}
	}
	runSoak(newWorld(t), soakPlan{seed: seed, documents: 500, sidecars: 32, duration: duration,
		faultGap: 1500 * time.Millisecond, reloadGap: 8 * time.Second, quota: 25, faultQuota: 3})
}

// soak is one run, and what its actors have seen.
type soak struct {
	*world
	soakPlan

	mu       sync.Mutex
	counts   map[string]int
	jobs     int
	chats    [12]soakChat                 // more than the server keeps in memory
	finished map[string]map[string]string // the answers, by conversation and job
	stopped  []string                     // conversations whose only turn was stopped, perhaps before it was stored
}

func runSoak(w *world, plan soakPlan) {
	s := &soak{world: w, soakPlan: plan, counts: map[string]int{}, finished: map[string]map[string]string{}}
	s.setUp()
	w.t.Logf("seed %d: %s editor, %d documents, %d sidecars, %s", s.seed, w.opts.Profile, s.documents, s.sidecars, s.duration)
	before := s.restingLevel()
	s.mix()
	w.t.Log(s.totals())
	if w.t.Failed() {
		return
	}
	if unmet := s.unmet(); len(unmet) > 0 {
		w.t.Errorf("too few of: %s", strings.Join(unmet, ", "))
	}
	s.Begin("reload", nil).WaitFor(soakReplyLimit).OK()
	s.checkDocuments()
	s.checkTurnsEnded()
	s.checkHistory()
	s.deleteConversations()
	s.checkLevel(before)
}

func (s *soak) setUp() {
	if s.seed%2 == 1 {
		s.opts.Profile = editor.Rich
	}
	s.fimAuto("[permissions]", `bash = "allow"`, `write = "allow"`)
	s.addSidecars()
	s.model.Handle(s.unreliableModel())
	s.start()
	s.answerApprovals()
	for i := range s.documents {
		s.open(soakFile(i), soakText(i))
	}
}

// soakActor repeats a step, with a pause of up to gap before each.
type soakActor struct {
	gap  time.Duration
	step func(*rand.Rand)
}

// mix runs the actors until the time is up and the quotas are met.
func (s *soak) mix() {
	const gap = 30 * time.Millisecond
	actors := []soakActor{
		{gap, s.typing}, {gap, s.completing}, {gap, s.editing}, {gap, s.editing}, {gap, s.cancelling},
		{gap, s.chatting}, {gap, s.chatting}, {gap, s.usingTools}, {gap, s.usingTools},
		{s.faultGap, s.harming()}, {s.reloadGap, s.reloading},
	}
	began := time.Now()
	over := func() bool {
		spent := time.Since(began)
		return s.t.Failed() || spent > s.duration+soakOvertime || spent > s.duration && len(s.unmet()) == 0
	}
	defer s.review()()
	var all sync.WaitGroup
	for i, actor := range actors {
		all.Go(func() {
			r := rand.New(rand.NewPCG(s.seed, uint64(i)))
			for n := 0; n < soakMaxSteps && !over(); n++ {
				time.Sleep(soakUpTo(r, actor.gap))
				actor.step(r)
			}
		})
	}
	all.Wait()
}

func soakUpTo(r *rand.Rand, limit time.Duration) time.Duration {
	return time.Duration(r.Int64N(int64(limit)))
}

func (s *soak) count(what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts[what]++
}

// unmet lists what has not happened often enough for the run to prove anything.
func (s *soak) unmet() (kinds []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	need := func(least int, names ...string) {
		for _, name := range names {
			if s.counts[name] < least {
				kinds = append(kinds, name)
			}
		}
	}
	need(s.quota, "keystrokes", "completions shown", "chats answered", "tool chats answered", "edits applied",
		"turns cancelled", "model requests masked")
	need(s.faultQuota, "reloads done", "documents reopened", "streams cut", "streams stalled", "refusals naming the guard",
		"guard killed", "guard frozen", "optional sidecars killed", "optional sidecars frozen")
	for _, tool := range soakTools {
		need(s.faultQuota, "tool results: "+tool)
	}
	return kinds
}

func (s *soak) totals() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(s.counts)) {
		fmt.Fprintf(&text, "\n%8d %s", s.counts[name], name)
	}
	return "totals:" + text.String()
}
