package wire

import (
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// JobsAction is what the jobs command does.
type JobsAction string

// The values of [JobsAction].
const (
	JobsList JobsAction = "list"
	JobsStop JobsAction = "stop"
)

// JobsArgs works on the background jobs. Without do, the user is asked which to stop.
type JobsArgs struct {
	Do    JobsAction `json:"do,omitzero"`
	JobID string     `json:"jobId,omitzero"` // to stop
}

// JobsResult lists the jobs that are running, oldest first.
type JobsResult struct {
	Jobs []Job `json:"jobs"`
}

// Job is a command that a model left running in the background.
type Job struct {
	JobID          string    `json:"jobId"`
	ConversationID string    `json:"conversationId"`
	Command        string    `json:"command"`
	Started        time.Time `json:"started"`
}

// JobsOf converts jobs for the wire.
func JobsOf(jobs []ui.Job) []Job {
	return listOf(jobs, func(j ui.Job) Job { return Job{j.ID, j.ConversationID, j.Command, j.Started} })
}
