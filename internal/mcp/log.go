package mcp

import (
	"strings"
	"sync"

	"go.uber.org/zap"
	"golang.org/x/time/rate"
)

const (
	maxLogLine  = 4 << 10 // a longer line is cut
	keptLines   = 20
	maxKeptLine = 500
)

// serverLog passes on what one run of a server prints, and keeps the last lines.
type serverLog struct {
	masker
	log     *zap.Logger
	limiter *rate.Limiter

	mu   sync.Mutex
	last []string
}

func newServerLog(log *zap.Logger, secrets []string) *serverLog {
	return &serverLog{masker: newMasker(secrets), log: log, limiter: rate.NewLimiter(200, 2000)}
}

func (l *serverLog) add(stream string, line []byte) {
	text := strings.TrimSpace(string(line[:min(len(line), 2*maxLogLine)]))
	if text == "" {
		return
	}
	l.mu.Lock()
	l.last = append(l.last[max(0, len(l.last)-keptLines+1):], text)
	l.mu.Unlock()
	if l.limiter.Allow() {
		l.log.Info(stream, zap.String("line", l.masked(text, maxLogLine)))
	}
}

// tail returns up to count of the last lines.
func (l *serverLog) tail(count int) (lines []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, line := range l.last[max(0, len(l.last)-count):] {
		lines = append(lines, l.masked(line, maxKeptLine))
	}
	return lines
}
