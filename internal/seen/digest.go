package seen

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"path"
	"path/filepath"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// versionOf names a text of a file, the same on disk as in any editor's buffer.
func versionOf(file *workspace.File, text workspace.Text) version {
	if text.HasBOM() {
		text = text.Replace(0, len(bom.Mark), "")
	}
	h := sha256.New()
	text.WriteLines(h)
	return version{pathOf(file), short(h)}
}

func pathOf(file *workspace.File) string { return path.Join(filepath.ToSlash(file.Root), file.Name) }

// digestOf names a message by what it says.
func digestOf(m extension.Message) string {
	h := sha256.New()
	fmt.Fprintf(h, "%s\x00%s\x00%s", m.Role, m.ToolCallID, m.Content)
	for _, call := range m.ToolCalls {
		fmt.Fprintf(h, "\x00%s\x00%s", call.ID, call.Arguments)
	}
	return short(h)
}

func short(h hash.Hash) string { return hex.EncodeToString(h.Sum(nil)[:8]) }
