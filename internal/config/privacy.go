package config

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Globs returns the readings of an entry of privacy.exclude, as clean lower-case
// globs. A file that matches any is excluded, so a backslash works both as an
// escape and as Windows' separator, and brackets both as a class and as themselves.
func Globs(entry string) (globs []string) {
	entry = strings.TrimSpace(entry)
	slashed := strings.ReplaceAll(entry, `\`, "/")
	for _, glob := range slices.Compact([]string{entry, slashed, escapeBrackets(slashed)}) {
		if rest, ok := strings.CutPrefix(glob, "~/"); ok {
			if home, err := os.UserHomeDir(); err == nil {
				globs = append(globs, strings.ToLower(path.Join(escapeBrackets(filepath.ToSlash(home)), rest)))
			}
		}
		if glob != "" && doublestar.ValidatePattern(glob) {
			globs = append(globs, strings.ToLower(path.Clean(glob)))
		}
	}
	return globs
}

func escapeBrackets(glob string) string {
	return strings.ReplaceAll(strings.ReplaceAll(glob, "[", `\[`), "]", `\]`)
}

// validGlob reports whether an entry of privacy.exclude is well formed.
func validGlob(entry string) bool {
	return doublestar.ValidatePattern(entry) || doublestar.ValidatePattern(strings.ReplaceAll(entry, `\`, "/"))
}

// doubtAbout says why a well-formed entry is unlikely to exclude what was meant, or returns "".
func doubtAbout(entry string) string {
	entry = strings.TrimSpace(entry)
	switch {
	case entry == "":
		return "is empty, so it excludes nothing"
	case strings.HasPrefix(entry, "!"):
		return "starts with !, but nothing takes a file off the list"
	case slices.Contains(strings.Split(path.Clean(strings.ReplaceAll(entry, `\`, "/")), "/"), ".."):
		return "starts with .., so it excludes nothing; give the folder's name or its whole path"
	case strings.HasPrefix(entry, "$"), strings.HasPrefix(entry, "%"):
		return "starts with a variable, which is not expanded; use ~ or the whole path"
	case strings.HasPrefix(entry, "^"), strings.HasSuffix(entry, "$"), strings.Contains(entry, "|"):
		return "looks like a regular expression, but is read as a glob"
	case strings.Contains(entry, ",") && !strings.Contains(entry, "{"):
		return "holds a comma, but is read as one glob; give each its own entry"
	case strings.ContainsAny(entry, "\b\t\n\f\r"):
		return `holds a control character: between double quotes, a backslash starts an escape; write / instead`
	}
	return ""
}

// doubts lists the entries that are unlikely to exclude what was meant.
func (p Privacy) doubts() (f findings) {
	for _, entry := range p.Exclude {
		why := doubtAbout(entry)
		f.require(why == "", "privacy.exclude", "%q %s", entry, why)
	}
	return f
}
