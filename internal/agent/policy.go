package agent

import (
	"path/filepath"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/permission"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// policy is what the user's permissions say of one call.
type policy struct {
	level string // config.Allow, config.Ask or config.Deny
	// always is set when nothing but the user's own look lets the call run: not a
	// plugin's grant, nor an answer that was given for other calls.
	always bool
	offers []string // the rules that Always allow may remember
}

// policyFor judges a planned call. A plan that failed is empty, and is judged by its tool alone.
func (c *call) policyFor(cfg *config.Config, plan tool.Plan) policy {
	lists, subject := cfg.Permissions, c.subjectOf(plan)
	p := policy{level: tool.Policy(lists, c.effect)}
	askRule := permission.ParseAll(lists.Ask...).Restrict(subject)
	quoted := c.callsFromText && c.effect != tool.Reads // A call written as text may be a quotation from a file.
	p.always = askRule || quoted || c.effect == tool.Writes && slices.ContainsFunc(plan.Paths, c.protected)
	switch {
	case permission.ParseAll(lists.Deny...).Restrict(subject):
		p.level = config.Deny
	case askRule, quoted && p.level != config.Deny:
		p.level = config.Ask
	case permission.ParseAll(lists.Allow...).Allow(subject):
		p.level = config.Allow
	case p.level == config.Ask && c.remembered().Allow(subject):
		p.level = config.Allow
	case p.level == config.Ask && c.root != "":
		p.offers = permission.Offers(subject)
	}
	if p.always && p.level == config.Allow {
		p.level = config.Ask
	}
	return p
}

// callOf is what rules can see of any call of a tool.
func callOf(spec tool.Spec) permission.Call {
	call := permission.Call{Tool: spec.Schema.Name, Alias: spec.Alias}
	if spec.Effect == tool.Writes {
		call.Family = permission.Edit
	}
	return call
}

func (c *call) subjectOf(plan tool.Plan) permission.Call {
	subject := callOf(tool.Spec{Schema: extension.ToolSchema{Name: c.Name}, Effect: c.effect, Alias: c.alias})
	if c.effect == tool.Reads && len(plan.Paths) > 0 {
		subject.Family = permission.Read
	}
	if c.effect == tool.Runs {
		subject.Command = permission.ParseCommand(plan.Detail, tool.SystemShell().Language())
	}
	for _, path := range plan.Paths {
		subject.Files = append(subject.Files, c.spellings(path))
	}
	return subject
}

func (t *turn) spellings(path string) permission.File {
	spell := func(root, path string) []string {
		name, _ := filepath.Rel(root, path)
		return []string{filepath.ToSlash(name), filepath.ToSlash(path)}
	}
	return permission.File{Written: spell(t.root, path), Real: spell(workspace.RealPath(t.root), workspace.RealPath(path))}
}

// unreadable returns the test for files whose text other tools must not show, as
// a rule keeps read_file from them. It is nil if there is no rule.
func (t *turn) unreadable(cfg *config.Config) func(path string) bool {
	rules := readRules(cfg)
	if len(rules) == 0 {
		return nil
	}
	return func(path string) bool { return rules.Restrict(readOf(t.spellings(path))) }
}

// linksToUnreadable reports whether a rule keeps read_file from where path leads, though not from path as written.
func (t *turn) linksToUnreadable(path string) bool {
	cfg, _ := t.Config.Current()
	rules, file := readRules(cfg), t.spellings(path)
	return rules.Restrict(readOf(file)) && !rules.Restrict(readOf(permission.File{Written: file.Written}))
}

func readRules(cfg *config.Config) permission.Rules {
	return permission.ParseAll(slices.Concat(cfg.Permissions.Deny, cfg.Permissions.Ask)...).About(readOf())
}

func readOf(files ...permission.File) permission.Call {
	return permission.Call{Tool: "read_file", Family: permission.Read, Files: files}
}

func (t *turn) protected(path string) bool { return t.Protected(t.gen, t.root, path) }

// Protected reports whether a change to the file at path, in the folder root, is always reviewed.
func (a *Agent) Protected(g *host.Generation, root, path string) bool {
	places := []string{a.Paths.File, a.Paths.ConfigDir, a.Paths.DataDir, a.Paths.ReasonixHome}
	for _, status := range g.Plugins() {
		places = append(places, status.Plugin.Root)
	}
	for _, name := range permission.ProtectedNames { // One may be a link to a place with another name.
		places = append(places, filepath.Join(root, name))
	}
	for i, place := range places {
		places[i] = workspace.RealPath(place)
	}
	return permission.Protected(path, nil) || permission.Protected(workspace.RealPath(path), places)
}

func (t *turn) remembered() permission.Rules {
	all, err := t.Paths.Remembered()
	if err != nil {
		t.user.Warn(err.Error())
	}
	root := workspace.RealPath(t.root)
	var rules permission.Rules
	for _, r := range all {
		if r.Root == root {
			rules = append(rules, permission.ParseAll(r.Rule)...)
		}
	}
	return rules
}

func (t *turn) remember(rule string) {
	if err := t.Paths.Remember(config.RememberedRule{Root: workspace.RealPath(t.root), Rule: rule}); err != nil {
		t.user.Warn("The call is allowed this once, but its rule was not stored: " + err.Error())
	}
}
