package workspace

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"go.lsp.dev/uri"
)

// cellScheme is VS Code's for a notebook's cell. The path is the notebook's, and the fragment names the cell.
const cellScheme = "vscode-notebook-cell"

// notebookOf returns the file that holds the cell u. It returns "" for any
// other URI, and for a cell of a notebook that was never saved.
func notebookOf(u uri.URI) uri.URI {
	if u.Scheme() != cellScheme || !strings.HasPrefix(u.Path(), "/") {
		return ""
	}
	file := uri.Components{Scheme: "file", Path: u.Path()}
	// The authority names a Windows share, or else the remote machine on which the server runs.
	if runtime.GOOS == "windows" && filepath.VolumeName(file.Path[1:]) == "" {
		file.Authority = u.Authority()
	}
	notebook, _ := uri.From(file)
	return notebook
}

// reportNotebook tells plugins that a notebook was opened with its first cell, or closed with its last.
// The editor speaks only of the cells.
func (w *Workspace) reportNotebook(cell uri.URI, change string) {
	notebook := notebookOf(cell)
	if notebook != "" && !slices.ContainsFunc(w.buffers(), func(b buffer) bool { return b.doc.URI != cell && notebookOf(b.doc.URI) == notebook }) {
		w.Report(notebook, change)
	}
}
