package test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestStockNeovim(t *testing.T) {
	w := newWorld(t)
	nvim := tool(t, "nvim")
	must(t, os.CopyFS(w.root, os.DirFS(example("sample-project"))))
	w.says("The city is ", "not escaped.")
	out := w.exec(nvim, "--clean", "-n", "--headless", "-l", filepath.Join(repo, "test", "testdata", "stock.lua"),
		server, "--plugin", example("secret-guard"), "--plugin", example("todo-panel")).ok(t)
	has(t, out, "reached the end") // an unexpected prompt ends the script early, with status 0
	has(t, w.sent(), "What is wrong?", `const API_KEY = "`, "// 😀 typed and unsaved")
	lacks(t, string(w.lastRequest().Body), fakeSecret)
}
