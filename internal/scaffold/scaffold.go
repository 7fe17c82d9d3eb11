// Package scaffold writes a new plugin: a starter from extension/sdk, with its
// test, a manifest and its own copy of the SDK.
package scaffold

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	reasonixls "github.com/reasonix-ls/reasonix-ls"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
)

// manifest is in the one form that Reasonix also loads. It starts only a
// program with an absolute path, so a script is the command, by its #! line.
const manifest = `{
  "apiVersion": "reasonix.io/plugin/v2",
  "name": %q,
  "version": "0.1.0",
  "description": "Asks for short answers, and counts a document's words.",
  "requires": [
    {"namespace": "reasonix-ls", "kind": "host", "id": "documents", "optional": true}
  ],
  "runtime": {
    "command": "${REASONIX_PLUGIN_ROOT}/%s",
    "intercepts": ["input.receive"],
    "capabilities": ["interceptors", "ui"]
  }
}
`

// files holds the text of each file by its path, with forward slashes.
type files map[string][]byte

// Write makes the folder name under parent, and returns the commands that test
// and build the plugin there. On an error it leaves nothing behind.
func Write(parent, name, language string) (commands []string, err error) {
	if name == "" || !plugin.ValidName(name) {
		return nil, fmt.Errorf("the name %q must be 1 to 64 letters, digits, '.', '_' or '-', and start with a letter or digit", name)
	}
	all := files{}
	var program string
	switch language {
	case "go":
		program, commands = name, []string{"go test", "go build"}
		err = all.addGoModule(name)
	case "python":
		program, commands = "main.py", []string{"python3 -m unittest"}
		all[".gitignore"] = []byte("__pycache__/\n")
	case "js":
		program, commands = "main.mjs", []string{"node --test"}
	default:
		return nil, fmt.Errorf("there is no SDK for %q; use --lang go, python or js", language)
	}
	all[plugin.ManifestName] = fmt.Appendf(nil, manifest, name, program)
	if err := errors.Join(err, all.copy("extension/sdk/"+language+"/*", ".")); err != nil {
		return nil, err
	}
	return commands, all.write(filepath.Join(parent, name))
}

// copy adds the embedded files that match a pattern to the folder dir.
func (all files) copy(pattern, dir string) error {
	names, err := fs.Glob(reasonixls.Sources, pattern)
	if err != nil {
		return err
	}
	for _, name := range names {
		if all[path.Join(dir, path.Base(name))], err = reasonixls.Sources.ReadFile(name); err != nil {
			return err
		}
	}
	return nil
}

func (all files) write(root string) error {
	if err := os.Mkdir(root, 0o777); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists; choose another name, or move it away", root)
	} else if err != nil {
		return err
	}
	for name, text := range all {
		mode, target := fs.FileMode(0o666), filepath.Join(root, filepath.FromSlash(name))
		if bytes.HasPrefix(text, []byte("#!")) {
			mode = 0o777
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(target), 0o777), os.WriteFile(target, text, mode)); err != nil {
			return errors.Join(err, os.RemoveAll(root))
		}
	}
	return nil
}
