package installed

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/realpath"
)

// copiesDir holds one folder for each installed copy. A new copy gets a new
// folder, so writing the list is the one step that installs or replaces it.
const copiesDir = "plugins"

// Options are the choices of an install or a link.
type Options struct {
	Name    string // the id to use instead of the manifest's name
	Replace bool
	// Source, if set, is where an update comes from, now and afterwards.
	Source string
	// Plugin names the entry of a marketplace to install. Without it, Choose is asked.
	Plugin string
	Choose func([]plugin.Listing) (name string, err error)
	// Confirm is shown the plugin exactly as it would run. An error cancels.
	Confirm func(Entry) error
	// AdmitFolder, if set, may refuse a source on this machine before it is read.
	AdmitFolder func(dir string) error
	NoTerminal  bool // git must not ask for a password

	updating bool // the plugin stays as enabled or disabled as it is
	whole    bool // the source is a package, even if it has become a marketplace too
}

func (o Options) admitSource(source string) error {
	if dir := localFolder(source); dir != "" && o.AdmitFolder != nil {
		return o.AdmitFolder(dir)
	}
	return nil
}

// Install copies the plugin in a folder or a git repository, and enables it.
// None of its code is run. On failure nothing has changed.
func (s Store) Install(ctx context.Context, source string, o Options) (Entry, error) {
	if err := o.admitSource(source); err != nil {
		return Entry{}, err
	}
	if isFolder(source) {
		dir, err := filepath.Abs(source)
		if err != nil {
			return Entry{}, err
		}
		return s.installFrom(ctx, dir, record{Source: dir}, o)
	}
	repo, err := parseRepository(source)
	if err != nil {
		return Entry{}, err
	}
	return repo.use(ctx, o.NoTerminal, func(dir, commit string) (Entry, error) {
		return s.installFrom(ctx, dir, record{Source: withoutSecret(source), Commit: commit}, o)
	})
}

// Update installs a copy again from where it came, or from [Options.Source]. One that is disabled stays so.
func (s Store) Update(ctx context.Context, name string, o Options) (Entry, error) {
	l, err := readList(s.listFile())
	if err != nil {
		return Entry{}, err
	}
	i := l.index(name)
	if i < 0 {
		return Entry{}, cmp.Or(s.findInReasonix(name), fmt.Errorf("%s belongs to Reasonix; update it there", name))
	}
	r := l.Plugins[i]
	if r.Source == "" {
		return Entry{}, fmt.Errorf("%s is linked, so it already follows its folder", name)
	}
	if o.Source == "" && filepath.IsAbs(r.Source) && !isFolder(r.Source) {
		return Entry{}, fmt.Errorf("%s came from %s, which is gone; install it again from where it is now", name, r.Source)
	}
	o.Name, o.Replace, o.updating = name, true, true
	o.Plugin, o.whole = r.Plugin, r.Plugin == ""
	return s.Install(ctx, cmp.Or(o.Source, r.Source), o)
}

// Link enables the plugin in dir where it is.
func (s Store) Link(ctx context.Context, dir string, o Options) (Entry, error) {
	p, err := s.admit(plugin.Load(dir), o)
	if err != nil {
		return Entry{}, err
	}
	if _, inside := resolveInside(filepath.Join(s.DataDir, copiesDir), p.Root); inside {
		return Entry{}, fmt.Errorf("%s is an installed copy; link the folder that it came from", p.Root)
	}
	e := Entry{Plugin: p, Origin: Linked}
	return e, s.add(ctx, e, record{Name: p.Name, Root: p.Root}, o)
}

// admit gives a plugin the name that it would have, if that is free.
func (s Store) admit(p *plugin.Plugin, o Options) (*plugin.Plugin, error) {
	if p.Err != nil {
		return nil, p.Err
	}
	p.Name = cmp.Or(o.Name, p.Name)
	if !plugin.ValidName(p.Name) {
		return nil, fmt.Errorf("--name %q must be 1 to 64 letters, digits, '.', '_' or '-', and start with a letter or digit", p.Name)
	}
	l, err := readList(s.listFile())
	if err != nil {
		return nil, err
	}
	return p, l.vacant(p.Name, o)
}

