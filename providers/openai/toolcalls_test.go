package openai

import (
	"fmt"
	"strings"
	"testing"
)

func TestCallsAreAssembledWhateverTheirIndexesAndIDs(t *testing.T) {
	piece := func(index int, id, name, arguments string) string {
		return tc(fmt.Sprintf(`{"index":%d,"id":%q,"function":{"name":%q,"arguments":%q}}`, index, id, name, arguments))
	}
	const x, y, quotedX = `{"x":1}`, `{"y":2}`, `"{\"x\": 1}"`
	for name, c := range map[string]struct {
		events []string
		want   string
	}{
		"the id changes":       {[]string{piece(0, "a", "f", ""), piece(0, "b", "", `{"x"`), piece(0, "c", "", ":1}")}, "f" + x},
		"interleaved, new ids": {[]string{piece(0, "a", "f", ""), piece(1, "b", "g", ""), piece(0, "c", "", x), piece(1, "d", "", y)}, "f" + x + "g" + y},
		"the index changes":    {[]string{piece(0, "a", "f", ""), piece(1, "", "", `{"x"`), piece(2, "", "", ":1}")}, "f" + x},
		"one id for two":       {[]string{piece(0, "a", "f", x), piece(1, "a", "f", y)}, "f" + x + "f" + y},
		"one id and index":     {[]string{piece(0, "a", "f", x), piece(0, "a", "f", y)}, "f" + x + "f" + y},
		"no id and one index":  {[]string{piece(0, "", "f", ""), piece(0, "", "", x), piece(0, "", "g", ""), piece(0, "", "", y)}, "f" + x + "g" + y},
		"a space before each":  {[]string{piece(0, "", "f", " "+x), piece(0, "", "f", " "+y)}, "f " + x + "f " + y},
		"repeated at the end":  {[]string{piece(0, "a", "f", ""), piece(0, "a", "", x), piece(0, "a", "f", quotedX)}, "f" + x},
		"opened with {}":       {[]string{piece(0, "a", "f", "{}"), piece(0, "", "", `{"x"`), piece(0, "", "", ":1}")}, "f" + x},
		"closed with {}":       {[]string{piece(0, "a", "f", x), piece(0, "a", "", "{}")}, "f" + x},
		"encoded twice":        {[]string{piece(0, "a", "f", quotedX)}, `f{"x": 1}`},
		"an empty entry":       {[]string{piece(0, "", "", "")}, ""},
		"an inner object":      {[]string{piece(0, "a", "f", `{"x":[{}`), piece(0, "a", "f", ","), piece(0, "a", "f", "{}"), piece(0, "a", "f", "]}")}, `f{"x":[{},{}]}`},
	} {
		got, _ := play(t, raw(append(c.events, "[DONE]")...))
		var all strings.Builder
		for _, call := range got.calls {
			all.WriteString(call.Name + call.Arguments)
		}
		if got.err != nil || all.String() != c.want || len(got.calls) == 2 && got.calls[0].ID == got.calls[1].ID {
			t.Errorf("%s: got %+v, %v", name, got.calls, got.err)
		}
	}
}
