//go:build unix

package realpath

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// evalJunctions is filepath.EvalSymlinks on a Windows where every link is a junction.
func evalJunctions(path string) (string, error) {
	for dir := filepath.Dir(path); dir != "/"; dir = filepath.Dir(dir) {
		if IsLink(dir) {
			return "", syscall.ENOTDIR
		}
	}
	_, err := os.Lstat(path)
	return path, err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSymlinksAndJunctionsResolveAlike(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	at := func(name string) string { return filepath.Join(top, name) }
	must(t, os.MkdirAll(at("disk/project/src"), 0o700))
	must(t, os.Mkdir(at("private"), 0o700))
	for link, target := range map[string]string{
		"work": at("disk"), "again": at("work"), "disk/project/out": at("private"),
		"disk/project/dangling": at("private/new"), "disk/project/near": "src", "loop": at("loop"),
	} {
		must(t, os.Symlink(target, at(link)))
	}
	for path, want := range map[string]string{
		"work":                       "disk",
		"work/project/src":           "disk/project/src",
		"again/project/new/a.go":     "disk/project/new/a.go",
		"work/project/out":           "private",
		"work/project/out/key":       "private/key",
		"work/project/dangling/a.go": "private/new/a.go",
		"work/project/near/a.go":     "disk/project/src/a.go",
		"loop/a.go":                  "loop/a.go",
	} {
		windows := resolver{evalSymlinks: evalJunctions}
		if links, junctions := Of(at(path)), windows.resolve(at(path)); links != at(want) || junctions != at(want) {
			t.Errorf("%s is %s through links and %s through junctions, want %s", path, links, junctions, want)
		}
	}
	for path, exists := range map[string]bool{"again/project/near": true, "work/project/dangling": false, "loop": false} {
		if _, err := Existing(at(path)); (err == nil) != exists {
			t.Errorf("Existing(%s) gave %v", path, err)
		}
	}
}
