package plugin

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const maxMarketplaceBytes = 16 << 20

// marketplaceNames are Claude Code's file and then Codex's.
var marketplaceNames = []string{".claude-plugin/marketplace.json", ".agents/plugins/marketplace.json"}

// Listing is a marketplace's entry for one package.
type Listing struct {
	Name, Description string
	// URL names a git repository, which is read at Ref. It is empty for the marketplace's own.
	URL, Ref string
	Dir      string // of the package in its repository, with forward slashes; "." for the top
	// Entry is the JSON, for [LoadListed].
	Entry jsontext.Value
	// Err says why it can't be installed.
	Err error
}

func marketplaceIn(dir string) string {
	for _, name := range marketplaceNames {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

// ReadMarketplace lists the packages that the marketplace in dir offers. It returns
// nil if there is no marketplace. One entry's fault is that entry's alone.
func ReadMarketplace(dir string) (listings []Listing, err error) {
	file := marketplaceIn(dir)
	if file == "" {
		return nil, nil
	}
	data, err := readJSONFile(file, maxMarketplaceBytes)
	if err == nil {
		err = new(Plugin).scan(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	top := node{report: &report{}, raw: bytes.TrimSpace(data)}.object()
	base := top.get("metadata").object().get("pluginRoot").text()
	for _, item := range top.get("plugins").list() {
		item.report = &report{}
		listings = append(listings, readListing(item.object(), base))
	}
	if listings == nil {
		top.get("plugins").fail("lists no plugin")
	}
	if top.err != nil {
		return nil, fmt.Errorf("%s: %w", file, top.err)
	}
	return listings, nil
}

// readListing reads an entry. base is the folder of the sources that are a bare name.
func readListing(o object, base string) Listing {
	l := Listing{Name: o.get("name").requiredText(), Description: o.get("description").text(), Entry: o.raw}
	source := o.get("source")
	if source.raw.Kind() == '{' {
		l.readSource(source.object())
	} else if l.Dir = source.requiredText(); !strings.HasPrefix(l.Dir, ".") && !path.IsAbs(l.Dir) {
		l.Dir = path.Join(base, l.Dir)
	}
	l.Dir = path.Clean(l.Dir)
	if !filepath.IsLocal(l.Dir) {
		source.fail("%q must be a relative path inside the repository", l.Dir)
	}
	if l.URL != "" && o.err == nil { // The entry is stored, and a URL may hold a token.
		delete(o.members, "source")
		l.Entry, o.err = json.Marshal(o.members, json.Deterministic(true))
	}
	l.Err = o.err
	return l
}

func (l *Listing) readSource(o object) {
	l.Dir, l.Ref = o.get("path").text(), cmp.Or(o.get("sha").text(), o.get("ref").text())
	switch kind := o.get("source").requiredText(); kind {
	case "local":
	case "github":
		l.URL = "https://github.com/" + o.get("repo").requiredText()
	case "url", "git", "git-subdir":
		l.URL = o.get("url").requiredText()
		if strings.HasPrefix(l.URL, ".") {
			l.URL, l.Dir = "", path.Join(l.URL, l.Dir)
		} else if strings.Count(l.URL, "/") == 1 && !strings.Contains(l.URL, ":") { // OWNER/REPO
			l.URL = "https://github.com/" + l.URL
		}
	default:
		o.fail("%q is not supported; only folders and git repositories are", kind)
	}
	if l.Ref != "" && (!madeOf(l.Ref, alphanumeric+"._-/@+") || !madeOf(l.Ref[:1], alphanumeric)) {
		o.fail("%q is not a branch, a tag or a commit", l.Ref)
	}
}

// isTop reports whether an entry's source is the marketplace's own top folder.
func isTop(source node) bool { return source.raw.Kind() == '"' && path.Clean(source.text()) == "." }
