package tool

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const usualJobWait = 30 * time.Second

// OfJobs lists the tools that are of use only beside bash. They need no
// approval, as they reach only commands that had it.
func OfJobs() []Tool {
	return []Tool{planner{Spec{Schema: jobOutputSchema, Effect: Reads}, Env.planJobOutput}, planner{Spec{Schema: jobKillSchema, Effect: Reads}, Env.planJobKill}}
}

func (e Env) startJob(command string, limit time.Duration) (string, error) {
	j, err := e.Jobs.start(e, command, limit)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Started in the background, with job_id %s\nRead its output with job_output, and end it with job_kill.", j.ID), nil
}

// job finds one that was started in the turn's workspace folder.
func (e Env) job(id string) (*job, error) {
	here := e.Jobs.those(func(j *job) bool { return j.root == e.Root })
	if i := slices.IndexFunc(here, func(j *job) bool { return j.ID == id }); i >= 0 {
		return here[i], nil
	}
	return nil, fmt.Errorf("there is no job with job_id %.40q; jobs end with the server, and those known now are: %s", id, cmp.Or(idsOf(here), "none"))
}

func (e Env) planJobOutput(_ context.Context, arguments []byte) (Plan, error) {
	var args struct {
		ID     string `json:"job_id"`
		Filter string `json:"filter"`
		Wait   *bool  `json:"wait"`
		Millis int64  `json:"timeout_ms"`
	}
	if err := decode(arguments, &args); err != nil {
		return Plan{}, err
	}
	filter, err := regexp.Compile(args.Filter)
	if err != nil {
		return Plan{}, fmt.Errorf("filter is not valid RE2: %w", err)
	}
	j, err := e.job(args.ID)
	if err != nil {
		return Plan{}, err
	}
	return Plan{Detail: string(arguments), FollowsCommand: true, Run: func(ctx context.Context, _ review.Applied) (string, error) {
		if *cmp.Or(args.Wait, new(args.Millis > 0)) {
			select {
			case <-ctx.Done():
				return "", ctx.Err()
			case <-j.done:
			case <-time.After(timeLimit(args.Millis, time.Millisecond, usualJobWait, maxCommandTime)):
			}
		}
		sources.NoteUnknown(ctx)
		return j.report(workspace.HasGuards(e.Gen), filter), nil
	}}, nil
}

func (e Env) planJobKill(_ context.Context, arguments []byte) (Plan, error) {
	var args struct {
		ID string `json:"job_id"`
	}
	if err := decode(arguments, &args); err != nil {
		return Plan{}, err
	}
	j, err := e.job(args.ID)
	if err != nil {
		return Plan{}, err
	}
	return Plan{Detail: string(arguments), FollowsCommand: true, Run: func(ctx context.Context, _ review.Applied) (string, error) {
		j.stop(errKilled)
		sources.NoteUnknown(ctx)
		return j.report(workspace.HasGuards(e.Gen), nil), nil
	}}, nil
}

// report tells the job's state, and its output since the last report.
func (j *job) report(hasGuards bool, filter *regexp.Regexp) string {
	var text string
	state := "is running"
	if j.running() {
		text = j.read(j.output.take, hasGuards)
	} else {
		state, text = "has ended: exit status 0", j.read(j.output.takeAll, hasGuards)
		if j.err != nil {
			state = "has ended: " + j.err.Error()
		}
	}
	if filter != nil && filter.String() != "" {
		if hasGuards { // Guards would see a key's lines without its markers.
			text = redact.Keys(text)
		}
		text = strings.Join(slices.DeleteFunc(bareLines(text), func(line string) bool { return !filter.MatchString(line) }), "\n")
	}
	return fmt.Sprintf("[%s %s]\n%s", j.ID, state, cmp.Or(text, "[no new output]"))
}

// read returns new output. Guards see each reading by itself, so under guards it
// holds no unfinished line, and no part of a private key whose rest is in another.
func (j *job) read(take func() string, hasGuards bool) string {
	j.reading.Lock()
	defer j.reading.Unlock()
	text, before := take(), j.reported
	j.reported = before + text
	j.reported = strings.Clone(j.reported[max(0, len(j.reported)-redact.MaxSecretBytes):])
	if hasGuards {
		return redact.Continued(before, text)
	}
	return text + j.output.unfinished()
}
