package proc

import (
	"bufio"
	"io"
	"os"
	"sync/atomic"
	"time"
)

const (
	// A process that outlived its tree may hold a pipe open. It is given up once
	// the pipe was found empty maxEmptyChecks times, or more came than a pipe can hold.
	checkEvery     = 100 * time.Millisecond
	maxEmptyChecks = 10
	maxPipeBytes   = 1 << 20
)

// Output is a pipe for a child's stdout or stderr, and the goroutine that reads it.
type Output struct {
	// File is the end to give to the child.
	File *os.File

	pipe watchedPipe
	done chan struct{}
}

// Capture makes a pipe, and calls read with it on a new goroutine. The caller must call [Output.Wait].
func Capture(read func(io.Reader)) (*Output, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	o := &Output{File: writer, pipe: watchedPipe{file: reader}, done: make(chan struct{})}
	go func() {
		defer close(o.done)
		defer reader.Close()
		read(&o.pipe)
	}()
	return o, nil
}

// CaptureLines is [Capture] for a log. It gives take the first limit bytes of each line,
// which are valid only during the call.
func CaptureLines(limit int, take func(line []byte)) (*Output, error) {
	return Capture(func(r io.Reader) {
		in, midLine := bufio.NewReaderSize(r, limit), false
		for {
			part, more, err := in.ReadLine()
			if err != nil {
				return
			}
			if !midLine {
				take(part)
			}
			midLine = more
		}
	})
}

// Wait returns once all that the child wrote has been read, however slow the reader is.
// Call it after the child has ended, as often as you like.
func (o *Output) Wait() {
	_ = o.File.Close()
	limit := o.pipe.total.Load() + maxPipeBytes
	ticker := time.NewTicker(checkEvery)
	defer ticker.Stop()
	for empty := 0; empty < maxEmptyChecks && o.pipe.total.Load() <= limit; {
		select {
		case <-o.done:
			return
		case <-ticker.C:
			if o.pipe.waiting.Load() {
				empty++
			}
		}
	}
	_ = o.pipe.file.Close()
	<-o.done
}

// watchedPipe tells whether its reader is waiting, and how much it has read.
type watchedPipe struct {
	file    *os.File
	waiting atomic.Bool
	total   atomic.Int64
}

func (w *watchedPipe) Read(p []byte) (int, error) {
	w.waiting.Store(true)
	defer w.waiting.Store(false)
	n, err := w.file.Read(p)
	w.total.Add(int64(n))
	return n, err
}
