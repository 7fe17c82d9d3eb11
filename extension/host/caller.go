package host

import "context"

type callerKey struct{}

// CalledBy returns a context for work that a plugin asked for. That plugin is not
// asked for a ruling under it, though it still gets events.
func CalledBy(ctx context.Context, plugin string) context.Context {
	return context.WithValue(ctx, callerKey{}, plugin)
}

func isCaller(ctx context.Context, link interceptor) bool {
	return ctx.Value(callerKey{}) == link.pluginName()
}
