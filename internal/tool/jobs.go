package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

const (
	maxRunningJobs = 8
	maxJobs        = 32 // those that have ended included
)

var (
	errStoppedByUser = errors.New("the user stopped it")
	errKilled        = errors.New("it was killed")
	errClosing       = errors.New("the server is shutting down")
)

// Jobs holds the commands that run in the background. Its exported fields are set before its first use.
type Jobs struct {
	// Started and Ended are called for each job, with no lock held.
	Started, Ended func()

	mu     sync.Mutex
	all    []*job // oldest first
	count  int
	closed bool
}

type job struct {
	ui.Job
	root   string
	output *screen
	cancel context.CancelCauseFunc
	done   chan struct{}
	err    error // how it ended; set before done is closed

	reading  sync.Mutex
	reported string // the end of what was read of it
}

func (j *job) running() bool {
	select {
	case <-j.done:
		return false
	default:
		return true
	}
}

// stop ends the job and all that it started, and waits for that.
func (j *job) stop(cause error) {
	j.cancel(cause)
	<-j.done
}

func (all *Jobs) start(e Env, command string, limit time.Duration) (*job, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	running := slices.DeleteFunc(slices.Clone(all.all), func(j *job) bool { return !j.running() })
	switch {
	case all.closed:
		return nil, errClosing
	case len(running) >= maxRunningJobs:
		return nil, fmt.Errorf("%d jobs are running, which is the limit; end one with job_kill: %s", maxRunningJobs, idsOf(running))
	}
	output := newScreen()
	p, err := e.startProcess(command, output)
	if err != nil {
		return nil, err
	}
	if len(all.all) == maxJobs {
		oldest := slices.IndexFunc(all.all, func(j *job) bool { return !j.running() })
		all.all = slices.Delete(all.all, oldest, oldest+1)
	}
	all.count++
	ctx, cancel := context.WithCancelCause(context.Background())
	j := &job{root: e.Root, output: output, cancel: cancel, done: make(chan struct{}),
		Job: ui.Job{ID: fmt.Sprint("job-", all.count), ConversationID: e.ConversationID, Command: command, Started: time.Now()}}
	all.all = append(all.all, j)
	go func() {
		all.Started()
		j.err = p.finish(ctx, limit)
		close(j.done)
		all.Ended()
	}()
	return j, nil
}

func idsOf(jobs []*job) string {
	ids := make([]string, len(jobs))
	for i, j := range jobs {
		ids[i] = j.ID
	}
	return strings.Join(ids, ", ")
}

func (all *Jobs) those(keep func(*job) bool) []*job {
	all.mu.Lock()
	defer all.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(all.all), func(j *job) bool { return !keep(j) })
}

// Running lists the jobs that have not ended, oldest first.
func (all *Jobs) Running() (running []ui.Job) {
	for _, j := range all.those((*job).running) {
		running = append(running, j.Job)
	}
	return running
}

// Stop ends a job for the user, and waits for that.
func (all *Jobs) Stop(id string) error {
	found := all.those(func(j *job) bool { return j.ID == id })
	if len(found) == 0 {
		return fmt.Errorf("there is no job %.40q", id)
	}
	found[0].stop(errStoppedByUser)
	return nil
}

// Close ends every job, and lets no more start.
func (all *Jobs) Close() {
	all.mu.Lock()
	all.closed = true
	all.mu.Unlock()
	var stopping sync.WaitGroup
	for _, j := range all.those((*job).running) {
		stopping.Go(func() { j.stop(errClosing) })
	}
	stopping.Wait()
}
