package services

import (
	"slices"
	"sync"
	"time"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Limits on the texts that are kept for one process. Each holds on to all the typing since.
const (
	maxVersions     = 256
	maxVersionBytes = 32 << 20
	versionLife     = 30 * time.Minute
)

// versions keeps the texts that a process has read, which its ranges refer to.
type versions struct {
	mu   sync.Mutex
	kept []*version      // oldest first
	last map[uri.URI]int // the highest number given
}

type version struct {
	number int
	doc    *workspace.Document
	expiry *time.Timer
}

// give returns the number for a document. That is the editor's, unless the
// process has had it for another text, as after a reopening or a change on disk.
func (v *versions) give(doc *workspace.Document) int {
	v.mu.Lock()
	defer v.mu.Unlock()
	number := int(doc.Version)
	if last, ok := v.last[doc.URI]; ok {
		number = max(number, last+1)
		if i := v.index(doc.URI, last); i >= 0 && v.kept[i].doc.Version == doc.Version && v.kept[i].doc.String() == doc.String() {
			number = last
			v.drop(i)
		}
	}
	if v.last == nil {
		v.last = map[uri.URI]int{}
	}
	given := &version{number: number, doc: doc}
	given.expiry = time.AfterFunc(versionLife, func() { v.forget(given) })
	v.last[doc.URI], v.kept = number, append(v.kept, given)
	for len(v.kept) > maxVersions || v.bytes() > maxVersionBytes {
		v.drop(0)
	}
	return number
}

// find returns the text of a file that was given under a number.
func (v *versions) find(file *workspace.File, number int) (*workspace.Document, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if i := v.index(file.URI, number); i >= 0 {
		return v.kept[i].doc, nil
	}
	return nil, extension.ReasonStaleVersion.Errorf("version %d of %s is stale, or is none that %s gave; read the document again",
		number, file.Name, extension.MethodDocumentRead)
}

func (v *versions) index(u uri.URI, number int) int {
	return slices.IndexFunc(v.kept, func(kept *version) bool { return kept.number == number && kept.doc.URI == u })
}

func (v *versions) bytes() (sum int) {
	for _, kept := range v.kept {
		sum += kept.doc.Len()
	}
	return sum
}

func (v *versions) drop(i int) {
	v.kept[i].expiry.Stop()
	v.kept = slices.Delete(v.kept, i, i+1)
}

func (v *versions) forget(old *version) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if i := slices.Index(v.kept, old); i >= 0 {
		v.drop(i)
	}
}

func (v *versions) forgetAll() {
	v.mu.Lock()
	defer v.mu.Unlock()
	for len(v.kept) > 0 {
		v.drop(0)
	}
}
