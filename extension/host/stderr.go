package host

import (
	"bufio"
	"io"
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
	done chan struct{}
	mu   sync.Mutex
	last []string
}

// forwardStderr calls flooding the first time that it leaves a line out.
func forwardStderr(r io.Reader, log *zap.Logger, flooding func()) *stderrLog {
	l := &stderrLog{done: make(chan struct{})}
	flooding = sync.OnceFunc(flooding)
	go func() {
		defer close(l.done)
		in, limiter, midLine, skipped := bufio.NewReaderSize(r, maxLogLine), newLogLimiter(), false, 0
		for {
			part, more, err := in.ReadLine()
			if err != nil {
				return
			}
			rest := midLine
			midLine = more
			line := strings.TrimSpace(string(part))
			if rest || line == "" {
				continue
			}
			l.keep(line)
			if !limiter.Allow() {
				flooding()
				skipped++
				continue
			}
			if skipped > 0 {
				log.Info("stderr", zap.String("line", redact.Text(line)), zap.Int("linesSkippedBefore", skipped))
				skipped = 0
				continue
			}
			log.Info("stderr", zap.String("line", redact.Text(line)))
		}
	}()
	return l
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
