package installed

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
)

// pick returns the entry to install if dir is a marketplace, or nil to install dir itself.
func (o Options) pick(dir string) (*plugin.Listing, error) {
	format, isPackage := plugin.FormatOf(dir)
	if o.Plugin == "" && (o.whole || isPackage && format == plugin.Native) {
		return nil, nil
	}
	listings, err := plugin.ReadMarketplace(dir)
	if o.Plugin == "" && isPackage && !isOneOfMany(listings) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if listings == nil {
		if o.Plugin != "" && isPackage && o.Plugin != plugin.Load(dir).Name {
			return nil, fmt.Errorf("the source is no marketplace, so it has no plugin %q; leave --plugin out", o.Plugin)
		}
		return nil, nil
	}
	name := o.Plugin
	if name == "" {
		if name, err = o.Choose(listings); err != nil {
			return nil, err
		}
	}
	i := slices.IndexFunc(listings, func(l plugin.Listing) bool { return l.Name == name })
	switch {
	case i < 0:
		return nil, fmt.Errorf("the marketplace has no plugin %q; leave --plugin out to list them", name)
	case listings[i].Err != nil:
		return nil, fmt.Errorf("%s can't be installed from this marketplace: %w", name, listings[i].Err)
	}
	return &listings[i], nil
}

// isOneOfMany reports whether a marketplace offers its own top folder among other packages.
func isOneOfMany(listings []plugin.Listing) bool {
	return len(listings) > 1 && slices.ContainsFunc(listings, func(l plugin.Listing) bool { return l.URL == "" && l.Dir == "." })
}

// installFrom installs the package in dir, or one that the marketplace there lists.
func (s Store) installFrom(ctx context.Context, dir string, r record, o Options) (Entry, error) {
	listing, err := o.pick(dir)
	switch {
	case err != nil:
		return Entry{}, err
	case listing == nil:
		return s.installCopy(ctx, dir, r, o)
	}
	r.Plugin, r.Entry = listing.Name, listing.Entry
	if listing.URL == "" {
		folder := filepath.Join(dir, listing.Dir)
		if _, inside := resolveInside(dir, folder); !inside {
			return Entry{}, fmt.Errorf("%s has no folder %q", r.Source, listing.Dir)
		}
		return s.installCopy(ctx, folder, r, o)
	}
	repo, err := parseRepository(listing.URL)
	if err != nil {
		return Entry{}, err
	}
	if localFolder(listing.URL) != "" && localFolder(r.Source) == "" {
		return Entry{}, fmt.Errorf("a marketplace on another machine may not name %s, which is on this one", listing.URL)
	}
	if err := o.admitSource(listing.URL); err != nil {
		return Entry{}, err
	}
	repo.dir, r.Repository = filepath.Join(repo.dir, listing.Dir), withoutSecret(listing.URL)
	if listing.Ref != "" {
		repo.ref = listing.Ref
	}
	return repo.use(ctx, o.NoTerminal, func(dir, commit string) (Entry, error) {
		r.Commit = commit
		return s.installCopy(ctx, dir, r, o)
	})
}
