// Command dist writes the release archives and their checksums. Run `make dist`.
//
// It is part of reasonix-ls and not for outside use.
package main

import (
	"cmp"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

const allTargets = "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64"

// shipped is what an archive holds beside the programs, laid out as in the repository.
var shipped = []string{"LICENSE", "README.md", "config.toml.example", "docs", "editors/neovim", "examples"}

func main() {
	log.SetFlags(0)
	out := flag.String("out", "dist", "the `folder` to write to")
	version := flag.String("version", "dev", "the version to stamp")
	targets := flag.String("targets", "", "`OS/ARCH` pairs; by default "+allTargets)
	flag.Parse()
	if err := release(*out, *version, strings.Fields(cmp.Or(*targets, allTargets))); err != nil {
		log.Fatal("dist: ", err)
	}
}

func release(out, version string, targets []string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, target := range targets {
		goos, goarch, ok := strings.Cut(target, "/")
		if !ok {
			return fmt.Errorf("the target %q is not OS/ARCH", target)
		}
		files, err := gather(version, goos, goarch)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		top := strings.Join([]string{"reasonix-ls", version, goos, goarch}, "_")
		name, pack := top+".tar.gz", packTar
		if goos == "windows" {
			name, pack = top+".zip", packZip
		}
		data, err := pack(top, files)
		if err == nil {
			err = os.WriteFile(filepath.Join(out, name), data, 0o644)
		}
		if err != nil {
			return err
		}
		fmt.Println(filepath.Join(out, name))
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), name)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums, 0o644)
}

// gather builds the server and the Go examples, and reads the other files.
func gather(version, goos, goarch string) ([]file, error) {
	stage, err := os.MkdirTemp("", "reasonix-ls-dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(stage)
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags", "-s -w -X main.version="+version,
		"-o", stage+string(filepath.Separator), "./cmd/reasonix-ls", "./examples/...")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch), os.Stderr
	if err := build.Run(); err != nil {
		return nil, fmt.Errorf("go build: %w", err)
	}
	programs, err := os.ReadDir(stage)
	if err != nil {
		return nil, err
	}
	var files []file
	for _, program := range programs {
		name := program.Name()
		data, err := os.ReadFile(filepath.Join(stage, name))
		if err != nil {
			return nil, err
		}
		if example := strings.TrimSuffix(name, ".exe"); example != "reasonix-ls" {
			name = path.Join("examples", example, "bin", name)
		}
		files = append(files, file{name, 0o755, data})
	}
	for _, root := range shipped {
		if files, err = appendTree(files, root); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// appendTree leaves out Go source, tests, and what a build or a tool put there.
func appendTree(files []file, root string) ([]file, error) {
	err := fs.WalkDir(os.DirFS("."), root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		base := entry.Name()
		unwanted := base == "bin" || base == "__pycache__" || base[0] == '.' || path.Ext(base) == ".go" || strings.HasPrefix(base, "test_") || strings.HasSuffix(base, ".test.mjs")
		if entry.IsDir() && unwanted {
			return fs.SkipDir
		}
		if entry.IsDir() || unwanted {
			return nil
		}
		data, err := os.ReadFile(name)
		files = append(files, file{name, 0o644, data})
		return err
	})
	return files, err
}
