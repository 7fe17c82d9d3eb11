package config

import (
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
)

// Store holds the settings in force, and follows the file and the editor.
// Its methods are safe for concurrent use.
type Store struct {
	paths   Paths
	state   atomic.Pointer[state]
	reading atomic.Pointer[reading] // the one that state reflects

	mu       sync.Mutex // orders changes; held during a Review
	file     *Config    // the last good file; nil before there is one
	editor   editorSettings
	proposed settings // the last ones asked for, whatever a Review made of them
	warned   map[string]bool
}

type state struct {
	config        *Config
	err           error
	fileProblem   string
	reviewProblem string
}

// Open reads the file. What is wrong with it shows in [Store.Problem].
func Open(paths Paths) *Store {
	s := &Store{paths: paths, warned: map[string]bool{}}
	s.state.Store(&state{config: Default()})
	s.load(read(paths.File, nil), nil)
	return s
}

// Current returns the last good settings, never nil, without waiting. With an
// error, there has been no good file or the one named by --config is missing,
// and model requests must be refused.
func (s *Store) Current() (*Config, error) {
	now := s.state.Load()
	return now.config, now.err
}

// Problem returns what is wrong at present, on one line, or "".
func (s *Store) Problem() string {
	now := s.state.Load()
	return strings.Trim(now.fileProblem+"; "+now.reviewProblem, "; ")
}

// Refresh takes up a change to the file, and reports whether Current or Problem
// changed. It waits for a Review only if the file has changed.
func (s *Store) Refresh(review Review) (changed bool) {
	last := s.reading.Load()
	if now := read(s.paths.File, last); now == last || now.sameContent(last) {
		s.reading.CompareAndSwap(last, now)
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// Read again: another caller may have taken up this change, or a newer one.
	now := read(s.paths.File, nil)
	if now.sameContent(s.reading.Load()) {
		return false
	}
	before := s.state.Load()
	s.load(now, review)
	return !reflect.DeepEqual(before, s.state.Load())
}

// SetEditor replaces the editor's settings with raw, the section reasonix-ls.
// It returns a warning about ignored settings the first time that it applies.
func (s *Store) SetEditor(raw []byte, review Review) (warning string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := *s.state.Load()
	base := s.file
	if base == nil {
		base = Default()
	}
	s.editor, warning = parseEditor(raw, base)
	s.adopt(&next, base, "editor", review)
	s.state.Store(&next)
	if s.warned[warning] {
		return ""
	}
	s.warned[warning] = true
	return warning
}

func (s *Store) load(r *reading, review Review) {
	next := *s.state.Load()
	file, warning, err := r.load(s.paths)
	next.err, next.fileProblem = nil, warning
	switch {
	case err == nil:
		if s.file == nil {
			// The defaults were never the user's, so a Review can't fall back to them.
			next.config, s.proposed = file, settings{}
		}
		s.file = file
		s.adopt(&next, file, "file", review)
	case s.file == nil || r.missing:
		next.err, next.fileProblem = err, err.Error()
	default:
		next.fileProblem = err.Error() + "; the previous settings stay in force"
	}
	s.state.Store(&next)
	s.reading.Store(r)
}

// adopt puts file and the editor's settings into next, asking review if the
// settings that it covers would change.
func (s *Store) adopt(next *state, file *Config, source string, review Review) {
	adopted, proposed := next.config.settings(), s.editor.over(file)
	if !proposed.equal(s.proposed) {
		s.proposed, next.reviewProblem = proposed, ""
		var err error
		if !proposed.equal(adopted) {
			adopted, err = review.decide(source, file.with(proposed), adopted)
		}
		if err != nil {
			next.reviewProblem = "ignored a plugin's ConfigChange replacement: " + oneLine(err.Error())
		}
	}
	next.config = file.with(adopted)
}
