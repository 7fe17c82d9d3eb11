package tool

import (
	"hash/maphash"
	"maps"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// maxWatched is how many written files a conversation watches for the user's changes.
const maxWatched = 32

var hashSeed = maphash.MakeSeed()

// Seen is what a conversation's model knows of files.
type Seen struct {
	read map[uri.URI]uint64 // a hash of each file as the model last read it
	// Written holds each file as the model's last edit left it.
	Written map[uri.URI]*workspace.Document
}

// NewSeen returns what a model knows at first, which is nothing.
func NewSeen() *Seen {
	return &Seen{map[uri.URI]uint64{}, map[uri.URI]*workspace.Document{}}
}

// Clone returns a copy, for a turn that may never be stored.
func (s *Seen) Clone() *Seen { return &Seen{maps.Clone(s.read), maps.Clone(s.Written)} }

// Read records the version of a file that the model is shown.
func (s *Seen) Read(doc *workspace.Document) { s.read[doc.URI] = hashOf(doc) }

// stale reports whether the model read another version of doc.
func (s *Seen) stale(doc *workspace.Document) bool {
	read, ok := s.read[doc.URI]
	return ok && read != hashOf(doc)
}

func (s *Seen) watch(doc *workspace.Document) {
	if _, watched := s.Written[doc.URI]; watched || len(s.Written) < maxWatched {
		s.Written[doc.URI] = doc.Detached()
	}
}

func hashOf(doc *workspace.Document) uint64 {
	return maphash.String(hashSeed, strings.TrimSuffix(workspace.LF(doc.String()), "\n"))
}
