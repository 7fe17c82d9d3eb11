package main

import "time"

// fileSize gives each file a server of its own, so that the larger one's memory
// does not slow the smaller.
func fileSize() ([]figure, error) {
	m := instantModel()
	defer m.Close()
	return withSession(m, nil, func(small *session) ([]figure, error) {
		return withSession(m, nil, func(large *session) ([]figure, error) { return compareSizes(small, large) })
	})
}

func compareSizes(small, large *session) ([]figure, error) {
	inSmall, err := keystrokes(small, 100_000)
	if err != nil {
		return nil, err
	}
	inLarge, err := keystrokes(large, 1_000_000)
	if err != nil {
		return nil, err
	}
	times, err := medians(inLarge, inSmall)
	if err != nil {
		return nil, err
	}
	return []figure{ratio("1 MB against 100 KB", times[0], times[1], 2)}, nil
}

// keystrokes times an edit and the completion after it, in a file of that many bytes.
func keystrokes(s *session, bytes int) (sampler, error) {
	t, err := newTypist(s, func(_, size int) bool { return size >= bytes })
	return func() (time.Duration, error) {
		t.press()
		return t.fresh()
	}, err
}
