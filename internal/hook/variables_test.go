package hook

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

func TestAPathIsOneWordHoweverItIsQuoted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs a POSIX shell")
	}
	const path = `/a  b/it's "$(echo c)"/*`
	for line, want := range map[string]string{
		`printf %s ${CLAUDE_PLUGIN_ROOT}/x`:                    "PATH/x",
		`printf %s "$CLAUDE_PLUGIN_ROOT"/x`:                    "PATH/x",
		`printf %s 'at ${CLAUDE_PLUGIN_ROOT}/x'`:               "at PATH/x",
		`printf %s %CLAUDE_PLUGIN_ROOT%`:                       "PATH",
		`printf %s "$(printf %s $CLAUDE_PROJECT_DIR)"`:         "PATH",
		`printf %s "$(printf %s "${CLAUDE_PLUGIN_ROOT}")"`:     "PATH",
		"cat <<END\n${CLAUDE_PLUGIN_ROOT}\nEND":                "PATH\n",
		`printf %s '$CLAUDE_PROJECT_DIR' \$CLAUDE_PLUGIN_ROOT`: "$CLAUDE_PROJECT_DIR$CLAUDE_PLUGIN_ROOT",
	} {
		cmd := exec.Command("sh", "-c", quoteVariables(line))
		cmd.Env = append(cmd.Environ(), "CLAUDE_PLUGIN_ROOT="+path, "CLAUDE_PROJECT_DIR="+path)
		if got, err := cmd.Output(); err != nil || string(got) != strings.ReplaceAll(want, "PATH", path) {
			t.Errorf("%s printed %q, %v", line, got, err)
		}
	}
}
