// Package reasonixls holds the files that "reasonix-ls plugin new" copies. It is
// at the top of the module because a package can embed only what lies below it.
//
// It is part of reasonix-ls and not for outside use.
package reasonixls

import "embed"

// Sources has the three SDKs and their starter plugins, under their paths in the repository.
//
//go:embed LICENSE go.sum extension/*.go extension/extensiontest/*.go extension/internal/actionid/*.go
//go:embed extension/sdk/go/*.go extension/sdk/python/*.py extension/sdk/js/*.mjs
var Sources embed.FS
