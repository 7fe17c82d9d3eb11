package agent

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Limits on the rules of one message.
const (
	maxRulesBytes    = 128 << 10 // of one file
	maxAllRulesBytes = 256 << 10
	maxRuleFiles     = 200
	maxImportDepth   = 4
)

var rulesImport = lazy.Regexp(`(?:^|\s)@(\S+)`)

// scopedRule is a file of rules that hold only for some of the project's files.
type scopedRule struct {
	plugin.RuleFile
	ofProject bool
}

func (r scopedRule) covers(name string) bool {
	return slices.ContainsFunc(r.Globs, func(glob string) bool {
		matched, _ := doublestar.Match(strings.Trim(strings.TrimPrefix(glob, "./"), "/")+"{,/**}", name)
		return matched
	})
}

// rulesReader gathers files of rules, each once.
type rulesReader struct {
	*turn
	tried  []string // real paths
	parts  []rulesPart
	size   int
	scoped []scopedRule
	below  bool // it reads a subfolder's, which the model's own work can bring in
}

type rulesPart struct {
	name, text string
	ofProject  bool
}

func (t *turn) newRulesReader() *rulesReader { return &rulesReader{turn: t} }

// text has a heading for each file, unless there is only one of the project's.
func (r *rulesReader) text() string {
	if len(r.parts) == 1 && r.parts[0].ofProject {
		return r.parts[0].text
	}
	var all []string
	for _, part := range r.parts {
		heading := "From the user's own " + part.name
		if part.ofProject {
			heading = "From " + part.name
		}
		all = append(all, heading+":\n\n"+part.text)
	}
	return strings.Join(all, "\n\n")
}

// addUsers takes the rules in the Reasonix home or, if there are none, Claude Code's.
func (r *rulesReader) addUsers(ctx context.Context) {
	claude := ""
	if r.Paths.UserHome != "" {
		claude = filepath.Join(r.Paths.UserHome, ".claude")
	}
	paths := r.present(r.Paths.ReasonixHome, "AGENTS.md", "REASONIX.md")
	if paths == nil {
		paths = r.present(claude, "CLAUDE.md")
	}
	for _, path := range paths {
		r.add(ctx, path, false)
	}
	if claude != "" {
		r.addRuleFiles(ctx, filepath.Join(claude, "rules"), false)
	}
}

// addFolder takes the shared rules of one of the project's folders, and then the local ones.
func (r *rulesReader) addFolder(ctx context.Context, dir string) {
	shared := r.present(dir, "AGENTS.md", "REASONIX.md")
	for _, path := range shared {
		added := r.add(ctx, path, true)
		if added {
			break
		}
	}
	var more []string
	if shared == nil {
		more = r.present(dir, "CLAUDE.md", ".claude/CLAUDE.md")
	}
	if local := r.present(dir, "AGENTS.local.md", "CLAUDE.local.md"); local != nil {
		more = append(more, local[0])
	}
	for _, path := range more {
		r.add(ctx, path, true)
	}
}

func (r *rulesReader) addRuleFiles(ctx context.Context, dir string, ofProject bool) {
	within := ""
	if ofProject {
		within = r.root
	}
	files, warnings := plugin.RuleFiles(dir, within)
	r.warnOnce("Rules", warnings)
	for _, file := range files {
		if file.Globs == nil {
			r.add(ctx, file.Path, ofProject)
		} else {
			r.scoped = append(r.scoped, scopedRule{file, ofProject})
		}
	}
}

// present returns the paths of those of a folder's files that are on disk or open.
func (r *rulesReader) present(dir string, names ...string) (paths []string) {
	for _, name := range names {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); dir != "" && (!errors.Is(err, fs.ErrNotExist) || r.Workspace.Document(uri.File(path)) != nil) {
			paths = append(paths, path)
		}
	}
	return paths
}

// add takes a file and those that it imports, and reports whether it could be read.
func (r *rulesReader) add(ctx context.Context, path string, ofProject bool) bool {
	err := r.addAt(ctx, path, ofProject, 0)
	if err != nil && ctx.Err() == nil {
		whose := "Your"
		if ofProject {
			whose = "The project's"
		}
		r.user.Warn(whose + " rules are left out: " + err.Error())
	}
	return err == nil
}

func (r *rulesReader) addAt(ctx context.Context, path string, ofProject bool, depth int) error {
	_, name := r.Workspace.RootOf(uri.File(path))
	target := workspace.RealPath(path)
	if slices.Contains(r.tried, target) {
		return nil
	}
	if len(r.tried) == maxRuleFiles {
		return fmt.Errorf("%s is past the limit of %d files", name, maxRuleFiles)
	}
	r.tried = append(r.tried, target)
	if r.below && r.deniesReading(path) {
		return fmt.Errorf("your permissions keep %s from the model", name)
	}
	text, err := r.loadInstructions(ctx, path, ofProject, min(maxRulesBytes, maxAllRulesBytes-r.size))
	if err != nil {
		return err
	}
	if text != "" {
		r.parts, r.size = append(r.parts, rulesPart{display.Unambiguous(name), text, ofProject}), r.size+len(text)
	}
	if depth == maxImportDepth {
		return nil
	}
	var problems []string
	for _, imported := range r.importsOf(path, text, ofProject) {
		if err := r.addAt(ctx, imported, ofProject, depth+1); err != nil && ctx.Err() == nil {
			problems = append(problems, err.Error())
		}
	}
	r.warnOnce("An import of "+name+" is left out", problems)
	return nil
}

// importsOf lists the files that "@path" names outside code. A word that names none is only text.
func (r *rulesReader) importsOf(path, text string, ofProject bool) (paths []string) {
	for _, match := range rulesImport().FindAllStringSubmatch(proseOf(text), maxRuleFiles) {
		named := strings.TrimRight(match[1], ".,;:!?)")
		switch below, inHome := strings.CutPrefix(named, "~/"); {
		case inHome && r.Paths.UserHome != "":
			named = filepath.Join(r.Paths.UserHome, below)
		case !filepath.IsAbs(named):
			named = filepath.Join(filepath.Dir(path), named)
		case ofProject: // On Windows, just to look at such a path can call another machine.
			continue
		}
		if info, err := os.Stat(named); err == nil && info.Mode().IsRegular() && !r.deniesReading(named) {
			paths = append(paths, named)
		}
	}
	return paths
}

// deniesReading reports whether a permission rule keeps read_file from a file.
func (t *turn) deniesReading(path string) bool {
	cfg, _ := t.Config.Current()
	unreadable := t.unreadable(cfg)
	return unreadable != nil && unreadable(path)
}

// loadInstructions returns a file of rules, a skill or a command as the guards
// leave it. A project's must be inside its folder, with links resolved.
func (t *turn) loadInstructions(ctx context.Context, path string, ofProject bool, limit int) (string, error) {
	origin := workspace.ByUser
	if ofProject {
		origin = workspace.ByServer
	}
	file, err := t.Workspace.Admit(ctx, uri.File(path), origin)
	if err != nil {
		return "", err
	}
	if _, err := workspace.RealName(t.root, path); ofProject && err != nil {
		return "", fmt.Errorf("%s %w", file.Name, err)
	}
	if ofProject && t.linksToUnreadable(path) {
		return "", fmt.Errorf("%s is a link to a file that your permissions keep from the model", file.Name)
	}
	if file.Len() > limit {
		return "", fmt.Errorf("%s is larger than %d KiB", file.Name, limit>>10)
	}
	excerpt, err := file.Load(sources.Via(ctx, extension.ViaRules), t.gen, extension.PurposeChat, file.All())
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(workspace.LF(excerpt.Shown)), nil
}
