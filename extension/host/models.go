package host

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// RefPrefix starts the ref of every model that a sidecar serves.
const RefPrefix = "plugin/"

const catalogLimit = 10 * time.Second

func ownsRef(plugin, ref string) bool {
	rest, ok := strings.CutPrefix(ref, RefPrefix+plugin+"/")
	return ok && rest != ""
}

// fetchCatalog adds the models that a sidecar lists beyond its handshake.
func (r *run) fetchCatalog() {
	var catalog extension.CatalogResult
	if err := r.call(r.ctx, catalogLimit, extension.MethodCatalog, struct{}{}, &catalog); err != nil {
		r.log.Debug("no provider catalog", zap.Error(err))
		return
	}
	r.update(func(n *state) {
		for _, model := range catalog.Providers {
			known := slices.ContainsFunc(n.offer.models, func(m extension.ProviderDescriptor) bool { return m.Ref == model.Ref })
			if !known && ownsRef(r.name, model.Ref) && len(n.offer.models) < maxDeclared {
				n.offer.models = append(slices.Clip(n.offer.models), model)
			}
		}
	})
}

// Model finds the sidecar model that ref names. A ref that stops after the
// plugin or the provider picks its first model.
func (g *Generation) Model(ref string) (extension.ProviderDescriptor, error) {
	_, model, err := g.findModel(ref)
	return model, err
}

func (g *Generation) findModel(ref string) (*run, extension.ProviderDescriptor, error) {
	name, _, _ := strings.Cut(strings.TrimPrefix(ref, RefPrefix), "/")
	r, err := g.running(name)
	if err != nil {
		return nil, extension.ProviderDescriptor{}, fmt.Errorf("the model %s is not available: %w", ref, err)
	}
	models := r.snapshot().offer.models
	i := slices.IndexFunc(models, func(m extension.ProviderDescriptor) bool { return m.Ref == ref })
	if i < 0 {
		i = slices.IndexFunc(models, func(m extension.ProviderDescriptor) bool { return strings.HasPrefix(m.Ref, ref+"/") })
	}
	if i < 0 {
		return nil, extension.ProviderDescriptor{}, fmt.Errorf("plugin %s serves no model %s", name, ref)
	}
	return r, models[i], nil
}
