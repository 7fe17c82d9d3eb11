package tool

import (
	"bytes"
	"context"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
)

const (
	batchFiles  = 32       // that a scanner takes at once
	maxScanners = 8        // more gain little, and each holds a file
	firstBytes  = 64 << 10 // in which most binary files show a NUL
)

// batch is some files of a walk. Once done is closed, it holds only those that may match.
type batch struct {
	files []entry
	done  chan struct{}
}

// scan visits, in the walk's order, the wanted files that may have a matching line.
// It rules the others out on every core, ahead of visit. Nothing that it reads
// leaves it, so visit must still admit and load each file.
func (e Env) scan(ctx context.Context, from entry, p *pattern, wanted func(entry) bool, visit func(entry) error) error {
	ctx, cancel := context.WithCancel(ctx)
	scanners := min(runtime.GOMAXPROCS(0), maxScanners)
	waiting, inOrder := make(chan *batch, 4*scanners), make(chan *batch, 8*scanners)
	var walkErr error
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	running.Go(func() {
		defer close(inOrder)
		defer close(waiting)
		walkErr = e.walkInBatches(ctx, from, wanted, func(b *batch) {
			waiting <- b
			select {
			case inOrder <- b:
			case <-ctx.Done():
			}
		})
	})
	for range scanners {
		s := scanner{pattern: p.clone()}
		running.Go(func() {
			for b := range waiting {
				b.files = slices.DeleteFunc(b.files, func(at entry) bool {
					return ctx.Err() != nil || at.onDiskOnly && !s.mayHaveMatch(e.path(at.name))
				})
				close(b.done)
			}
		})
	}
	for b := range inOrder {
		<-b.done
		for _, at := range b.files {
			if err := visit(at); err != nil {
				return err
			}
		}
	}
	return walkErr
}

func (e Env) walkInBatches(ctx context.Context, from entry, wanted func(entry) bool, send func(*batch)) error {
	var files []entry
	flush := func() {
		send(&batch{files, make(chan struct{})})
		files = nil
	}
	defer flush()
	return e.walk(ctx, from, func(at entry) error {
		if !at.folder && wanted(at) {
			files = append(files, at)
		}
		if len(files) == batchFiles {
			flush()
		}
		return nil
	})
}

// scanner tests files, one at a time.
type scanner struct {
	*pattern
	data bytes.Buffer
}

// mayHaveMatch is true also of a text file that is too large, so that it is counted.
func (s *scanner) mayHaveMatch(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	s.data.Reset()
	size, _ := s.data.ReadFrom(io.LimitReader(file, firstBytes))
	if size == firstBytes && bytes.IndexByte(s.data.Bytes(), 0) < 0 {
		_, _ = s.data.ReadFrom(io.LimitReader(file, maxGrepFileBytes))
	}
	data := s.data.Bytes()
	if len(data) > maxGrepFileBytes {
		return true
	}
	return s.mayMatch(data) && bytes.IndexByte(data, 0) < 0 &&
		slices.ContainsFunc(bareLines(bom.Trim(string(data))), s.matches)
}
