package test

import (
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestGrepTakesAGlobACaseAndContext(t *testing.T) {
	w := newWorld(t)
	w.plugin("guard").On(extension.PointResourceLoad, puppet.Rewrite("hunter2", "MASK"))
	w.start().writeTree(map[string]string{"a.go": "Hit\n", "src/b.ts": "hit\n", "src/deep/c.tsx": "hit\n", "src/.env": "hit\n",
		"d.txt": "1\nmark\nmark\nhunter2\n5\n6\nmark", "e.txt": "\uFEFFmark\r2\r3\r"})
	for glob, want := range map[string]string{
		"*.go": "a.go:1:Hit", "src/*.ts": "src/b.ts:1:hit", "./src/deep/": "src/deep/c.tsx:1:hit", "!*.{ts,tsx}": "a.go:1:Hit",
		"**/*.{ts,tsx}": "src/b.ts:1:hit\nsrc/deep/c.tsx:1:hit", ".env": "[nothing found]",
	} {
		equal(t, w.runTool("grep", obj{"pattern": "HIT", "ignore_case": true, "glob": glob}), want)
	}
	equal(t, w.runTool("grep", obj{"pattern": "hit", "path": "src", "glob": "deep/*"}), "src/deep/c.tsx:1:hit")
	has(t, w.runTool("grep", obj{"pattern": "hit", "glob": "["}), "glob must be")
	equal(t, w.runTool("grep", obj{"pattern": "^mark$", "context": 1}),
		"d.txt-1-1\nd.txt:2:mark\nd.txt:3:mark\nd.txt-4-MASK\n--\nd.txt-6-6\nd.txt:7:mark\n--\ne.txt:1:mark\ne.txt-2-2")
	equal(t, w.runTool("grep", obj{"pattern": "HUNTER|mask", "ignore_case": true, "context": 2}), "[nothing found]")
}

func TestGitsRulesApplyFromAboveTheWorkspace(t *testing.T) {
	w := newWorld(t)
	w.writeTree(map[string]string{
		"../.git/info/exclude": "mine\n", "../.gitignore": "node_modules/\ndist/\n/top.txt\n/*/anchored.txt\n",
		"node_modules/m.js": "hit", "mine": "hit", "anchored.txt": "hit", "top.txt": "hit", "dist/x": "hit",
		"a/.gitignore": "*.js\n!dist/\n", "a/x.js": "hit", "a/dist/y": "hit", "b/.gitignore": "*.md\n", "b/x.js": "hit", "c/x.md": "hit", "c/x.js": "hit",
	})
	equal(t, w.start().runTool("grep", obj{"pattern": "hit"}), "a/dist/y:1:hit\nb/x.js:1:hit\nc/x.js:1:hit\nc/x.md:1:hit\ntop.txt:1:hit")
	equal(t, w.runTool("glob", obj{"pattern": "*.js"}), "b/x.js\nc/x.js")
	equal(t, w.runTool("grep", obj{"pattern": "hit", "path": "node_modules"}), "node_modules/m.js:1:hit")
	w.write("../.gitignore", "*\n") // as in a home folder that is a repository
	has(t, w.runTool("grep", obj{"pattern": "hit"}), "top.txt")
	equal(t, w.runTool("grep", obj{"pattern": "hit", "path": "a"}), "a/dist/y:1:hit")
}

func TestARepositoryInsideAnotherHasOnlyItsOwnRules(t *testing.T) {
	w := newWorld(t)
	w.writeTree(map[string]string{
		".git/info/exclude": "*.log\n", ".gitignore": "\uFEFF*.txt\r\n", "a.txt": "hit", "z.log": "hit", "z.md": "hit",
		"clone/.git/info/exclude": "*.md\n", "clone/src/a.txt": "hit", "clone/src/a.log": "hit", "clone/src/a.md": "hit",
		"module/.git": "gitdir: ../.git/modules/module\n", "module/.gitignore": "*.md\n", "module/a.txt": "hit", "module/a.md": "hit",
	})
	const inClone = "clone/src/a.log:1:hit\nclone/src/a.txt:1:hit"
	equal(t, w.start().runTool("grep", obj{"pattern": "hit"}), inClone+"\nmodule/a.txt:1:hit\nz.md:1:hit")
	equal(t, w.runTool("grep", obj{"pattern": "hit", "path": "clone/src"}), inClone)
}
