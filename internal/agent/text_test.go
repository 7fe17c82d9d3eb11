package agent

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

func TestCommandIsSplitFromItsArguments(t *testing.T) {
	for text, want := range map[string][2]string{
		"/p:run":            {"/p:run", ""},
		"  /p:run\n a  b\n": {"/p:run", "a  b"},
		"/p:agent:x\tgo":    {"/p:agent:x", "go"},
		"":                  {"", ""},
	} {
		if name, args := splitCommand(text); [2]string{name, args} != want {
			t.Errorf("%q: got %q and %q", text, name, args)
		}
	}
	want := map[string]string{"arg1": "one", "k": "v=w", "arg2": "=x", "empty": ""}
	if got := actionArguments("one k=v=w  =x\nempty="); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestMentionsAreFoundInAnyProse(t *testing.T) {
	words := []struct{ typed, name string }{
		{"see", ""}, {"me@example.com", ""}, {"@", ""}, {"@a.go", "a.go"}, {`@"my file.txt"`, "my file.txt"}, {"(@src/é.go", "src/é.go"},
	}
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 1))
		text, want := "", []string(nil)
		for range r.IntN(6) {
			word := words[r.IntN(len(words))]
			text += word.typed + []string{" ", "\n", "\t"}[r.IntN(3)]
			if word.name != "" {
				want = append(want, word.name)
			}
		}
		if got := mentionsIn(text); !slices.Equal(got, want) {
			t.Fatalf("seed %d: %q gave %q", seed, text, got)
		}
	}
}

func TestTranscriptFitsItsBudgetAndKeepsShortMessages(t *testing.T) {
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 2))
		messages := make([]extension.Message, 1+r.IntN(8))
		for i := range messages {
			piece := []string{"word ", "line\n", "字"}[r.IntN(3)]
			messages[i] = extension.Message{Role: extension.RoleUser, Content: strings.Repeat(piece, r.IntN(2)*r.IntN(400)) + "end"}
		}
		budget := 100*len(messages) + r.IntN(4000)
		got := transcript(messages, budget)
		if len(got) > budget+16*len(messages) || !utf8.ValidString(got) || strings.Count(got, "[user]") != len(messages) {
			t.Fatalf("seed %d: %d bytes for a budget of %d:\n%s", seed, len(got), budget, got)
		}
		for _, m := range messages {
			if entry := "[user]\n" + m.Content; len(entry) <= budget/len(messages) && !strings.Contains(got, entry) {
				t.Fatalf("seed %d: %q was cut", seed, entry)
			}
		}
	}
}

func TestStoredCallsAreWellFormed(t *testing.T) {
	wellNamed := regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)
	for _, name := range []string{"read_file", "Mcp-1", "", "a b", "a.b", "读", "\u212a", strings.Repeat("a", 65)} {
		for _, arguments := range []string{`{"a":1}`, `{}`, `{"a":`, `[1]`, `null`, `"x"`} {
			calls := []extension.ToolCall{{ID: "1", Name: name, Arguments: arguments}}
			got := storable(calls)[0]
			isObject := func(s string) bool { return strings.HasPrefix(s, "{") && json.Valid([]byte(s)) }
			if !wellNamed.MatchString(got.Name) || wellNamed.MatchString(name) != (got.Name == name) || got.ID != "1" ||
				!isObject(got.Arguments) || isObject(arguments) != (got.Arguments == arguments) || calls[0].Name != name {
				t.Errorf("%q with %s became %+v", name, arguments, got)
			}
		}
	}
}
