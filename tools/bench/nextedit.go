package main

import (
	"fmt"
	"strings"
	"time"
)

const nextEditLimit = 5 * time.Millisecond

// nextEdit times the answer after a rename that was made twice, with its next place at the far end of the file.
func nextEdit() ([]figure, error) {
	m := instantModel()
	defer m.Close()
	return withSession(m, nil, func(s *session) (figures []figure, err error) {
		for _, name := range []string{"lineCount", "e"} { // A letter is also a part of most other words.
			took, err := timeRename(s, name)
			if err != nil {
				return nil, err
			}
			figures = append(figures, figure{label: "renaming " + name, value: fmt.Sprintf("%d µs", took.Microseconds()),
				target: "under " + nextEditLimit.String(), missed: took >= nextEditLimit})
		}
		return figures, nil
	})
}

func timeRename(s *session, name string) (time.Duration, error) {
	const lines = 10_000
	use := "use(" + name + ")\n"
	var text strings.Builder
	text.WriteString(use + use + use)
	for i := 4; i < lines; i++ {
		fmt.Fprintf(&text, "var sum%05d = compute(%d, \"a line of text\")\n", i, i)
	}
	b, err := s.open(name+".go", text.String()+use)
	if err != nil {
		return 0, err
	}
	b.replace(position{0, 4}, position{0, 4 + len(name)}, "total")
	b.replace(position{1, 4}, position{1, 4 + len(name)}, "total")
	b.replace(position{2, 4}, position{2, 4 + len(name)}, "total")
	cursor := position{2, len("use(total")}
	times, err := medians(func() (time.Duration, error) {
		b.replace(position{2, cursor.Character - 1}, cursor, "")
		b.replace(position{2, cursor.Character - 1}, position{2, cursor.Character - 1}, "l")
		var result struct {
			Edits []struct{ Range struct{ Start position } }
		}
		took, err := b.call("textDocument/copilotInlineEdit", obj{"textDocument": obj{"uri": b.uri, "version": b.version}, "position": cursor}, &result)
		if err == nil && (len(result.Edits) != 1 || result.Edits[0].Range.Start.Line != lines-1) {
			err = fmt.Errorf("the offer for %s is %+v, not the last line", name, result.Edits)
		}
		return took, err
	})
	if err != nil {
		return 0, err
	}
	return times[0], nil
}
