package inference

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

var (
	noon    = time.Date(2026, 3, 15, 12, 0, 0, 0, time.Local)
	oneCall = Totals{Requests: 1, TotalTokens: 10, Cost: map[string]float64{"USD": 0.25}}
)

func openLedger(t testing.TB, dir string) *ledger {
	l := &ledger{dir: dir}
	t.Cleanup(func() { _ = l.file.Close() })
	return l
}

func wantCalls(t *testing.T, l *ledger, now time.Time, n int) {
	t.Helper()
	got, err := l.total(now, false)
	if err != nil || got.Requests != n || got.Cost["USD"] != 0.25*float64(n) {
		t.Errorf("got %+v and %v, want %d calls", got, err, n)
	}
}

func TestLedgerCountsEveryWriterOnce(t *testing.T) {
	dir := t.TempDir()
	ledgers := []*ledger{openLedger(t, dir), openLedger(t, dir), openLedger(t, dir)}
	var writers sync.WaitGroup
	for _, l := range ledgers {
		writers.Go(func() {
			for range 500 {
				l.add(noon, oneCall)
				if _, err := l.total(noon, true); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	for _, l := range ledgers {
		wantCalls(t, l, noon, 1500)
	}
}

func TestLedgerSurvivesDamage(t *testing.T) {
	l := openLedger(t, t.TempDir())
	path := filepath.Join(l.dir, "2026-03-15.v1.jsonl")
	if err := os.WriteFile(path, []byte("{\"requests\":1,\"cost\":{\"USD\":0.25}}\r\n\x00\x00\n{\"requests\":7"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantCalls(t, l, noon, 1)
	l.add(noon, oneCall)
	wantCalls(t, l, noon, 2)
	if err := os.Truncate(path, 0); err != nil {
		t.Fatal(err)
	}
	l.add(noon, oneCall)
	wantCalls(t, l, noon, 1)
}

func TestLedgerStartsEachDayAfreshAndPrunes(t *testing.T) {
	l := openLedger(t, t.TempDir())
	for _, days := range []int{0, 1, daysKept} {
		now := noon.AddDate(0, 0, days)
		wantCalls(t, l, now, 0)
		l.add(now, oneCall)
		wantCalls(t, l, now, 1)
	}
	if left, _ := os.ReadDir(l.dir); len(left) != 2 || left[0].Name() != "2026-03-16.v1.jsonl" {
		t.Errorf("left %v", left)
	}
}

func BenchmarkLedgerCheckAndAdd(b *testing.B) {
	l := openLedger(b, b.TempDir())
	for b.Loop() {
		if _, err := l.total(noon, true); err != nil {
			b.Fatal(err)
		}
		l.add(noon, oneCall)
	}
}
