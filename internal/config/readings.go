package config

// readings is what the files that a Store follows held at one time.
type readings struct {
	choices, own, reasonix, dotenv, credentials *reading
}

// readAll reuses those of last that can't have changed. The choices come
// first, so that config.toml is never older than the one they were made over.
func readAll(paths Paths, last readings) *readings {
	return &readings{
		choices:     read(paths.choices(), last.choices),
		own:         read(paths.File, last.own),
		reasonix:    read(paths.ReasonixFile(), last.reasonix),
		dotenv:      read(paths.reasonixKeys(), last.dotenv),
		credentials: read(paths.Credentials(), last.credentials),
	}
}

func (s *readings) sameContent(other *readings) bool {
	return s.choices.sameContent(other.choices) && s.own.sameContent(other.own) &&
		s.reasonix.sameContent(other.reasonix) && s.dotenv.sameContent(other.dotenv) && s.credentials.sameContent(other.credentials)
}
