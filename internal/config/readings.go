package config

import "slices"

// readings is what the files that a Store follows held at one time.
type readings struct {
	choices, own, reasonix, dotenv, credentials *reading
	projects                                    []*reading
}

// readAll reuses those of last that can't have changed. The choices come
// first, so that config.toml is never older than the one they were made over.
func (s *Store) readAll(last readings) *readings {
	paths := s.paths
	now := &readings{
		choices:     read(paths.choices(), last.choices),
		own:         read(paths.File, last.own),
		reasonix:    read(paths.ReasonixFile(), last.reasonix),
		dotenv:      read(paths.reasonixKeys(), last.dotenv),
		credentials: read(paths.Credentials(), last.credentials),
	}
	for i, file := range *s.projectFiles.Load() {
		var before *reading
		if i < len(last.projects) && last.projects[i].file == file {
			before = last.projects[i]
		}
		now.projects = append(now.projects, read(file, before))
	}
	return now
}

func (s *readings) sameContent(other *readings) bool {
	return s.choices.sameContent(other.choices) && s.own.sameContent(other.own) && sameContent(s.projects, other.projects) &&
		s.reasonix.sameContent(other.reasonix) && s.dotenv.sameContent(other.dotenv) && s.credentials.sameContent(other.credentials)
}

func sameContent(a, b []*reading) bool { return slices.EqualFunc(a, b, (*reading).sameContent) }
