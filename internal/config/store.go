package config

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
)

// Store holds the settings in force, and follows the user's files and the editor.
// Its methods are safe for concurrent use.
type Store struct {
	paths        Paths
	state        atomic.Pointer[state]
	readings     atomic.Pointer[readings] // those that state reflects
	projectFiles atomic.Pointer[[]string]

	mu         sync.Mutex    // orders changes; held during a Review
	file       *Config       // the last good file; nil before there is one
	fileValues fileValues    // of that file
	reasonix   reasonixSetup // the last good one
	chosen     choices
	asked      []string // the names given to Once
	editor     editorSettings
	projects   []editorSettings // of the project files
	proposed   settings         // the last ones asked for, before any change by a Review
	warned     map[string]bool
}

type state struct {
	config          *Config
	err             error
	fileProblem     string
	otherProblems   []string // with the files beside config.toml
	reviewProblem   string
	reasonixServers []plugin.MCPServer
	keyFiles        [2]string // their text, so that a new key counts as a change
}

// Open reads the files, with those of the workspace folders. What is wrong with them shows in [Store.Problem].
func Open(paths Paths, folders ...string) *Store {
	s := &Store{paths: paths, warned: map[string]bool{}}
	s.state.Store(&state{config: Default()})
	s.SetFolders(folders)
	s.load(s.readAll(readings{}), nil)
	return s
}

// Current returns the last good settings, never nil, without waiting. With an
// error, there has been no good file, the one named by --config is missing or a
// project file is broken, and model requests must be refused.
func (s *Store) Current() (*Config, error) {
	now := s.state.Load()
	return now.config, now.err
}

// Usable returns the settings for a model request, or the reason to refuse it.
func (s *Store) Usable() (*Config, error) {
	cfg, err := s.Current()
	if err != nil {
		return nil, fmt.Errorf("no model is called while the configuration is broken: %w", err)
	}
	return cfg, nil
}

// Problem returns what is wrong at present, on one line, or "".
func (s *Store) Problem() string {
	now := s.state.Load()
	problems := append([]string{now.fileProblem, now.reviewProblem}, now.otherProblems...)
	return strings.Join(slices.DeleteFunc(problems, func(p string) bool { return p == "" }), "; ")
}

// Refresh takes up a change to config.toml, a project file, Reasonix's files, the saved
// keys or the remembered choices, and reports whether Current, Problem or a key changed.
// It waits for a Review only if a file has changed.
func (s *Store) Refresh(review Review) (changed bool) {
	last := s.readings.Load()
	if now := s.readAll(*last); now.sameContent(last) {
		s.readings.CompareAndSwap(last, now)
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// Read again: another caller may have taken up this change, or a newer one.
	now := s.readAll(readings{})
	if now.sameContent(s.readings.Load()) {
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
	base := s.base()
	s.editor, warning = parseEditor(raw, base)
	s.adopt(&next, base, "editor", review)
	s.state.Store(&next)
	if s.warned[warning] {
		return ""
	}
	s.warned[warning] = true
	return warning
}

func (s *Store) load(from *readings, review Review) {
	next := *s.state.Load()
	next.otherProblems = []string{s.loadReasonix(from.reasonix), s.loadChoices(from.choices), rememberCredentials(from.credentials)}
	next.reasonixServers = reasonixServers(s.reasonix.Plugins)
	next.keyFiles = [2]string{from.dotenv.text, from.credentials.text}
	projectWarnings, projectErr := s.loadProjects(from.projects)
	next.otherProblems = append(next.otherProblems, projectWarnings...)
	file, warning, err := from.own.load(s.paths, s.reasonix)
	next.err, next.fileProblem = nil, warning
	switch {
	case err == nil:
		first := s.file == nil
		s.file, s.fileValues = file, readFileValues(from.own.text)
		s.dropOutdated()
		if first {
			// The defaults were never the user's, so a Review can't fall back to them.
			next.config, s.proposed = s.base(), settings{}
		}
		s.adopt(&next, s.base(), "file", review)
	case s.file == nil || from.own.missing && s.paths.Named:
		next.err, next.fileProblem = err, err.Error()
	default:
		next.fileProblem = err.Error() + "; the previous settings stay in force"
		if !sameContent(from.projects, s.readings.Load().projects) {
			s.adopt(&next, s.base(), "file", review)
		}
	}
	if projectErr != nil {
		next.err, next.otherProblems = cmp.Or(next.err, projectErr), append(next.otherProblems, projectErr.Error())
	}
	next.config.rememberKeys(from.dotenv)
	s.state.Store(&next)
	s.readings.Store(from)
}

func (s *Store) loadReasonix(r *reading) (problem string) {
	reasonix, warning, err := parseReasonix(r)
	if err != nil {
		return "can't read Reasonix's providers: " + err.Error()
	}
	s.reasonix = reasonix
	if warning != "" {
		return "ignored a provider of Reasonix: " + warning
	}
	return ""
}

func (s *Store) loadChoices(r *reading) (problem string) {
	f, err := parseChoices(r)
	if err != nil {
		return err.Error()
	}
	s.chosen = f.Configs[s.paths.File]
	return ""
}

// limited returns file with the projects' settings and the editor's on top.
func (s *Store) limited(file *Config) *Config {
	for _, project := range s.projects {
		file = project.over(file)
	}
	return s.editor.over(file)
}

// adopt puts file, the projects' settings and the editor's into next, asking review if the
// settings that it covers would change.
func (s *Store) adopt(next *state, file *Config, source string, review Review) {
	file = s.limited(file)
	adopted, proposed := next.config.settings(), file.settings()
	if !proposed.equal(s.proposed) {
		s.proposed, next.reviewProblem = proposed, ""
		var err error
		if !proposed.equal(adopted) {
			adopted, err = review.decide(source, file, adopted)
		}
		if err != nil {
			next.reviewProblem = "ignored a plugin's ConfigChange replacement: " + oneLine(err.Error())
		}
	}
	next.config = file.with(adopted)
}
