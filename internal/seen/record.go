// Package seen keeps what a conversation's model has seen of files: which lines,
// of which version, and in which message. Lines count only while the model is
// still shown that message as it was, so whatever summarises, drops or rewrites
// a message takes them away without telling this package.
//
// It is part of reasonix-ls and not for outside use.
package seen

import (
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	maxWatched = 32  // written files whose later changes the model is told of
	maxRanges  = 256 // of one version; the oldest give way
)

// File is what the model has seen of one version of a file. It is stored with a turn.
type File struct {
	Version string  `json:"version"`
	Ranges  []Range `json:"ranges,omitempty"`
}

// Range is the lines from First up to End, counted from 0.
type Range struct {
	First   int    `json:"first"`
	End     int    `json:"end"`
	Message string `json:"message"`      // the digest of the message that holds them
	Own     bool   `json:"own,omitzero"` // the model wrote them
}

// Record is what a conversation's model has seen. One turn uses it at a time.
type Record struct {
	// Written holds files as the model's last edit left them. It is not stored.
	Written map[uri.URI]*workspace.Document

	files   map[string]File // by path: the latest version that the model has met
	changed map[string]bool // in this turn
	// others holds versions that the calls of one answer may build on: those that
	// they plan, and those that they have replaced.
	others  map[version][]Range
	pending []reading // printed, and not yet part of a message
}

type version struct{ path, digest string }

type reading struct {
	version
	excerpt *workspace.Excerpt
}

// NewRecord returns what a model has seen at first, which is nothing.
func NewRecord() *Record {
	return &Record{Written: map[uri.URI]*workspace.Document{}, files: map[string]File{}, changed: map[string]bool{}, others: map[version][]Range{}}
}

// Clone returns a copy, for a turn that may never be stored.
func (r *Record) Clone() *Record {
	clone := NewRecord()
	clone.Written, clone.files = maps.Clone(r.Written), maps.Clone(r.files)
	return clone
}

// Changed returns, by path, what a turn must store.
func (r *Record) Changed() map[string]File {
	changed := map[string]File{}
	for path := range r.changed {
		changed[path] = r.files[path]
	}
	return changed
}

// Restore takes in what a turn stored.
func (r *Record) Restore(changed map[string]File) { maps.Copy(r.files, changed) }

// Read records that an excerpt is printed for the model. Its lines count once
// [Record.Added] has found them in a message.
func (r *Record) Read(excerpt *workspace.Excerpt) {
	v := versionOf(excerpt.File, excerpt.Text)
	r.meet(v)
	r.pending = append(r.pending, reading{v, excerpt})
}

// ReadChanges is [Record.Read] for an excerpt outside which the file is as it was before.
func (r *Record) ReadChanges(before workspace.Text, excerpt *workspace.Excerpt) {
	end := min(excerpt.Span.End, excerpt.LineCount())
	hunk := workspace.Hunk{Start: excerpt.Span.First, End: end - excerpt.LineCount() + before.LineCount(), ReplEnd: end}
	r.add(versionOf(excerpt.File, excerpt.Text), around(r.ranges(versionOf(excerpt.File, before)), hunk)...)
	r.Read(excerpt)
}

// Wrote records that the model's change was made, and left file as it is.
func (r *Record) Wrote(file *workspace.File) {
	r.meet(versionOf(file, file.Text))
	if _, watched := r.Written[file.URI]; watched || len(r.Written) < maxWatched {
		r.Written[file.URI] = file.Detached()
	}
}

// Gone records that the model knows a file to be there no more.
func (r *Record) Gone(file *workspace.File) { r.meet(version{pathOf(file), "gone"}) }

// Added ties what was read to the message that brings it to the model.
func (r *Record) Added(m extension.Message) {
	if len(r.pending) == 0 || m.Role == extension.RoleAssistant {
		return
	}
	var held lines
	digest := digestOf(m)
	r.pending = slices.DeleteFunc(r.pending, func(p reading) bool {
		if strings.Contains(m.Content, p.excerpt.Shown) { // as an attachment is, however large
			r.add(p.version, Range{First: p.excerpt.Span.First, End: p.excerpt.Span.End, Message: digest})
			return true
		}
		if held == nil {
			held = linesOf([]extension.Message{m})
		}
		ranges := held.find(p.excerpt, digest)
		r.add(p.version, ranges...)
		return len(ranges) > 0
	})
}

// SetAside keeps what was read, and is not yet in a message, while a sub-agent uses the record.
func (r *Record) SetAside() (restore func()) {
	pending := r.pending
	r.pending = nil
	return func() { r.pending = pending }
}

// meet makes v the latest version of its file.
func (r *Record) meet(v version) {
	if old := r.files[v.path]; old.Version != v.digest {
		r.others[version{v.path, old.Version}] = old.Ranges
		r.files[v.path], r.changed[v.path] = File{v.digest, r.others[v]}, true
	}
}

func (r *Record) ranges(v version) []Range {
	if file := r.files[v.path]; file.Version == v.digest {
		return file.Ranges
	}
	return r.others[v]
}

func (r *Record) add(v version, more ...Range) {
	ranges := slices.Clip(r.ranges(v)) // A clone shares the array.
	for _, next := range more {
		if next.First < next.End && !slices.Contains(ranges, next) {
			ranges = append(ranges, next)
		}
	}
	ranges = ranges[max(0, len(ranges)-maxRanges):]
	if r.files[v.path].Version == v.digest {
		r.files[v.path], r.changed[v.path] = File{v.digest, ranges}, true
	} else {
		r.others[v] = ranges
	}
}

// around returns what is left of ranges when a hunk's lines are replaced.
func around(ranges []Range, h workspace.Hunk) (left []Range) {
	for _, r := range ranges {
		above, below := r, r
		above.End = min(r.End, h.Start)
		below.First, below.End = max(r.First, h.End)-h.End+h.ReplEnd, r.End-h.End+h.ReplEnd
		left = append(left, above, below)
	}
	return slices.DeleteFunc(left, func(r Range) bool { return r.First >= r.End })
}
