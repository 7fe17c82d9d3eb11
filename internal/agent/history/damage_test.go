package history

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// goldenLines returns the header of the golden file, and the lines of its turns.
func goldenLines(t *testing.T) (head, turns string) {
	head, turns, _ = strings.Cut(strings.ReplaceAll(contents(t, golden), "\r\n", "\n"), "\n")
	return head, turns
}

func TestADamagedHeaderCostsNoTurn(t *testing.T) {
	head, turns := goldenLines(t)
	for name, start := range map[string]string{
		"missing":         "",
		"blank":           "\n",
		"zeroed":          strings.Repeat("\x00", len(head)) + "\n",
		"cut":             head[:50] + "\n",
		"split":           head[:20] + "\n" + head[20:] + "\n",
		"another format":  strings.Replace(head, "history", "histnry", 1) + "\n",
		"version as text": strings.Replace(head, ":1", `:"1"`, 1) + "\n",
		"title as number": `{"format":"reasonix-ls/history","version":1,"title":5}` + "\n",
	} {
		t.Run(name, func(t *testing.T) {
			s := holding(t, start+turns)
			list, err := s.List()
			must(t, err)
			equal(t, len(list), 1)
			equal(t, list[0].Title+" "+list[0].Root, "What is in a.go? /src/app")

			equal(t, add(t, open(t, s, "c"), Turn{Prompt: "next"}), goldenTurns)
			equal(t, read(t, s, "c"), []Turn{goldenTurns[0], goldenTurns[1], {Prompt: "next"}})
			equal(t, strings.HasPrefix(contents(t, s.log("c").Path()), start+turns), true)
		})
	}
}

func TestADamagedHeaderOfALaterFormatIsRefused(t *testing.T) {
	_, turns := goldenLines(t)
	_, err := holding(t, `{"format":"reasonix-ls/history","version":99,"tit`+"\n"+turns).Open("c")
	equal(t, strings.Contains(fmt.Sprint(err), "format 99"), true)
}

func TestADamagedMemberCostsOnlyItself(t *testing.T) {
	head, turns := goldenLines(t)
	for _, c := range []struct {
		good, bad string
		lose      func(*Turn)
	}{
		{`"2026-03-01T09:30:00Z"`, `"2026-13-01T09:30:00Z"`, func(turn *Turn) { turn.Time = time.Time{} }},
		{`"2026-03-01T09:30:00Z"`, `1772357400`, func(turn *Turn) { turn.Time = time.Time{} }},
		{`"tokens":60`, `"tokens":6e99`, func(turn *Turn) { turn.Tokens = 0 }},
		{`"rules":"Use tabs."`, `"rules":[]`, func(turn *Turn) { turn.Rules = nil }},
		{`"role":"tool"`, `"role":7`, func(turn *Turn) { turn.Messages = nil }},
	} {
		first := goldenTurns[0]
		c.lose(&first)
		s := holding(t, head+"\n"+strings.Replace(turns, c.good, c.bad, 1))
		equal(t, read(t, s, "c"), []Turn{first, goldenTurns[1]})
	}
}
