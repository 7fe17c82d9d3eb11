package mcp

import (
	"bufio"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.uber.org/zap"
	"golang.org/x/time/rate"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

const (
	maxLogLine     = 4 << 10 // a longer line is cut
	keptLines      = 20
	maxKeptLine    = 500
	shortestSecret = 6
)

// serverLog passes on what one run of a server prints, and keeps the last lines.
type serverLog struct {
	log     *zap.Logger
	limiter *rate.Limiter
	secrets []string

	mu   sync.Mutex
	last []string
}

func newServerLog(log *zap.Logger, secrets []string) *serverLog {
	secrets = slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < shortestSecret })
	for _, secret := range secrets { // An entry is shown with its words in quotes.
		quoted := strconv.QuoteToASCII(secret)
		secrets = append(secrets, quoted[1:len(quoted)-1])
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) }) // One may hold another.
	return &serverLog{log: log, limiter: rate.NewLimiter(200, 2000), secrets: secrets}
}

// masked returns text as one line, without the entry's secrets or anything like a credential.
func (l *serverLog) masked(text string, limit int) string {
	text = redact.Head(text, maxLogLine)
	for _, secret := range l.secrets {
		text = strings.ReplaceAll(text, secret, "****")
	}
	return display.Line(redact.Text(text), limit)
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

// follow logs the lines of r until it ends.
func (l *serverLog) follow(stream string, r io.Reader) {
	in, midLine := bufio.NewReaderSize(r, 2*maxLogLine), false
	for {
		part, more, err := in.ReadLine()
		if err != nil {
			return
		}
		if !midLine {
			l.add(stream, part)
		}
		midLine = more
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
