package main

import (
	"bytes"
	"errors"
	"fmt"
	"time"
)

func completionOverhead() ([]figure, error) {
	m := instantModel()
	defer m.Close()
	plain, err := withSession(m, nil, func(s *session) (figure, error) { return overhead(s, "no plugin", 5) })
	if err != nil {
		return nil, err
	}
	guarded, err := withSession(m, []string{"--plugin", "examples/secret-guard"}, func(s *session) (figure, error) {
		if err := checkGuard(s); err != nil {
			return figure{}, err
		}
		return overhead(s, "with secret-guard", 15)
	})
	return []figure{plain, guarded}, err
}

// overhead alternates a completion with the very request that it made.
func overhead(s *session, label string, limit float64) (figure, error) {
	t, err := newTypist(s, func(lines, _ int) bool { return lines >= 10_000 })
	if err != nil {
		return figure{}, err
	}
	times, err := medians(func() (time.Duration, error) {
		t.press()
		if err := t.settle(); err != nil {
			return 0, err
		}
		return t.fresh()
	}, s.model.repeat)
	if err != nil {
		return figure{}, err
	}
	// With no thread left to wake, a request is quicker than between completions.
	unbroken, err := medians(s.model.repeat)
	if err != nil {
		return figure{}, err
	}
	f := ratio(label, times[0], times[1], limit)
	_, body := s.model.seen()
	f.detail += fmt.Sprintf(" (%d µs back to back), body of %d bytes", unbroken[0].Microseconds(), len(body))
	return f, nil
}

// checkGuard makes sure that the guard is in the path of completions.
func checkGuard(s *session) error {
	const token = "ghp_" + "A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8"
	b, err := s.open("probe.go", "package store\n\n// "+token+"\nvar probe = count\n")
	if err != nil {
		return err
	}
	if _, _, err := b.complete(position{3, len("var probe = count")}); err != nil {
		return err
	}
	if _, body := s.model.seen(); !bytes.Contains(body, []byte("var probe")) || bytes.Contains(body, []byte(token)) {
		return errors.New("secret-guard did not mask a token in a completion")
	}
	s.notify("textDocument/didClose", obj{"textDocument": obj{"uri": b.uri}})
	return nil
}
