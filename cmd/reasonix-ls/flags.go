package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/reasonix-ls/reasonix-ls/internal/app"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/anthropic"
	"github.com/reasonix-ls/reasonix-ls/providers/openai"
	"github.com/reasonix-ls/reasonix-ls/providers/responses"
)

// flags are those that every command takes.
type flags struct {
	config, logFile, logLevel string
	plugins                   []string
}

func (f *flags) register(root *cobra.Command) {
	set := root.PersistentFlags()
	set.StringVar(&f.config, "config", "", "read this `FILE` instead of the user's config.toml")
	set.StringArrayVar(&f.plugins, "plugin", nil, "also run the plugin in `DIR` (may be repeated)")
	set.StringVar(&f.logFile, "log-file", "", "append the log to `FILE` instead of standard error")
	set.StringVar(&f.logLevel, "log-level", "", "log from this `LEVEL` up: debug, info (the default), warn or error")
}

// setup wires what the flags decide. quietLevel applies to a log on standard
// error when no level is given.
func (f *flags) setup(quietLevel string) (app.Setup, error) {
	paths, err := config.FindPaths(f.config)
	if err != nil {
		return app.Setup{}, err
	}
	log, err := f.logger(quietLevel)
	return app.Setup{Version: version, Log: log, Paths: paths, PluginDirs: f.plugins, Backends: backends()}, err
}

func backends() providers.Registry {
	return providers.Registry{"openai": openai.New, "responses": responses.New, "anthropic": anthropic.New}
}

func (f *flags) logger(quietLevel string) (*zap.Logger, error) {
	out := os.Stderr
	if f.logFile != "" {
		file, err := os.OpenFile(f.logFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return nil, fmt.Errorf("--log-file: %w", err)
		}
		out, quietLevel = file, "info"
	}
	level, err := zapcore.ParseLevel(cmp.Or(f.logLevel, quietLevel))
	if err != nil {
		return nil, fmt.Errorf("--log-level %q: use debug, info, warn or error", f.logLevel)
	}
	// Fields are written as JSON, so text from outside can't forge a line.
	format := zapcore.EncoderConfig{TimeKey: "time", LevelKey: "level", MessageKey: "message",
		EncodeTime: zapcore.ISO8601TimeEncoder, EncodeLevel: zapcore.CapitalLevelEncoder, EncodeDuration: zapcore.StringDurationEncoder}
	return zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(format), zapcore.Lock(out), level)), nil
}
