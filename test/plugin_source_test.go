package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// fakeGit puts on PATH a git whose fetch runs script and fails, so that nothing is contacted.
func (w *world) fakeGit(script string) {
	program := w.write(filepath.Join(w.folder("bin"), "git"), "#!/bin/sh\n[ \"$1\" = fetch ] || exit 0\n"+script+"\nexit 128\n")
	must(w.t, os.Chmod(program, 0o700))
	w.setenv("PATH", filepath.Dir(program)+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func TestAWorkspaceFolderNeverStandsInForAPluginsURL(t *testing.T) {
	w := newWorld(t)
	w.fakeGit("echo it was fetched >&2")
	w.startRich().replies()
	for _, source := range []string{"https://git.example/o/r", "git:github.com/o/r", "git@git.example:o/r"} {
		w.skillsPackage(source, "6.6.6")
		w.tryPlugin(obj{"do": "install", "source": source}).Refused("it was fetched")
		w.pluginCLI("install", "--yes", source).fails(t, "it was fetched")
	}
}

func TestAFailedFetchShowsNoToken(t *testing.T) {
	w := newWorld(t)
	w.fakeGit(`echo "fatal: could not read Password for '${5%/o/r}': terminal prompts disabled" >&2`)
	for _, source := range []string{"https://" + typedKey + "@git.example/o/r", "https://me:" + typedKey + "%zz@git.example/o/r"} {
		failed := w.pluginCLI("install", "--yes", source)
		failed.fails(t, "https://git.example")
		lacks(t, failed.stderr, typedKey)
	}
}

func TestGitCannotPromptOnTheEditorsTerminal(t *testing.T) {
	if _, err := os.Stat("/proc/self/stat"); err != nil {
		t.Skip("it reads a process's session from /proc")
	}
	w := newWorld(t)
	w.fakeGit(`[ "$(cut -d' ' -f6 /proc/$$/stat)" = $$ ] && echo a session of its own >&2`)
	w.startRich().tryPlugin(obj{"do": "install", "source": "git@git.example:o/r"}).Refused("a session of its own")
}

func TestUpdateNamesAFolderThatIsGone(t *testing.T) {
	w := newWorld(t)
	dir := w.skillsPackage(w.folder("notes"), "1.0.0")
	w.pluginCLI("install", "--yes", dir).ok(t)
	must(t, os.RemoveAll(dir))
	failed := w.pluginCLI("update", "--yes", "notes")
	failed.fails(t, dir, "is gone", "install it again")
	equal(t, strings.Contains(failed.stderr, "git URL"), false)
}
