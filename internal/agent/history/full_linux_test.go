package history

import (
	"errors"
	"strings"
	"syscall"
	"testing"
)

func TestAFailedAppendChangesNothing(t *testing.T) {
	s := Store{t.TempDir()}
	log := s.Create("c")
	add(t, log, Turn{Prompt: "one"})
	before := contents(t, log.Path())
	_, err := log.Lock(t.Context())
	must(t, err)
	defer log.Unlock()

	const room = 1 << 20 // the limit also binds the test runner's own log
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: limit.Max}))
	err = log.Append(Turn{Prompt: strings.Repeat("x", room)})
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))

	equal(t, errors.Is(err, syscall.EFBIG), true)
	equal(t, contents(t, log.Path()), before)
	must(t, log.Append(Turn{Prompt: "two"}))
	equal(t, read(t, s, "c"), []Turn{{Prompt: "one"}, {Prompt: "two"}})
}
