package plain

import (
	"fmt"
	"path/filepath"
	"strings"
)

// JoinEmacsProject makes the views belong to the project at root. Eglot serves a
// buffer only by the server of the project that its default-directory is in, and
// never in fundamental-mode, which is all that stock Emacs has for Markdown.
// Emacs takes both settings without asking. It is called before the first view.
func (s *Standard) JoinEmacsProject(root string) {
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(strings.TrimSuffix(filepath.ToSlash(root), "/") + "/")
	s.views.dirLocals = fmt.Sprintf(";; -*- coding: utf-8 -*-\n((nil . ((default-directory . \"%s\")))\n (fundamental-mode . ((mode . text))))\n", quoted)
}
