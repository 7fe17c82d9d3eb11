package bridge

import (
	"context"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
)

func (c *commands) permissions(args wire.PermissionsArgs) (job[wire.PermissionsResult], error) {
	if args.Do != "" && args.Do != wire.PermissionsList && args.Do != wire.PermissionsForget {
		return nil, client.InvalidParams("do is list or forget")
	}
	roots := c.app.Workspace.Roots()
	return func(context.Context) (result wire.PermissionsResult, err error) {
		if args.Do == wire.PermissionsForget {
			if err := c.app.ForgetRule(roots, args.Rule); err != nil {
				return result, err
			}
		}
		rules, err := c.app.RememberedRules(roots)
		if err != nil {
			return result, err
		}
		consents, err := c.app.RememberedConsents(roots)
		if err == nil && args.Do == "" {
			c.app.OfferToForget(rules, consents)
		}
		for _, answer := range consents {
			result.Consents = append(result.Consents, wire.Consent{Subject: answer.Subject, Root: answer.Root, Allowed: answer.Allowed})
		}
		for _, rule := range rules {
			result.Rules = append(result.Rules, wire.Rule(rule))
		}
		return result, err
	}, nil
}
