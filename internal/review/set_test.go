package review

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/review/journal"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

func TestAChangePastATurnsRoomIsTooLarge(t *testing.T) {
	dir := t.TempDir()
	var deletions []*Proposal
	for i, mebibytes := range []int64{15, 17, 15, 15, 15, 15, 4} {
		path := filepath.Join(dir, strconv.Itoa(i))
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Truncate(path, mebibytes<<20); err != nil {
			t.Fatal(err)
		}
		p := Change("delete_file", &workspace.File{Document: &workspace.Document{URI: uri.File(path)}}, nil)
		p.Delete, deletions = true, append(deletions, p)
	}
	NewSet("turn", deletions...).KeepIn(journal.Store{Dir: dir}.Begin("conversation", "turn", dir))
	var got []bool
	for _, p := range deletions {
		got = append(got, p.TooLarge())
	}
	if want := []bool{false, true, false, false, false, true, false}; !slices.Equal(got, want) {
		t.Errorf("too large: got %v, want %v", got, want)
	}
}
