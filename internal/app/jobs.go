package app

import (
	"context"
	"fmt"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// OfferToStop asks the user, in the background, which of the jobs to stop.
func (a *App) OfferToStop(jobs []ui.Job) {
	if len(jobs) == 0 {
		a.presenter.Notify(ui.Info("No command is running in the background"))
		return
	}
	options := []string{"Keep them running"}
	for _, job := range jobs {
		options = append(options, fmt.Sprintf("Stop %s: %s", job.ID, display.Line(job.Command, display.MaxTitle)))
	}
	a.Pick("These commands run in the background", options, func(_ context.Context, i int) error {
		if i == 0 {
			return nil
		}
		return a.Agent.Jobs.Stop(jobs[i-1].ID)
	})
}

// jobEnded has the buffers catch up with what a background command changed.
func (a *App) jobEnded() {
	a.presenter.StatusChanged()
	a.inBackground(func(ctx context.Context) error {
		behind := a.Workspace.CatchUp(ctx, a.Workspace.FindBehind()...)
		if len(behind) > 0 && ctx.Err() == nil {
			a.presenter.Notify(ui.Warning(a.Workspace.BehindNotice(behind)))
		}
		return nil
	})
}
