package bridge

import (
	"context"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
)

func (c *commands) jobs(args wire.JobsArgs) (job[wire.JobsResult], error) {
	if args.Do != "" && args.Do != wire.JobsList && args.Do != wire.JobsStop {
		return nil, client.InvalidParams("do is list or stop")
	}
	return func(context.Context) (wire.JobsResult, error) {
		if args.Do == wire.JobsStop {
			if err := c.app.Agent.Jobs.Stop(args.JobID); err != nil {
				return wire.JobsResult{}, err
			}
		}
		running := c.app.Agent.Jobs.Running()
		if args.Do == "" {
			c.app.OfferToStop(running)
		}
		return wire.JobsResult{Jobs: wire.JobsOf(running)}, nil
	}, nil
}
