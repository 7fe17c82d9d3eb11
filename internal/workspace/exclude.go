package workspace

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/git"
)

// builtInExclusion reports whether a lower-case path with forward slashes is of
// a kind that holds keys or credentials. docs/configuration.md lists the same.
func builtInExclusion(file string) bool {
	name := path.Base(file)
	switch name {
	case ".env", ".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials",
		"credentials", "credentials.json", "credentials.toml", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519":
		return true
	}
	switch path.Ext(name) {
	case ".env", ".pem", ".key", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".tfstate":
		return true
	case ".example", ".sample", ".template":
	default:
		if strings.HasPrefix(name, ".env.") {
			return true
		}
	}
	for part := range strings.SplitSeq(file, "/") {
		if strings.HasPrefix(part, ".") && slices.ContainsFunc(originals(part), isFolderOfKeys) {
			return true
		}
	}
	return strings.Contains(file+"/", "/.docker/config.json/") || strings.Contains(file+"/", "/.git/config/")
}

func isFolderOfKeys(name string) bool {
	return name == ".ssh" || name == ".aws" || name == ".gnupg" || name == ".kube"
}

// excluded reports whether file, or the file that it is a backup of, is kept from
// models by the built-in list or by privacy.exclude. Case is ignored, as it is on
// some file systems.
func (w *Workspace) excluded(file string) bool {
	dir, name := filepath.Split(file)
	return slices.ContainsFunc(originals(strings.ToLower(name)), func(name string) bool { return w.listed(file, dir+name) })
}

// listed judges the path of file, or a path beside it that stands for it.
func (w *Workspace) listed(file, as string) bool {
	whole := strings.ToLower(filepath.ToSlash(as))
	if builtInExclusion(whole) {
		return true
	}
	cfg, _ := w.config.Current()
	if len(cfg.Privacy.Exclude) == 0 {
		return false
	}
	names := w.rootedNames(file, path.Base(whole))
	for _, entry := range cfg.Privacy.Exclude {
		for _, glob := range config.Globs(entry) {
			if slices.ContainsFunc(names, func(at rootedName) bool { return at.matches(glob) }) {
				return true
			}
		}
	}
	return false
}

// rootedNames lists the ways to see a file of this name, beside file, from the top
// of a workspace folder or of the repository that holds one.
func (w *Workspace) rootedNames(file, name string) (names []rootedName) {
	add := func(top, inside string) {
		if inside != "." {
			inside = path.Join(path.Dir(inside), name)
		}
		names = append(names, rootedName{strings.ToLower(filepath.ToSlash(top)), strings.ToLower(inside)})
	}
	for _, root := range w.folders() {
		inside, ok := root.holds(file)
		if !ok {
			continue
		}
		for _, dir := range slices.Compact([]string{root.path, root.real}) {
			add(dir, inside)
			if top, below := repositoryAbove(dir); top != "" {
				add(top, path.Join(below, inside))
			}
		}
	}
	if names == nil {
		add("", strings.TrimPrefix(filepath.ToSlash(file), "/"))
	}
	return names
}

// repositories caches [repositoryAbove], by workspace folder.
var repositories sync.Map

// repositoryAbove returns the top of the git repository that dir is a part of,
// and dir's path in it, or "" if there is none or dir is that top.
func repositoryAbove(dir string) (top, below string) {
	cached, ok := repositories.Load(dir)
	if !ok {
		cached = git.Top(dir)
		repositories.Store(dir, cached)
	}
	top, _ = cached.(string)
	if top == "" || top == dir {
		return "", ""
	}
	below, _ = under(top, dir)
	return top, below
}

// rootedName is a path, in lower case, as a workspace folder and a name inside it.
type rootedName struct{ root, name string }

// matches tries a glob at every depth of the workspace folder, or only at its top
// if it starts with a slash. A glob that matches a folder covers all that is in it.
//
// It may also start at the workspace folder's own name and, if it starts with
// two names, above that. A single name may not: "tmp" would exclude all of /tmp/project.
func (at rootedName) matches(glob string) bool {
	const andBelow = "{,/**}"
	whole := strings.TrimPrefix(path.Join(at.root, at.name), "/")
	if relative, anchored := strings.CutPrefix(glob, "/"); anchored || filepath.VolumeName(glob) != "" {
		return doublestar.MatchUnvalidated(relative+andBelow, at.name) || doublestar.MatchUnvalidated(relative+andBelow, whole)
	}
	glob = strings.TrimPrefix(glob, "**/")
	if doublestar.MatchUnvalidated("**/"+glob+andBelow, at.name) {
		return true
	}
	if strings.HasPrefix(glob, "*") {
		return false
	}
	if _, rest, several := strings.Cut(glob, "/"); several && !strings.HasPrefix(rest, "*") {
		return doublestar.MatchUnvalidated("**/"+glob+andBelow, whole)
	}
	return doublestar.MatchUnvalidated(glob+andBelow, path.Join(path.Base(at.root), at.name))
}
