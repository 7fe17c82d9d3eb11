package hook

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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
	if err := l.checkProgram(); err != nil || h.Args != nil || !isPOSIX(l.shell()) {
		return err
	}
	return l.checkLine(ctx)
}

// checkProgram fails if the hook starts by naming a file that this system can't run.
func (l launch) checkProgram() error {
	var path string
	if l.Args != nil {
		path = l.program()
	} else if words, _ := l.firstCommand(); len(words) > 0 {
		path = words[0]
	}
	if !filepath.IsAbs(path) {
		if !strings.Contains(path, "/") {
			return nil
		}
		path = filepath.Join(l.folder(), path)
	}
	if err := plugin.CheckProgram(path); err != nil {
		return fmt.Errorf("can't run %s: %w", path, err)
	}
	return nil
}

// firstCommand returns the words of the line's first command, if that is a simple one, as [launch.plainWord] gives them.
func (l launch) firstCommand() (words []string, err error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(l.Command), "")
	if err != nil || len(file.Stmts) == 0 {
		return nil, err
	}
	if call, simple := file.Stmts[0].Cmd.(*syntax.CallExpr); simple && len(call.Assigns) == 0 {
		for _, word := range call.Args {
			words = append(words, l.plainWord(word))
		}
	}
	return words, nil
}

// checkLine checks the program of a line's first command, and a script of the plugin that it is given.
func (l launch) checkLine(ctx context.Context) error {
	words, err := l.firstCommand()
	if err != nil {
		return fmt.Errorf("is not a valid shell command: %w", err)
	}
	if len(words) == 0 {
		return nil
	}
	if program := words[0]; program != "" {
		const findable = `case $1 in */*) test -x "$1";; *) command -v "$1";; esac`
		lookUp := l.prepare(exec.Command(l.shell(), "-c", findable, "sh", program))
		if runProcess(ctx, lookUp, nil, checkLimit).code != 0 {
			return fmt.Errorf("runs %s, which is missing or not executable", program)
		}
	}
	if len(words) > 1 && !strings.Contains(words[0], "/") {
		script := words[1]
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
