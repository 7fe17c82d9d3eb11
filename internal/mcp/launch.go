package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

// secretName matches the variables and the options whose values are masked in a server's errors and log.
var secretName = lazy.Regexp(`(?i)key|token|secret|passw|credential|auth`)

// launch is an entry with its variables expanded and its paths found.
type launch struct {
	command, dir string
	args, env    []string

	url     string // set for HTTP
	headers map[string]string

	secrets, warnings []string
}

func (e entry) overHTTP() bool { return e.Type == plugin.ServerHTTP }

func (s *Service) launchOf(e entry) (l launch, err error) {
	sc := s.scopeOf(e)
	if e.overHTTP() {
		err = l.reach(e, sc)
	} else {
		err = l.run(e, sc, s.folderOf(e))
	}
	l.warnings, l.secrets = sc.warnings, slices.Concat(l.secrets, sc.secrets, secretsIn(l.url, l.args))
	return l, err
}

// secretsIn returns the query of each address, and the values of options such as --api-key.
func secretsIn(address string, args []string) (secrets []string) {
	words := append([]string{address}, args...)
	for i, word := range words {
		if u, err := url.Parse(word); err == nil && u.Host != "" {
			secrets = append(secrets, u.RawQuery)
			for _, values := range u.Query() {
				secrets = append(secrets, values...)
			}
		}
		switch name, value, joined := strings.Cut(word, "="); {
		case !strings.HasPrefix(name, "-") || !secretName().MatchString(name):
		case joined:
			secrets = append(secrets, value)
		case i+1 < len(words) && !strings.HasPrefix(words[i+1], "-"):
			secrets = append(secrets, words[i+1])
		}
	}
	return secrets
}

// folderOf returns the folder of an entry's own file. A relative command starts there, so
// that only a project's entry, which the user has approved, names a program of the project.
func (s *Service) folderOf(e entry) string {
	switch e.origin {
	case originConfig:
		return filepath.Dir(s.Paths.File)
	case originReasonix:
		return s.Paths.ReasonixHome
	case originPlugin:
		return e.plugin.Root
	}
	return e.root
}

func (l *launch) reach(e entry, sc *scope) error {
	l.url, l.headers = sc.expand(e.URL), map[string]string{}
	u, err := url.Parse(l.url)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return errors.New("its url must start with http:// or https://")
	}
	for name, text := range e.Headers {
		value := strings.TrimSpace(sc.expand(text))
		l.headers[strings.TrimSpace(name)] = value
		l.secrets = append(l.secrets, value[strings.LastIndexByte(value, ' ')+1:]) // without a scheme such as Bearer
	}
	return nil
}

func (l *launch) run(e entry, sc *scope, folder string) (err error) {
	own := map[string]string{}
	for name, text := range e.Env {
		own[name] = sc.expand(text)
		if secretName().MatchString(name) {
			l.secrets = append(l.secrets, own[name])
		}
	}
	for _, arg := range e.Args {
		l.args = append(l.args, sc.expand(arg))
	}
	home, _ := os.UserHomeDir()
	l.dir = cmp.Or(e.root, home)
	switch {
	case e.Dir != "":
		l.dir = absolute(sc.expand(e.Dir), folder)
	case e.plugin != nil && slices.ContainsFunc(l.args, func(arg string) bool { return isFileIn(folder, arg) || isFileIn(l.dir, arg) }):
		l.dir = folder // In the workspace, the project's file of that name would run.
	}
	if _, err := os.Stat(l.dir); err != nil {
		return fmt.Errorf("its working folder %s does not exist", l.dir)
	}
	l.env = sc.environment(own)
	if e.plugin != nil {
		_ = os.MkdirAll(sc.added["CLAUDE_PLUGIN_DATA"], 0o700) // A server that needs it reports its absence.
	}
	l.command, err = findProgram(sc.expand(e.Command), folder, e.plugin != nil)
	return err
}

func isFileIn(folder, name string) bool {
	info, err := os.Stat(filepath.Join(folder, name))
	return filepath.IsLocal(name) && err == nil && info.Mode().IsRegular()
}

func absolute(path, folder string) string {
	if path = config.ExpandHome(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

// findProgram looks for a bare name on PATH, unless it is a plugin's own file.
func findProgram(name, folder string, ofPlugin bool) (string, error) {
	path := name
	if strings.Contains(filepath.ToSlash(name), "/") || ofPlugin && isFileIn(folder, name) {
		path = absolute(name, folder)
	}
	found, err := exec.LookPath(path)
	switch {
	case err == nil:
		return found, nil
	case errors.Is(err, os.ErrPermission):
		return "", fmt.Errorf("%s is not executable", path)
	case strings.Contains(name, " "):
		return "", fmt.Errorf("there is no program %.200q; arguments go in args", name)
	case path == name && !filepath.IsAbs(path):
		return "", fmt.Errorf("%.200q is not on PATH", name)
	}
	return "", fmt.Errorf("there is no program %s", path)
}
