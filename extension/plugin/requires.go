package plugin

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/mod/semver"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

func readProvides(n node) []extension.Provision {
	var provides []extension.Provision
	seen := map[[3]string]bool{}
	for _, item := range n.list() {
		o := item.object()
		// The two lists share one shape, so the members of a requirement are legal here.
		r := readRequirement(o)
		o.get("version").requiredText()
		if slices.Contains([]string{"provider", "tool", "ui", "uiaction"}, strings.ToLower(r.Kind)) {
			o.get("schemaHash").requiredText()
		}
		identity := [3]string{r.Namespace, r.Kind, r.ID}
		if seen[identity] {
			item.fail("%q is given twice", strings.Join(identity[:], " "))
		}
		seen[identity] = true
		provides = append(provides, extension.Provision{
			Namespace: r.Namespace, Kind: r.Kind, ID: r.ID, Version: r.Version, SchemaHash: r.SchemaHash,
		})
	}
	return provides
}

func readRequires(n node) []extension.Requirement {
	var requires []extension.Requirement
	for _, item := range n.list() {
		r := readRequirement(item.object())
		requires = append(requires, r)
		warnUnknownService(item, r)
	}
	return requires
}

func readRequirement(o object) extension.Requirement {
	version, versionRange := o.get("version"), o.get("versionRange")
	r := extension.Requirement{
		Namespace:    word(o.get("namespace")),
		Kind:         word(o.get("kind")),
		ID:           word(o.get("id")),
		Version:      strings.TrimSpace(version.text()),
		VersionRange: strings.TrimSpace(versionRange.text()),
		SchemaHash:   strings.TrimSpace(o.get("schemaHash").text()),
		Optional:     o.get("optional").boolean(),
	}
	if r.Version != "" && !semver.IsValid(withV(r.Version)) {
		version.fail("%q is not a version such as 1.2.0", r.Version)
	}
	if _, ok := parseRange(r.VersionRange); !ok {
		versionRange.fail(`%q is not a range such as ">=1.2.0, <2.0.0"`, r.VersionRange)
	}
	o.warnUnknown()
	return r
}

func word(n node) string {
	text := n.requiredText()
	if strings.ContainsFunc(text, unicode.IsSpace) {
		n.fail("%q must have no spaces", text)
	}
	return text
}

func withV(version string) string { return "v" + strings.TrimPrefix(version, "v") }

// clause is one comparison of a version range.
type clause struct{ operator, version string }

func parseRange(text string) (clauses []clause, ok bool) {
	if text == "" {
		return nil, true
	}
	for part := range strings.SplitSeq(text, ",") {
		part = strings.TrimSpace(part)
		version := strings.TrimLeft(part, "<>=")
		c := clause{strings.TrimSuffix(part, version), withV(strings.TrimSpace(version))}
		if !slices.Contains([]string{"", "=", "==", "<", "<=", ">", ">="}, c.operator) || !semver.IsValid(c.version) {
			return nil, false
		}
		clauses = append(clauses, c)
	}
	return clauses, true
}

func (c clause) holds(version string) bool {
	switch semver.Compare(withV(version), c.version) {
	case -1:
		return strings.Contains(c.operator, "<")
	case 1:
		return strings.Contains(c.operator, ">")
	}
	return c.operator != "<" && c.operator != ">"
}

// Satisfies reports whether offer meets need. An exact version in need
// overrides its range.
func Satisfies(offer extension.Provision, need extension.Requirement) bool {
	if offer.Namespace != need.Namespace || offer.Kind != need.Kind || offer.ID != need.ID {
		return false
	}
	if need.SchemaHash != "" && need.SchemaHash != offer.SchemaHash {
		return false
	}
	if need.Version != "" {
		return clause{"=", withV(need.Version)}.holds(offer.Version)
	}
	clauses, ok := parseRange(need.VersionRange)
	return ok && !slices.ContainsFunc(clauses, func(c clause) bool { return !c.holds(offer.Version) })
}
