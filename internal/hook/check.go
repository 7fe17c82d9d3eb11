package hook

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
)

const checkLimit = 10 * time.Second

// Check looks for what would keep a hook of p from starting. It runs none of the hook.
func (m *Machine) Check(ctx context.Context, p *plugin.Plugin, h plugin.Hook, workspace string) error {
	l := m.launch(p, h, workspace)
	if h.ContextFile != "" {
		_, err := l.readContextFile()
		return err
	}
	cmd := l.prepare(l.command())
	if cmd.Err != nil {
		return fmt.Errorf("can't start: %w", cmd.Err)
	}
	if _, err := os.Stat(cmd.Dir); err != nil {
		return fmt.Errorf("has no working folder: %w", err)
	}
	if _, err := exec.LookPath(cmd.Path); err != nil {
		return fmt.Errorf("can't start: %w", err)
	}
	if h.Args != nil || !isPOSIX(l.shell()) {
		return nil
	}
	return l.checkLine(ctx)
}

// checkLine checks the program of a line's first command, and a script of the plugin that it is given.
func (l launch) checkLine(ctx context.Context) error {
	file, err := syntax.NewParser().Parse(strings.NewReader(l.Command), "")
	if err != nil {
		return fmt.Errorf("is not a valid shell command: %w", err)
	}
	if len(file.Stmts) == 0 {
		return nil
	}
	call, simple := file.Stmts[0].Cmd.(*syntax.CallExpr)
	if !simple || len(call.Assigns) > 0 {
		return nil
	}
	if program := l.plainWord(call.Args[0]); program != "" {
		const findable = `case $1 in */*) test -x "$1";; *) command -v "$1";; esac`
		lookUp := l.prepare(exec.Command(l.shell(), "-c", findable, "sh", program))
		if runProcess(ctx, lookUp, nil, checkLimit).code != 0 {
			return fmt.Errorf("runs %s, which is missing or not executable", program)
		}
	}
	if len(call.Args) > 1 && !strings.Contains(l.plainWord(call.Args[0]), "/") {
		script := l.plainWord(call.Args[1])
		if _, err := os.Stat(script); err != nil && strings.HasPrefix(script, l.root) {
			return fmt.Errorf("names %s, which is missing", script)
		}
	}
	return nil
}

// plainWord returns a word's text, or "" if only a shell can work it out.
func (l launch) plainWord(word *syntax.Word) string {
	text := strings.NewReplacer(`"`, "", "'", "").Replace(l.Command[word.Pos().Offset():word.End().Offset()])
	if strings.ContainsAny(pathVariable().ReplaceAllString(text, ""), "$`\\~*?[{(") {
		return ""
	}
	return l.variables.expand(text)
}
