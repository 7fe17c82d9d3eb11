package history

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+.300v, want %+.300v", got, want)
	}
}

// add appends turns under one lock, and returns what the lock found.
func add(t *testing.T, log *Log, turns ...Turn) []Turn {
	t.Helper()
	fresh, err := log.Lock(t.Context())
	must(t, err)
	defer log.Unlock()
	for _, turn := range turns {
		must(t, log.Append(turn))
	}
	return fresh
}

func open(t *testing.T, s Store, id string) *Log {
	t.Helper()
	log, err := s.Open(id)
	must(t, err)
	return log
}

func read(t *testing.T, s Store, id string) []Turn {
	t.Helper()
	turns, err := s.Read(id)
	must(t, err)
	return turns
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

// holding returns a store whose conversation "c" has that text.
func holding(t *testing.T, text string) Store {
	s := Store{t.TempDir()}
	must(t, os.WriteFile(filepath.Join(s.Dir, "c.jsonl"), []byte(text), 0o600))
	return s
}

// golden is a file that users have. Never change it: every release must read it.
const golden = "testdata/version1.jsonl"

var goldenTurns = []Turn{{
	Time: time.Date(2026, 3, 1, 9, 30, 0, 0, time.UTC), Prompt: "What is in\na.go?",
	Model: "acme/big", Root: "/src/app", Rules: new("Use tabs."), Tokens: 60,
	Messages: []extension.Message{
		{Role: "user", Content: "What is in\na.go?", Images: []string{"data:image/png;base64,AA=="}},
		{Role: "assistant", ReasoningContent: "Read it.", ReasoningSignature: "r1", ToolCalls: []extension.ToolCall{
			{ID: "c1", Name: "read_file", Arguments: `{"path": "a.go"}`, ThoughtSignature: "t1"},
		}},
		{Role: "tool", Content: "package a\r\n", ToolCallID: "c1", Name: "read_file"},
		{Role: "assistant", Content: "Package a."},
	},
	Usage: inference.Totals{
		Requests: 2, PromptTokens: 90, CompletionTokens: 10, TotalTokens: 100, CacheHitTokens: 30,
		CacheMissTokens: 60, ReasoningTokens: 3, Estimated: 1, Cost: map[string]float64{"USD": 0.25},
	},
}, {
	Prompt: "Go on", Rules: new(""), Outcome: "stopped",
	Messages: []extension.Message{{Role: "user", Content: "Go on"}},
	Context:  []extension.Message{{Role: "user", Content: "Summary"}},
}}

func TestVersion1IsRead(t *testing.T) {
	text := strings.ReplaceAll(contents(t, golden), "\r\n", "\n")
	for name, text := range map[string]string{
		"as written":         text,
		"unknown members":    strings.ReplaceAll(text, "}\n", `,"later":[{}]}`+"\n"),
		"saved by an editor": "\ufeff" + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\r\n"),
	} {
		t.Run(name, func(t *testing.T) { equal(t, read(t, holding(t, text), "c"), goldenTurns) })
	}
}

func TestVersion1IsWritten(t *testing.T) {
	log := Store{t.TempDir()}.Create("c")
	add(t, log, goldenTurns...)
	equal(t, contents(t, log.Path()), strings.ReplaceAll(contents(t, golden), "\r\n", "\n"))
}

func TestTextRoundTrips(t *testing.T) {
	s := Store{t.TempDir()}
	text := "\ufeff<&>\x00\x1b\r\n\u2028\"\\u0041 e\u0301 😀" + strings.Repeat("long ", 1<<18)
	add(t, s.Create("c"), Turn{Prompt: text, Context: []extension.Message{}}, Turn{Prompt: "a\xffb"})
	equal(t, read(t, s, "c"), []Turn{{Prompt: text, Context: []extension.Message{}}, {Prompt: "a\ufffdb"}})
}

func TestAWriteTornAtAnyByteCostsOnlyItsTurn(t *testing.T) {
	first, second, next := Turn{Prompt: "é"}, Turn{Prompt: "two"}, Turn{Prompt: "next"}
	whole := Store{t.TempDir()}.Create("c")
	add(t, whole, first, second)
	text := contents(t, whole.Path())
	for size := range len(text) {
		var want []Turn
		if strings.Count(text[:size], "}") == 2 {
			want = []Turn{first}
		} else if size == len(text)-1 {
			want = []Turn{first, second}
		}
		s := holding(t, text[:size])
		other := open(t, s, "c")
		equal(t, add(t, other), want)
		equal(t, add(t, open(t, s, "c"), next), want)
		equal(t, add(t, other), []Turn{next})
		equal(t, read(t, s, "c"), append(want, next))
	}
}

func TestAFileCutShortWhileOpenTakesNewTurns(t *testing.T) {
	s := Store{t.TempDir()}
	log := s.Create("c")
	add(t, log, Turn{Prompt: "one"}, Turn{Prompt: "two"})
	must(t, os.Truncate(log.Path(), int64(len(contents(t, log.Path()))-5)))
	equal(t, add(t, log, Turn{Prompt: "three"}), nil)
	equal(t, read(t, s, "c"), []Turn{{Prompt: "one"}, {Prompt: "three"}})
}

func TestAnUnknownFormatIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"format":"reasonix-ls/history","version":2}` + "\n": "format 2",
		"notes\n": "not the header",
	} {
		s := holding(t, text)
		_, openErr := s.Open("c")
		_, readErr := s.Read("c")
		_, lockErr := s.log("c").Lock(t.Context())
		for _, err := range []error{openErr, readErr, lockErr} {
			equal(t, strings.Contains(fmt.Sprint(err), want), true)
		}
		equal(t, contents(t, s.log("c").Path()), text)
	}
}

func TestAnIDIsAPlainName(t *testing.T) {
	outer := holding(t, contents(t, golden))
	s := Store{filepath.Join(outer.Dir, "history")}
	for _, id := range []string{"", "../c", `..\c`, "a/../../c", "a\x00b", strings.Repeat("a", 65)} {
		_, err := s.Open(id)
		equal(t, errors.Is(err, ErrNotFound), true)
		equal(t, errors.Is(s.Delete(t.Context(), id), ErrNotFound), true)
		log := s.Create(id)
		_, err = log.Lock(t.Context())
		must(t, err)
		equal(t, log.Append(Turn{}) != nil, true)
	}
	entries, _ := os.ReadDir(outer.Dir)
	equal(t, len(entries), 1)
}

func TestEachWriterSeesEveryTurnOnce(t *testing.T) {
	s := Store{t.TempDir()}
	add(t, s.Create("c"), Turn{})
	var writers sync.WaitGroup
	for range 4 {
		log := open(t, s, "c")
		writers.Go(func() {
			seen := 0
			for range 10 {
				fresh, err := log.Lock(t.Context())
				seen += len(fresh)
				if err := errors.Join(err, log.Append(Turn{Tokens: seen})); err != nil {
					t.Error(err)
				}
				seen++
				log.Unlock()
			}
		})
	}
	writers.Wait()
	turns := read(t, s, "c")
	equal(t, len(turns), 41)
	for i, turn := range turns {
		equal(t, turn.Tokens, i)
	}
}

func TestDeleteWaitsForATurnAndLeavesNothing(t *testing.T) {
	s := Store{t.TempDir()}
	log := s.Create("c")
	_, err := log.Lock(t.Context())
	must(t, errors.Join(err, log.Append(Turn{})))
	brief, cancel := context.WithTimeout(t.Context(), 3*lockRetry)
	defer cancel()
	equal(t, errors.Is(s.Delete(brief, "c"), context.DeadlineExceeded), true)
	log.Unlock()
	must(t, s.Delete(t.Context(), "c"))
	_, err = log.Lock(t.Context())
	equal(t, errors.Is(err, ErrNotFound), true)
	entries, _ := os.ReadDir(s.Dir)
	equal(t, len(entries), 0)
}

func TestListIsNewestFirst(t *testing.T) {
	s := holding(t, "not a conversation\n")
	add(t, s.Create("unused"))
	var want []Summary
	for i, id := range []string{"b", "d", "a"} {
		log, updated := s.Create(id), time.Unix(int64(1e9-10*i), 0)
		add(t, log, Turn{Prompt: " x\n" + strings.Repeat("é", 99), Root: "/r"}, Turn{Prompt: "later"})
		must(t, os.Chtimes(log.Path(), updated, updated))
		want = append(want, Summary{id, "x " + strings.Repeat("é", 78), "/r", updated})
	}
	got, err := s.List()
	must(t, err)
	equal(t, got, want)
}
