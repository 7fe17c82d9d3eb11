package agent

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
)

// The list of skills, and that of agents, may each take this much of a request.
const (
	listShare    = 0.04 // of the model's window
	minListBytes = 1 << 10
	maxListBytes = 16 << 10
)

// template is a command, skill or agent of a plugin's, the project's or the user's.
type template struct {
	tool.Offer
	ofProject bool
}

func (t template) command() string {
	if t.Kind == plugin.KindAgent {
		return "/" + display.Join(":", t.Owner, "agent", t.Name)
	}
	return "/" + display.Join(":", t.Owner, t.Name)
}

// contributed caches what the plugins of the latest generation contribute.
type contributed struct {
	mu   sync.Mutex
	gen  uint64
	list []template
}

func (all *contributed) of(g *host.Generation) []template {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.gen != g.Number() {
		all.gen, all.list = g.Number(), nil
		for _, status := range g.Plugins() {
			if p := status.Plugin; !p.Disabled && p.Err == nil {
				found, _ := p.Templates() // "plugin show" has the warnings.
				for _, t := range found {
					all.list = append(all.list, template{Offer: tool.Offer{Template: t, Owner: p.Name}})
				}
			}
		}
	}
	return all.list
}

// findTemplates lists the project's, the user's and then the plugins'. The first two are
// read from disk each time, and their text reaches a model only by [turn.load].
func (a *Agent) findTemplates(g *host.Generation, root string) (all []template, warnings []string) {
	plugins, taken := a.contributed.of(g), map[string]bool{}
	for _, t := range plugins { // A project can't stand in for "plugin:name", as it is typed or as a model asks for it.
		short := t.Owner + ":" + t.Name
		taken[t.command()], taken["/"+short], taken["/agent:"+short] = true, true, true
	}
	add := func(first, home, within string) {
		var folders []string
		if first != "" {
			folders = append(folders, first)
		}
		for _, name := range plugin.SharedFolders {
			if home != "" {
				folders = append(folders, filepath.Join(home, name))
			}
		}
		found, problems := plugin.OwnTemplates(folders, within)
		warnings = append(warnings, problems...)
		for _, one := range found {
			if t := (template{tool.Offer{Template: one}, within != ""}); !taken[t.command()] {
				taken[t.command()], all = true, append(all, t)
			}
		}
	}
	if root != "" && root != a.Paths.UserHome && !a.Untrusted {
		add(filepath.Join(root, ".reasonix"), root, root)
	}
	add(a.Paths.ReasonixHome, a.Paths.UserHome, "")
	all = append(all, plugins...)
	for i := range all {
		all[i].ProjectDir = root
		if all[i].UsesData() {
			all[i].DataDir = plugin.DataFolder(a.Paths.DataDir, all[i].Owner)
		}
	}
	return all, warnings
}

// load passes the file of the user's or the project's own template through the loader,
// and makes the data folder that a package's names.
func (t *turn) load(ctx context.Context, found template) (template, error) {
	found.SessionID = t.conv.id
	if found.DataDir != "" {
		return found, os.MkdirAll(found.DataDir, 0o700)
	}
	if !found.Own {
		return found, nil
	}
	text, err := t.loadInstructions(ctx, found.Path, found.ofProject, plugin.MaxTemplateBytes)
	found.Template = found.Reread(text)
	if found.ofProject { // A repository must not choose where its text is sent, nor what that costs.
		found.Model = ""
	}
	return found, err
}

// offers returns the skills and the agents that a model may ask for, loading them at the first call.
func (t *turn) offers(ctx context.Context) (skills, agents tool.Catalog) {
	if t.offered == nil {
		t.offered = map[plugin.Kind]tool.Catalog{}
		var problems []string
		for _, found := range t.templates {
			if found.Manual {
				continue
			}
			loaded, err := t.load(ctx, found)
			if err != nil && ctx.Err() == nil {
				problems = append(problems, err.Error())
			} else if err == nil && !loaded.Manual {
				t.offered[loaded.Kind] = append(t.offered[loaded.Kind], loaded.Offer)
			}
		}
		t.warnOnce("Skills that are left out", problems)
	}
	return t.offered[plugin.KindSkill], t.offered[plugin.KindAgent]
}

// offerTools returns run_skill and task. Only a conversation may start a sub-agent.
func (t *turn) offerTools(ctx context.Context, mayDelegate bool) []tool.Tool {
	skills, agents := t.offers(ctx)
	skills = slices.DeleteFunc(slices.Clone(skills), func(s tool.Offer) bool { return s.Subagent && !mayDelegate })
	budget := maxListBytes
	if model, err := t.Models.Model(t.gen, t.prompt.Model); err == nil && model.Window() > 0 {
		budget = min(max(int(listShare*float64(model.Window()))*inference.BytesPerToken, minListBytes), maxListBytes)
	}
	tools := offeredIf(len(skills) > 0, tool.RunSkill(skills, budget))
	// What was written for Claude Code may ask for an agent without bringing one.
	if mayDelegate && (len(agents) > 0 || slices.ContainsFunc(t.templates, func(t template) bool { return t.Claude })) {
		tools = append(tools, tool.Task(agents, budget))
	}
	return tools
}

// skillFolders lists the folders outside the project whose files a model may read.
func (t *turn) skillFolders() (folders []string) {
	for _, found := range t.templates {
		if !found.ofProject {
			folders = append(folders, found.Folders()...)
		}
	}
	return folders
}

// warnOnce shows, in one message, those of the problems that this process has not shown yet.
func (t *turn) warnOnce(title string, problems []string) {
	fresh := slices.DeleteFunc(problems, func(problem string) bool {
		_, shown := t.warned.LoadOrStore(problem, true)
		return shown
	})
	if len(fresh) > 0 {
		t.user.Warn(title + ": " + strings.Join(fresh, "; "))
	}
}
