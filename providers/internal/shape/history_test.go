package shape

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers/adapt"
)

// anyHistory has empty answers, calls with no name or id, reused ids, and results that are missing or stray.
func anyHistory(seed uint64) (history []extension.Message) {
	r := rand.New(rand.NewPCG(seed, 0))
	pick := func(values ...string) string { return values[r.IntN(len(values))] }
	for i := range r.IntN(12) {
		m := extension.Message{Role: pick("system", "user", "assistant", "assistant", "tool", "tool"), Content: fmt.Sprintf("<%d>", i)}
		switch m.Role {
		case "assistant":
			m.Content = pick("", " ", m.Content)
			for range r.IntN(3) {
				m.ToolCalls = append(m.ToolCalls, extension.ToolCall{ID: pick("", "a", "abcdefghi"), Name: pick("", "f"), Arguments: "{}"})
			}
		case "tool":
			m.ToolCallID = pick("", "a", "abcdefghi")
		}
		history = append(history, m)
	}
	return history
}

func TestAnyHistoryBecomesOneThatAStrictServerTakes(t *testing.T) {
	short := regexp.MustCompile(`^[A-Za-z0-9]{9}$`)
	for seed := range uint64(500) {
		for _, tools := range []adapt.Changes{0, adapt.NoTools} {
			history := anyHistory(seed)
			got := Adapted(extension.Request{Messages: WellFormed(history)}, adapt.ShortIDs|adapt.AlternatingRoles|tools).Messages
			fail := func(why string) { t.Fatalf("seed %d: %s\n%+v\n%+v", seed, why, history, got) }
			if !isWellFormed(got) || !reflect.DeepEqual(history, anyHistory(seed)) {
				fail("the result is malformed, or the input was changed")
			}
			ids, turns := map[string]bool{}, 0
			for i, m := range got {
				switch {
				case m.Role == "tool" && (tools != 0 || !short.MatchString(m.ToolCallID) || ids[m.ToolCallID]):
					fail("a result is unwanted, or has a bad id")
				case m.Role == "tool":
					ids[m.ToolCallID] = true
				case m.Role == "system" && i == 0, len(m.ToolCalls) > 0:
				case m.Role != []string{"user", "assistant"}[turns%2]:
					fail("the roles do not alternate")
				default:
					turns++
				}
			}
			for _, m := range history {
				if m.Role != "tool" && !strings.Contains(fmt.Sprint(got), m.Content) && strings.TrimSpace(m.Content) != "" {
					fail(m.Content + " was lost")
				}
			}
		}
	}
}
