package scaffold

import (
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	reasonixls "github.com/reasonix-ls/reasonix-ls"
)

const (
	sdkModule = "github.com/reasonix-ls/reasonix-ls"
	sdkFolder = "third_party/reasonix-ls"
	goVersion = "1.26.0"
)

// sdkNeeds lists the modules that the Go SDK imports.
var sdkNeeds = []string{"github.com/go-json-experiment/json", "go.lsp.dev/jsonrpc2"}

// addGoModule adds a module whose SDK is a copy under its usual import path. It
// pins the versions that this program was built with.
func (all files) addGoModule(name string) error {
	path := "example.com/" + name
	// go build names its output after the module, less any major version.
	if _, major, _ := module.SplitPathVersion(path); major != "" || module.CheckImportPath(path) != nil {
		return fmt.Errorf("%q can't be the name of a Go program; choose another", name)
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return errors.New("this build of reasonix-ls does not record its modules")
	}
	sums, err := reasonixls.Sources.ReadFile("go.sum")
	if err != nil {
		return err
	}
	var direct, indirect string
	for _, dep := range info.Deps {
		if slices.Contains(sdkNeeds, dep.Path) {
			direct += fmt.Sprintf("\t%s %s\n", dep.Path, dep.Version)
			indirect += fmt.Sprintf("\t%s %s // indirect\n", dep.Path, dep.Version)
		}
	}
	for line := range strings.Lines(string(sums)) {
		if dep, _, _ := strings.Cut(line, " "); slices.Contains(sdkNeeds, dep) {
			all["go.sum"] = append(all["go.sum"], line...)
		}
	}
	all["go.mod"] = fmt.Appendf(nil, "module %s\n\ngo %s\n\nrequire %s v0.0.0\n\nrequire (\n%s)\n\nreplace %[3]s => ./%[5]s\n",
		path, goVersion, sdkModule, indirect, sdkFolder)
	all[sdkFolder+"/go.mod"] = fmt.Appendf(nil, "module %s\n\ngo %s\n\nrequire (\n%s)\n", sdkModule, goVersion, direct)
	all[".gitignore"] = fmt.Appendf(nil, "/%s\n/%[1]s.exe\n", name)
	err = errors.Join(
		all.copy("LICENSE", sdkFolder),
		all.copy("extension/*.go", sdkFolder+"/extension"),
		all.copy("extension/extensiontest/*.go", sdkFolder+"/extension/extensiontest"),
		all.copy("extension/internal/actionid/*.go", sdkFolder+"/extension/internal/actionid"),
	)
	maps.DeleteFunc(all, func(file string, _ []byte) bool { return strings.HasSuffix(file, "_test.go") })
	return err
}
