package test

import (
	"strings"
	"testing"
)

func TestADamagedConversationIsListedAndGoesOn(t *testing.T) {
	each(t, map[string][2]string{
		"header": {`{"format":`, "\x00\x00\x00"},
		"time":   {`"time":"`, `"time":"soon, `},
	}, func(t *testing.T, w *world, damage [2]string) {
		first := w.start().ask("first prompt")
		w.ask("second prompt", resuming(first))
		w.Quit()
		file := w.historyFile(first)
		has(t, w.read(file), damage[0])
		w.write(file, strings.Replace(w.read(file), damage[0], damage[1], 1))

		equal(t, w.start().storedTitles(), []string{"first prompt"})
		w.ask("third prompt", resuming(first))
		has(t, w.sent(), "first prompt", "second prompt")
	})
}
