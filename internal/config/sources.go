package config

// sources is what the files that a Store follows held at one time.
type sources struct {
	choices, own, reasonix, dotenv, credentials *reading
}

// readSources reuses those of last that can't have changed. The choices come
// first, so that config.toml is never older than the one they were made over.
func readSources(paths Paths, last sources) *sources {
	return &sources{
		choices:     read(paths.choices(), last.choices),
		own:         read(paths.File, last.own),
		reasonix:    read(paths.ReasonixFile(), last.reasonix),
		dotenv:      read(paths.reasonixKeys(), last.dotenv),
		credentials: read(paths.Credentials(), last.credentials),
	}
}

func (s *sources) sameContent(other *sources) bool {
	return s.choices.sameContent(other.choices) && s.own.sameContent(other.own) &&
		s.reasonix.sameContent(other.reasonix) && s.dotenv.sameContent(other.dotenv) && s.credentials.sameContent(other.credentials)
}
