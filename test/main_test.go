package test

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

var (
	repo   string // the repository
	built  string // laid out like the repository after "make build examples"
	server string
)

var goExamples = []string{"secret-guard", "todo-panel", "dry-run"}

func TestMain(m *testing.M) {
	// Most tests only wait for a process, some of them for a real time limit.
	// The command line, which is parsed later, still wins.
	_ = flag.Set("test.parallel", strconv.Itoa(max(8, runtime.GOMAXPROCS(0))))
	err := build()
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	_ = os.RemoveAll(built)
	os.Exit(code)
}

func build() (err error) {
	if repo, err = filepath.Abs(".."); err != nil {
		return err
	}
	if built, err = os.MkdirTemp(os.Getenv("GOTMPDIR"), "reasonix-ls-test"); err != nil {
		return err
	}
	server = program("reasonix-ls")
	helpers := []string{puppet.RelayPackage, "./tools/demo", "./test/testdata/sdknames", "./test/testdata/conformance", "./test/kit/faultymcp/faulty"}
	for _, name := range goExamples {
		helpers = append(helpers, "./examples/"+name)
	}
	if err := goBuild(append(ownFlags(), "./cmd/reasonix-ls")); err != nil {
		return err
	}
	if err := goBuild(helpers, withoutCgo); err != nil {
		return err
	}
	return layOut()
}

// withoutCgo lets a build that needs no race detector share the cache of a release's.
const withoutCgo = "CGO_ENABLED=0"

func goBuild(args []string, env ...string) error {
	cmd := exec.Command("go", append([]string{"build", "-buildvcs=false", "-o", filepath.Dir(server) + "/"}, args...)...)
	cmd.Dir, cmd.Env = repo, append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build %s: %w\n%s", args, err, out)
	}
	return nil
}

// ownFlags gives the server the race detector and the tags that the tests have.
func ownFlags() (flags []string) {
	info, _ := debug.ReadBuildInfo()
	for _, s := range info.Settings {
		if s.Key == "-race" || s.Key == "-tags" {
			flags = append(flags, s.Key+"="+s.Value)
		}
	}
	return flags
}

func layOut() error {
	if err := os.CopyFS(example("sample-project"), os.DirFS(filepath.Join(repo, "examples", "sample-project"))); err != nil {
		return err
	}
	for _, name := range goExamples {
		manifest, err := os.ReadFile(filepath.Join(repo, "examples", name, "reasonix-plugin.json"))
		if err != nil {
			return err
		}
		bin := filepath.Join(example(name), "bin")
		if err := os.MkdirAll(bin, 0o700); err != nil {
			return err
		}
		if err := os.Rename(program(name), filepath.Join(bin, exe(name))); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(example(name), "reasonix-plugin.json"), manifest, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func program(name string) string { return filepath.Join(built, "bin", exe(name)) }
func example(name string) string { return filepath.Join(built, "examples", name) }

func exe(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

// dependOnSources lists the sources from inside a test. go test can't see what
// "go build" read, and would otherwise reuse a result after the server changed.
var dependOnSources = sync.OnceFunc(func() {
	for _, dir := range []string{"bridge", "cmd", "examples", "extension", "internal", "providers", "test/kit", "test/testdata", "tools"} {
		_ = filepath.WalkDir(filepath.Join(repo, dir), func(string, fs.DirEntry, error) error { return nil })
	}
})

// tool finds an outside program, or skips the test. With CI=true a skip fails.
func tool(t testing.TB, name string) string {
	t.Helper()
	for _, candidate := range []string{filepath.Join(repo, ".tools", "bin", name), name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is neither in .tools/bin nor on PATH, and CI=true allows no skip", name)
	}
	t.Skipf("%s is neither in .tools/bin nor on PATH; \"make tools\" fetches it", name)
	return ""
}

// bareEnv keeps only what programs need to start, so that no key, proxy or
// setting of the person who runs the tests reaches the server.
func bareEnv() []string {
	keep := []string{"PATH", "PATHEXT", "SYSTEMROOT", "LANG", "GOCOVERDIR"}
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains(keep, strings.ToUpper(name))
	})
}
