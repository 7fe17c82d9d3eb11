package host

import (
	"strings"
	"sync"

	"go.uber.org/zap"
	"golang.org/x/time/rate"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

const (
	maxLogLine  = 4 << 10 // a longer line is cut
	tailLines   = 5       // quoted when a sidecar ends
	tailLineMax = 300
)

func newLogLimiter() *rate.Limiter { return rate.NewLimiter(200, 2000) }

// stderrLog forwards a sidecar's stderr to the log and keeps its last lines.
type stderrLog struct {
	log      *zap.Logger
	limiter  *rate.Limiter
	flooding func()
	skipped  int

	mu   sync.Mutex
	last []string
}

// newStderrLog calls flooding the first time that it leaves a line out.
func newStderrLog(log *zap.Logger, flooding func()) *stderrLog {
	return &stderrLog{log: log, limiter: newLogLimiter(), flooding: sync.OnceFunc(flooding)}
}

// add is for one goroutine only.
func (l *stderrLog) add(raw []byte) {
	line := strings.TrimSpace(string(raw))
	if line == "" {
		return
	}
	l.keep(line)
	if !l.limiter.Allow() {
		l.flooding()
		l.skipped++
		return
	}
	fields := []zap.Field{zap.String("line", redact.Text(line))}
	if l.skipped > 0 {
		fields = append(fields, zap.Int("linesSkippedBefore", l.skipped))
		l.skipped = 0
	}
	l.log.Info("stderr", fields...)
}

func (l *stderrLog) keep(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.last = append(l.last[max(0, len(l.last)-tailLines+1):], line)
}

func (l *stderrLog) tail() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	lines := make([]string, len(l.last))
	for i, line := range l.last {
		lines[i] = display.Clip(redact.Text(line), tailLineMax)
	}
	return strings.Join(lines, " | ")
}
