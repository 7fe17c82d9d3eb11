package agent

import (
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/git"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
)

// SystemPrompt is what system_prompt.build starts from. It never varies, so
// that providers can cache every request's beginning.
const SystemPrompt = `You are a coding assistant inside the user's editor. Answer in Markdown, briefly and exactly.

Where you have tools:
- Look at the code rather than guess, and read a file before you change it. Paths are relative to the workspace folder.
- Follow the project's conventions: its style, names, libraries and way of testing. Change only what the task needs.
- Put calls that don't depend on each other in one message. Put all the edits of one change in one message too, since the user reviews them together.
- Change files with the file tools, not with commands: only their changes can be reviewed and undone.
- Verify your work. Mend the errors that come back with an edit, and run the project's tests or build where you can.
- Carry the task through to its end, and then say what changed and what you could not check. Don't commit unless you are asked to.

The user may refuse a change or a command. Then do not try another way around it.
Some text may be masked or withheld on purpose. Leave such lines as they are.`

// describeEnvironment says where the turn works. It is stored with a
// conversation's first turn, and made anew only if the folder changes.
func (t *turn) describeEnvironment() string {
	facts := []string{"Date: " + time.Now().Format(time.DateOnly), fmt.Sprintf("System: %s/%s. %s", runtime.GOOS, runtime.GOARCH, tool.SystemShell().Description())}
	if t.root != "" {
		facts = append(facts, "Workspace folder: "+display.Unambiguous(t.root))
	}
	if t.root != "" && !t.Untrusted {
		if branch := git.Branch(t.root); branch != "" {
			facts = append(facts, "Git branch: "+display.Unambiguous(display.Clip(branch, 200)))
		}
	}
	return "When this conversation began:\n- " + strings.Join(facts, "\n- ")
}

// withEnvironment adds the environment to a system prompt, unless a plugin has
// put its own in place of ours.
func withEnvironment(system, environment string) string {
	if !strings.Contains(system, SystemPrompt) {
		return system
	}
	return system + "\n\n" + environment
}
