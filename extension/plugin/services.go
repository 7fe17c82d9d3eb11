package plugin

import (
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// IsService reports whether a requirement asks for one of the host's services.
func IsService(r extension.Requirement) bool {
	return r.Namespace == extension.HostName && r.Kind == extension.KindHost &&
		(r.ID == extension.ServiceModel || r.ID == extension.ServiceDocuments)
}

// Uses reports whether the manifest asks for a service of the host's.
func (p *Plugin) Uses(service string) bool {
	return slices.ContainsFunc(p.Requires, func(r extension.Requirement) bool { return IsService(r) && r.ID == service })
}

// readHostRequires reads a list of requirements under protocol 1, where only
// those on the host count, and no mistake fails the manifest.
func readHostRequires(n node) (requires []extension.Requirement) {
	const why = "it needs protocol 2"
	if n.raw.Kind() != '[' || len(n.list()) == 0 {
		n.ignore(why)
		return nil
	}
	for _, item := range n.list() {
		var r extension.Requirement
		switch err := json.Unmarshal(item.raw, &r); {
		case r.Namespace != extension.HostName:
			item.ignore(why)
		case err != nil:
			item.ignore(`write it as {"namespace": "reasonix-ls", "kind": "host", "id": "model", "optional": true}`)
		default:
			requires = append(requires, r)
			warnUnknownService(item, r)
		}
	}
	return requires
}

func warnUnknownService(n node, r extension.Requirement) {
	if r.Namespace == extension.HostName && !IsService(r) {
		n.warn(`%s offers only the kind %q, with the id %q or %q`, extension.HostName, extension.KindHost, extension.ServiceModel, extension.ServiceDocuments)
	}
}
