package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

const appName = "reasonix-ls"

// Paths says where the user's files are. None of them has to exist.
type Paths struct {
	File      string // config.toml
	ConfigDir string
	DataDir   string // plugins and history
	Named     bool   // File was given by --config, so it must exist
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
	return Paths{File: file, ConfigDir: configDir, DataDir: dataDir, Named: configFlag != ""}, nil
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
