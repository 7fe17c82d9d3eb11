package hook

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
)

func TestOutputThatHasNoEffectIsAFailure(t *testing.T) {
	const pre, prompt, fine = plugin.EventPreToolUse, plugin.EventUserPromptSubmit, "<nil>"
	for _, c := range []struct{ event, stdout, want string }{
		{pre, `{"permissionDecision": "deny"}`, "permissionDecision, which counts only inside"},
		{pre, `{"updatedInput": {}}`, "updatedInput, which counts only inside"},
		{prompt, `{"additionalContext": "a"}`, "additionalContext, which counts only inside"},
		{pre, `{"hookSpecificOutput": {"decision": {"behavior": "deny"}}}`, "does not count at PreToolUse"},
		{prompt, `{"hookSpecificOutput": {"permissionDecision": "deny"}}`, "does not count at UserPromptSubmit"},
		{pre, "checking\n{\n  \"decision\": \"block\"}", "other text before its JSON"},
		{pre, "checking\n{\"problems\": 0}", fine},
		{pre, `{"decision": "block", "permissionDecision": "deny"}`, fine},
		{prompt, `{"additionalContext": "a", "hookSpecificOutput": {"additionalContext": "a"}}`, fine},
		{prompt, `{"additionalContext": ""}`, fine},
		{plugin.EventPostToolUse, `{"decision": "block"}`, fine},
	} {
		a := (&Event{Name: c.event}).read(plugin.Hook{Format: plugin.HookClaude}, ending{stdout: c.stdout})
		if got := fmt.Sprint(a.err); !strings.Contains(got, c.want) {
			t.Errorf("%s at %s: got %q, want %q", c.stdout, c.event, got, c.want)
		}
	}
}
