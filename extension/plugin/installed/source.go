package installed

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

// repository is a git source: the folder dir of url at ref.
type repository struct{ url, ref, dir string }

// parseRepository accepts only forms that git reads as an address, never as an
// option or a helper program.
func parseRepository(source string) (repository, error) {
	bad := fmt.Errorf("%q is neither a folder nor a git URL (https://, ssh://, file://, user@host:path or git:github.com/OWNER/REPO)", withoutSecret(source))
	if rest, ok := strings.CutPrefix(source, "git:github.com/"); ok {
		source = "https://github.com/" + rest
	}
	if strings.HasPrefix(source, "-") {
		return repository{}, bad
	}
	if !strings.Contains(source, "://") {
		host, path, _ := strings.Cut(source, ":")
		// One letter before the colon is a Windows drive.
		if len(host) < 2 || host == "git" || strings.ContainsAny(host, `/\ `) || path == "" || path[0] == ':' || path[0] == '-' {
			return repository{}, bad
		}
		return repository{url: source}, nil
	}
	u, err := url.Parse(source)
	if err != nil || !slices.Contains([]string{"https", "ssh", "file"}, u.Scheme) || strings.HasPrefix(u.Host, "-") {
		return repository{}, bad
	}
	parts := strings.SplitN(strings.Trim(u.Path, "/"), "/", 5)
	if u.Host != "github.com" || len(parts) < 4 || parts[2] != "tree" {
		return repository{url: source}, nil
	}
	address := url.URL{Scheme: u.Scheme, User: u.User, Host: u.Host, Path: "/" + parts[0] + "/" + parts[1]}
	r := repository{address.String(), parts[3], strings.Join(parts[4:], "")}
	if strings.HasPrefix(r.ref, "-") || r.dir != "" && !filepath.IsLocal(r.dir) {
		return repository{}, bad
	}
	return r, nil
}

// IsRepository reports whether a source is a git URL. It then never names a folder,
// so that a project can't put one in a URL's place.
func IsRepository(source string) bool {
	_, err := parseRepository(source)
	return err == nil
}

// isFolder reports whether a source is a path that exists.
func isFolder(source string) bool {
	_, err := os.Stat(source)
	return err == nil && !IsRepository(source)
}

// localFolder returns the absolute path that a source names on this machine, or "".
func localFolder(source string) string {
	if isFolder(source) {
		dir, _ := filepath.Abs(source)
		return dir
	}
	u, err := url.Parse(source)
	if err != nil || u.Scheme != "file" {
		return ""
	}
	if drive := strings.TrimPrefix(u.Path, "/"); filepath.VolumeName(drive) != "" {
		return filepath.FromSlash(drive)
	}
	return filepath.FromSlash(u.Path)
}

var userInURL = lazy.Regexp(`(?i)(https?://)[^/\s]*@`)

// withoutSecret removes tokens and passwords from the URLs in text that is shown or stored.
func withoutSecret(text string) string { return userInURL().ReplaceAllString(text, "$1") }

// use fetches the repository, and keeps it only while install runs.
func (r repository) use(ctx context.Context, noTerminal bool, install func(dir, commit string) (Entry, error)) (Entry, error) {
	checkout, err := os.MkdirTemp("", "reasonix-ls-git-")
	if err != nil {
		return Entry{}, err
	}
	defer os.RemoveAll(checkout)
	dir, commit, err := r.fetch(ctx, checkout, noTerminal)
	if err != nil {
		return Entry{}, err
	}
	return install(dir, commit)
}

// fetch checks one commit out into the empty folder into, and returns the
// plugin's folder within it.
func (r repository) fetch(ctx context.Context, into string, noTerminal bool) (dir, commit string, err error) {
	// Unlike clone, fetch takes a commit as well as a branch or a tag.
	for _, args := range [][]string{
		{"init", "--quiet"},
		{"fetch", "--quiet", "--depth=1", "--", r.url, cmp.Or(r.ref, "HEAD")},
		{"checkout", "--quiet", "FETCH_HEAD"},
		{"rev-parse", "HEAD"},
	} {
		if commit, err = git(ctx, into, args, noTerminal); err != nil {
			return "", "", fmt.Errorf("can't fetch %s: %w", withoutSecret(r.url), err)
		}
	}
	dir = filepath.Join(into, r.dir)
	if _, ok := resolveInside(into, dir); !ok {
		return "", "", fmt.Errorf("%s has no folder %q", withoutSecret(r.url), r.dir)
	}
	return dir, commit, nil
}
