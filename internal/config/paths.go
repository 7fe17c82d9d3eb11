package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const appName = "reasonix-ls"

// Paths says where the user's files are. None of them has to exist.
type Paths struct {
	File      string // config.toml
	ConfigDir string
	DataDir   string // plugins and history
	// ReasonixHome is the folder of the user's Reasonix, which is only ever read.
	ReasonixHome string
	// UserHome holds folders such as .claude, which are only ever read. It is empty if unknown.
	UserHome string
	Named    bool // File was given by --config, so it must exist

	reasonixLegacy bool // Reasonix also looks for its config.toml where older versions kept it
}

// FindPaths returns absolute paths and creates nothing.
// configFlag is the value of --config, or empty.
func FindPaths(configFlag string) (Paths, error) {
	configDir, dataDir, err := folders()
	if err != nil {
		return Paths{}, fmt.Errorf("cannot find the config folder; set REASONIX_LS_HOME: %w", err)
	}
	file, err := filepath.Abs(cmp.Or(configFlag, filepath.Join(configDir, "config.toml")))
	if err != nil {
		return Paths{}, fmt.Errorf("cannot find the config file: %w", err)
	}
	home, _ := os.UserHomeDir()
	return Paths{File: file, ConfigDir: configDir, DataDir: dataDir, UserHome: within(home, ""), ReasonixHome: reasonixHome(), Named: configFlag != "",
		reasonixLegacy: strings.TrimSpace(os.Getenv("REASONIX_HOME")) == ""}, nil
}

// within returns the path of a file in dir. If dir is unknown it returns "",
// which names no file, rather than one in the repository that the editor opened.
func within(dir, name string) string {
	if !filepath.IsAbs(dir) {
		return ""
	}
	return filepath.Join(dir, name)
}

func folders() (configDir, dataDir string, err error) {
	if home := os.Getenv("REASONIX_LS_HOME"); home != "" {
		home, err = filepath.Abs(home)
		return home, home, err
	}
	if configDir, err = os.UserConfigDir(); err != nil {
		return "", "", err
	}
	dataDir, err = userDataDir(configDir)
	return filepath.Join(configDir, appName), filepath.Join(dataDir, appName), err
}

func userDataDir(configDir string) (string, error) {
	switch runtime.GOOS {
	case "windows":
		return cmp.Or(os.Getenv("LocalAppData"), configDir), nil
	case "darwin":
		return configDir, nil
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

// reasonixHome follows Reasonix's own rules. It is empty if there is no such place.
func reasonixHome() string {
	user, err := os.UserHomeDir()
	home := os.Expand(strings.TrimSpace(os.Getenv("REASONIX_HOME")), func(variable string) string {
		name, fallback, _ := strings.Cut(variable, ":-")
		return cmp.Or(os.Getenv(name), fallback)
	})
	switch {
	case home != "":
		home, _ = filepath.Abs(ExpandHome(home))
		return home
	case err == nil && runtime.GOOS != "windows":
		return filepath.Join(user, ".reasonix")
	}
	if dir, err := os.UserConfigDir(); err == nil {
		return filepath.Join(dir, "reasonix")
	}
	return ""
}

// ExpandHome puts the user's home folder in place of a path's leading "~".
func ExpandHome(path string) string {
	home, err := os.UserHomeDir()
	if err != nil || !strings.HasPrefix(filepath.ToSlash(path)+"/", "~/") {
		return path
	}
	return filepath.Join(home, path[1:])
}