func (l *list) vacant(name string, o Options) error {
	if l.index(name) >= 0 && !o.Replace {
		return fmt.Errorf("%s is already installed; add --replace, or choose another --name", name)
	}
	return nil
}

// enables reports whether a plugin that is being added to l may run.
func (l *list) enables(name string, o Options) bool {
	i := l.index(name)
	return !o.updating || i >= 0 && l.Plugins[i].Enabled
}

func (s Store) installCopy(ctx context.Context, dir string, r record, o Options) (e Entry, err error) {
	original, err := s.admit(plugin.LoadListed(dir, r.Entry), o)
	if err != nil {
		return Entry{}, err
	}
	root, skipped, err := s.copyPackage(ctx, original)
	defer func() {
		if err != nil {
			_ = os.RemoveAll(root)
		}
	}()
	if err != nil {
		return Entry{}, err
	}
	r.Name, r.Root, r.Enabled = original.Name, copiesDir+"/"+filepath.Base(root), true
	e = r.load(s.DataDir, Copied)
	if e.Err != nil {
		return Entry{}, fmt.Errorf("the copy of %s can't be used: %w", r.Source, e.Err)
	}
	if rt := original.Runtime; rt != nil && e.Runtime != nil && escapes(original, e.Plugin) {
		return Entry{}, fmt.Errorf("runtime: %s is outside the package; move it inside, or use \"plugin link\"", rt.Command)
	}
	e.Warnings = append(e.Warnings, skipped...)
	return e, s.add(ctx, e, r, o)
}

// escapes reports whether the command is a relative path that leaves the
// package: it moved with the copy, yet is not in it.
func escapes(original, copied *plugin.Plugin) bool {
	command := copied.Runtime.Command
	return command != original.Runtime.Command && !realpath.Inside(copied.Root, command)
}

// copyPackage returns the new folder, even one that it could not fill.
func (s Store) copyPackage(ctx context.Context, p *plugin.Plugin) (root string, skipped []string, err error) {
	from, err := realpath.Existing(p.Root)
	if err != nil {
		return "", nil, err
	}
	items, skipped, err := survey(from)
	if err != nil {
		return "", nil, err
	}
	parent := filepath.Join(s.DataDir, copiesDir)
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", nil, err
	}
	if root, err = os.MkdirTemp(parent, p.Name+"-"); err != nil {
		return "", nil, err
	}
	return root, skipped, copyItems(ctx, from, root, items)
}

// add asks before it takes the lock, so an open question holds up nobody.
func (s Store) add(ctx context.Context, e Entry, r record, o Options) error {
	present, _ := readList(s.listFile()) // The update below reports a fault.
	e.Replaces = present.index(r.Name) >= 0 || s.findInReasonix(r.Name) == nil
	e.Disabled = !present.enables(r.Name, o)
	if err := o.Confirm(e); err != nil {
		return err
	}
	r.InstalledAt = time.Now().UTC().Format(time.RFC3339Nano)
	r.Required = e.Required || e.Runtime != nil && len(e.Runtime.Replaces) > 0
	r.Agreed = e.Terms()
	var old record
	err := s.update(ctx, func(l *list) error {
		r.Enabled = l.enables(r.Name, o) // Another window may have changed it while the user read.
		if i := l.index(r.Name); i >= 0 {
			old, r.Unknown = l.Plugins[i], l.Plugins[i].Unknown
			l.Plugins[i] = r
			return l.vacant(r.Name, o)
		}
		if o.updating {
			return fmt.Errorf("%s was removed meanwhile, so it was not updated", r.Name)
		}
		l.Plugins = append(l.Plugins, r)
		return nil
	})
	if err == nil {
		_ = s.discard(old) // The new copy is installed whether or not the old one can go.
	}
	return err
}
