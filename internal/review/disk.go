package review

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/realpath"
	"github.com/reasonix-ls/reasonix-ls/internal/review/journal"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// writeDisk makes the last edit without an editor: in the terminal, and for a
// new file whose name still has the buffer of one that is gone.
func (s *Service) writeDisk(ctx context.Context, p *Proposal, text workspace.Text) (err error) {
	u := p.sent.to.URI
	if p.Create {
		err = createFile(u, []byte(text.String()), 0o666)
	} else {
		err = replaceFile(u, text.String())
	}
	if err != nil {
		p.set.journal.Mark(journal.Void, p.sent.step)
		return &Refusal{err.Error()}
	}
	s.catchUp(ctx, u)
	s.markMade(p, &workspace.Document{Text: text, URI: u, LanguageID: p.File.LanguageID})
	return nil
}

// catchUp reloads any buffer of a file that the server has written.
func (s *Service) catchUp(ctx context.Context, u uri.URI) {
	if buffer := s.bufferURI(u); s.workspace.Compare(buffer) == workspace.Behind {
		s.workspace.CatchUp(ctx, buffer)
	}
}

func exists(u uri.URI) bool {
	_, err := os.Lstat(workspace.PathOf(u))
	return !errors.Is(err, fs.ErrNotExist)
}

func isEmptyFile(u uri.URI) bool {
	info, err := os.Stat(workspace.PathOf(u))
	return err == nil && info.Size() == 0
}

// createFile never overwrites one.
func createFile(u uri.URI, data []byte, mode fs.FileMode) error {
	path := workspace.PathOf(u)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil { //nolint:gosec // The user's umask decides.
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}

// replaceFile gives a file a new text in one step. It keeps the file's mode, its
// byte order mark and any symbolic link to it, and respects one that is read-only.
func replaceFile(u uri.URI, text string) error {
	path := realpath.Of(workspace.PathOf(u))
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	start := make([]byte, len(bom.Mark))
	_, _ = file.Read(start) // A shorter file has no mark.
	_ = file.Close()
	if bom.Has(start) {
		text = bom.Mark + text
	}
	return atomic.WriteFile(path, strings.NewReader(text))
}

func moveFile(from, to uri.URI) error {
	if err := os.MkdirAll(filepath.Dir(workspace.PathOf(to)), 0o777); err != nil { //nolint:gosec // The user's umask decides.
		return err
	}
	return os.Rename(workspace.PathOf(from), workspace.PathOf(to))
}

// missingFolder is the topmost folder that a new file needs made, or "".
func missingFolder(u uri.URI) (missing string) {
	for dir := filepath.Dir(workspace.PathOf(u)); dir != missing && !exists(uri.File(dir)); dir = filepath.Dir(dir) {
		missing = dir
	}
	return missing
}

// removeNewFolders removes the folders that were made for a step's file, if they are empty.
func removeNewFolders(step *journal.Step) {
	for dir := filepath.Dir(workspace.PathOf(step.URI)); step.NewFolder != "" && len(dir) >= len(step.NewFolder); dir = filepath.Dir(dir) {
		if realpath.IsLink(dir) {
			return
		}
		if err := os.Remove(dir); err != nil {
			return
		}
	}
}
