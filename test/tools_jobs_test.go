package test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/internal/proc"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

func (w *world) startJob(command string) string {
	w.t.Helper()
	return w.runTool("bash", obj{"command": command, "run_in_background": true})
}

// jobSays reads the first job until its output has held part, and returns all that was read.
func (w *world) jobSays(part string) (told string) {
	w.t.Helper()
	w.Until(part+" in a job's output", func() bool {
		told += w.runTool("job_output", obj{"job_id": "job-1", "timeout_ms": 50})
		return strings.Contains(told, part)
	})
	return told
}

func TestAJobOutlivesItsTurnAndIsReadInPieces(t *testing.T) {
	w := newWorld(t)
	w.config(bashAllowed)
	has(t, w.start().startJob("echo early; "+untilGo+"; echo noise; echo late; exit 3"), "job-1")
	has(t, w.jobSays("early"), "job-1 is running")
	w.write("go", "")
	equal(t, w.runTool("job_output", obj{"job_id": "job-1", "wait": "true", "filter": "ly|te"}), "[job-1 has ended: the command failed: exit status 3]\nlate")
	has(t, w.runTool("job_output", obj{"job_id": "job-1"}), "exit status 3", "no new output")
	has(t, w.runTool("job_kill", obj{"job_id": "job-9"}), "there is no job", "job-1")
}

func TestAJobEndsWithAllThatItStarted(t *testing.T) {
	each(t, map[string]func(*world){
		"by the model": func(w *world) { has(w.t, w.runTool("job_kill", obj{"job_id": "job-1", "reason": "done"}), "killed") },
		"by a command": func(w *world) {
			w.Run("jobs", obj{"do": "stop", "jobId": "job-2"}).Refused("no job")
			w.Run("jobs", obj{"do": "stop", "jobId": "job-1"}).OK()
			has(w.t, w.runTool("job_output", obj{"job_id": "job-1"}), "the user stopped it")
		},
		"by a question":          func(w *world) { w.Choose("Stop job-1: sleep 600 & echo $! > pid; wait"); w.Run("jobs", nil).OK() },
		"by a code action":       func(w *world) { w.open("a.txt", "a\n").Pick("Stop job-1: sleep 600") },
		"with the server":        func(w *world) { equal(w.t, w.Quit(), 0); w.start() },
		"with the server killed": func(w *world) { w.Kill(); w.start() },
	}, func(t *testing.T, w *world, end func(*world)) {
		w.config(bashAllowed)
		w.start().startJob("sleep 600 & echo $! > pid; wait")
		pid := w.pidIn("pid")
		running := func() int {
			var status struct{ Jobs []obj }
			w.Run("status", nil).Into(&status)
			return len(status.Jobs)
		}
		equal(t, running(), 1)
		equal(t, proc.Alive(pid), true)
		end(w)
		w.Until("the job's child to end", func() bool { return !proc.Alive(pid) && running() == 0 })
	})
}

func TestJobsAreFewAndNeedApproval(t *testing.T) {
	w := newWorld(t)
	w.start().Choose("Deny")
	has(t, w.startJob("touch ran"), "refused")
	w.Choose("Allow")
	for i := range 8 {
		has(t, w.startJob("sleep 600"), fmt.Sprint("job-", i+1))
	}
	has(t, w.startJob("touch ran"), "8 jobs are running")
	equal(t, w.onDisk("ran"), false)
	w.runTool("job_kill", obj{"job_id": "job-4"})
	has(t, w.runTool("bash", obj{"command": "sleep 600", "run_in_background": true, "timeout_ms": 1}), "job-9")
	has(t, w.runTool("job_output", obj{"job_id": "job-9", "wait": true}), "timed out")
}

func TestBuffersCatchUpWithAJob(t *testing.T) {
	w := newWorld(t)
	w.config(bashAllowed)
	w.opts.Features = editor.AllFeatures
	w.write("b.txt", "old\n")
	a, b := w.startRich().open("a.txt", "old\n"), w.OpenFile(w.path("b.txt"))
	w.startJob("echo first > a.txt; echo written; " + untilGo + "; echo second > b.txt")
	w.WaitFor("reasonix/status", `"jobId":"job-1"`)
	w.jobSays("written")
	equal(t, a.Text(), "first\n")
	w.write("go", "")
	b.WaitText("second")
}

func TestReadingAJobInPiecesHidesNoKeyFromAGuard(t *testing.T) {
	w := newWorld(t)
	w.config(bashAllowed)
	w.use(example("secret-guard"))
	key := privateKey(12, 64)
	w.write("key.txt", key.text+"\n")
	w.start().startJob("head -n 5 key.txt; " + untilGo + "; tail -n +6 key.txt")
	w.jobSays("KEY =")
	w.write("go", "")
	w.jobSays("has ended")
	w.neverSent(key)
}
