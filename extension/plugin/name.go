package plugin

// ValidName reports whether name may be a plugin's id.
func ValidName(name string) bool { return validName(name) }
