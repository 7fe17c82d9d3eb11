// Command wiregen writes the editor clients' types from package wire. It is run
// by "go generate ./bridge/wire", in that folder.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

const banner = "Code generated from bridge/wire by \"go generate ./bridge/wire\". DO NOT EDIT."

// outputs returns the text of each generated file, by its path from the repository.
func outputs(s *schema) map[string]string {
	return map[string]string{
		"editors/vscode/src/wire.ts":           typeScript(s),
		"editors/neovim/lua/reasonix/wire.lua": lua(s),
	}
}

func main() {
	if err := generate("../.."); err != nil {
		fmt.Fprintln(os.Stderr, "wiregen:", err)
		os.Exit(1)
	}
}

func generate(repo string) error {
	s, err := readSchema(filepath.Join(repo, "bridge", "wire"))
	if err != nil {
		return err
	}
	for path, text := range outputs(s) {
		if err := os.WriteFile(filepath.Join(repo, path), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
