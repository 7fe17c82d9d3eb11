package main

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

// Patterns, in lower case, for the last one or two parts of a path.
var (
	sensitiveNames = []string{
		".env", ".env.*", "*.env", ".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass",
		".htpasswd", ".git-credentials", ".vault-token", "credentials", "credentials.json", "credentials.toml",
		"secrets.json", "secrets.toml", "secrets.yaml", "secrets.yml", "kubeconfig",
		"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519",
		"*.pem", "*.key", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.kdbx",
		"*.tfvars", "*.tfstate",
		".ssh/*", ".gnupg/*", ".aws/*", ".kube/config", ".docker/config.json",
	}
	harmlessExtensions = []string{".example", ".sample", ".template", ".dist", ".pub"}
)

// backupEnding is what editors and people add to the name of a copy.
var backupEnding = compile(`(?:~|\.(?:bak|backup|old|orig|save|sw[op]|\d+))+$`)

// sensitiveFile returns the name of the file at uri, and whether files of that
// name exist to hold credentials.
func sensitiveFile(uri string) (name string, sensitive bool) {
	if parsed, err := url.Parse(uri); err == nil && parsed.Path != "" {
		uri = parsed.Path
	}
	dir, name := path.Split(path.Clean(uri))
	lower := backupEnding().ReplaceAllString(strings.ToLower(name), "")
	if slices.Contains(harmlessExtensions, path.Ext(lower)) {
		return name, false
	}
	nested := strings.ToLower(path.Base(dir)) + "/" + lower
	return name, slices.ContainsFunc(sensitiveNames, func(pattern string) bool {
		subject := lower
		if strings.Contains(pattern, "/") {
			subject = nested
		}
		matched, _ := path.Match(pattern, subject) // the patterns are well formed
		return matched
	})
}
