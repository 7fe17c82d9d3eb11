package workspace

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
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
	for _, part := range [...]string{"/.ssh/", "/.aws/", "/.gnupg/", "/.kube/", "/.docker/config.json/", "/.git/config/"} {
		if strings.Contains(file+"/", part) {
			return true
		}
	}
	return false
}

// excluded reports whether file is kept from models, by the built-in list or by
// privacy.exclude. Case is ignored, as it is on some file systems.
func (w *Workspace) excluded(file string) bool {
	whole := strings.ToLower(filepath.ToSlash(file))
	if builtInExclusion(whole) {
		return true
	}
	cfg, _ := w.config.Current()
	if len(cfg.Privacy.Exclude) == 0 {
		return false
	}
	var names []string
	for _, root := range w.folders() {
		if name, ok := root.holds(file); ok {
			names = append(names, strings.ToLower(name))
		}
	}
	if names == nil {
		names = []string{strings.TrimPrefix(whole, "/")}
	}
	for _, glob := range cfg.Privacy.Exclude {
		if matches(strings.ToLower(glob), whole, names) {
			return true
		}
	}
	return false
}

// matches tries a glob at every depth of the workspace folder, or only at its
// top if it starts with a slash, and then against the whole path. A glob that
// matches a folder covers all that is in it.
func matches(glob, whole string, names []string) bool {
	glob = strings.TrimSuffix(strings.TrimPrefix(glob, "./"), "/") + "{,/**}"
	relative, anchored := strings.CutPrefix(glob, "/")
	if !anchored {
		relative = "**/" + glob
	}
	for _, name := range names {
		if doublestar.MatchUnvalidated(relative, name) {
			return true
		}
	}
	return (anchored || filepath.VolumeName(glob) != "") && doublestar.MatchUnvalidated(glob, whole)
}
