package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin/installed"
	"github.com/reasonix-ls/reasonix-ls/internal/app"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// starterConfig sets nothing, so that a Reasonix set-up stays in force.
const starterConfig = `# Settings for reasonix-ls. Saved changes apply without a restart.
# DeepSeek needs only DEEPSEEK_API_KEY, and Reasonix's providers need nothing.
# For another server, remove the "#" from one table and fill it in.
# Then check it with: reasonix-ls doctor

# Unset, it is the first model below.
#default_model = "acme/big"

#[[providers]]
#name = "acme"
#kind = "openai" # or "responses" or "anthropic"
#base_url = "https://llm.example/v1"
#models = ["big", "small"]
#api_key_env = "ACME_API_KEY"

#[[providers]]
#name = "ollama"
#base_url = "http://localhost:11434/v1"
#models = ["qwen2.5-coder:7b"]
`

// A checkup is one run of doctor.
type checkup struct {
	setup   app.Setup
	paths   config.Paths
	plugins installed.Store
	folders []string // from --plugin
	online  bool

	used   []string // the providers of the default, completion and next-edit models
	failed []string
}

func newDoctor(f *flags) *cobra.Command {
	var create, online bool
	cmd := f.pluginCommand("doctor", "Check the config, keys, models, MCP servers and plugins", cobra.NoArgs,
		func(ctx context.Context, s installed.Store, _ []string) error {
			paths, err := config.FindPaths(f.config)
			if err != nil {
				return err
			}
			if create {
				return writeStarter(paths.File)
			}
			setup, err := f.setup("error")
			if err != nil {
				return err
			}
			c := checkup{setup: setup, paths: paths, plugins: s, folders: f.plugins, online: online}
			return c.run(ctx)
		})
	cmd.Flags().BoolVar(&create, "init", false, "write a starter config, unless there is one, instead of checking")
	cmd.Flags().BoolVar(&online, "online", false, "also contact model servers and MCP servers that are not on this machine")
	return cmd
}

func writeStarter(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		fmt.Println("Kept", terminalLine(path)+", which already exists.")
		return nil
	}
	if err != nil {
		return err
	}
	_, err = file.WriteString(starterConfig)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	fmt.Println("Wrote", terminalLine(path))
	return nil
}

func (c *checkup) run(ctx context.Context) error {
	if cfg := c.checkConfig(); cfg != nil {
		c.checkModel(ctx, cfg, "default", cfg.DefaultModel)
		c.checkModel(ctx, cfg, "completion", cmp.Or(cfg.Completion.Model, cfg.DefaultModel))
		if cfg.NextEdit.Model != "" {
			c.checkModel(ctx, cfg, "next edit", cfg.NextEdit.Model)
		}
		c.checkRequired(cfg.Plugins.Require)
		keys := config.NewKeys(c.paths)
		defer keys.Close()
		for _, spec := range cfg.Providers {
			c.checkProvider(ctx, spec, keys)
		}
		c.checkServers(ctx)
	}
	fmt.Println()
	err := pluginDoctor(ctx, c.plugins, nil)
	if len(c.folders) > 0 {
		err = errors.Join(err, pluginDoctor(ctx, c.plugins, c.folders))
	}
	if len(c.failed) > 0 {
		err = errors.Join(fmt.Errorf("failed the check: %s", strings.Join(c.failed, ", ")), err)
	}
	return cmp.Or(ctx.Err(), err)
}

func (c *checkup) fail(what string, err error) {
	c.failed = append(c.failed, what)
	printField("result", "FAILED: "+redact.Known(err.Error()))
}

// checkConfig returns nil if the file can't be used.
func (c *checkup) checkConfig() *config.Config {
	fmt.Println("Configuration")
	printField("file", c.paths.File)
	if _, err := os.Stat(c.paths.File); errors.Is(err, fs.ErrNotExist) {
		printField("note", "there is no such file; `reasonix-ls setup` connects a model, and `reasonix-ls doctor --init` writes a starter")
	}
	printField("reasonix", c.paths.ReasonixFile())
	printField("data", c.paths.DataDir)
	root, _ := os.Getwd()
	store := config.Open(c.paths, root)
	cfg, err := store.Current()
	if err != nil {
		c.fail("the config", err)
		return nil
	}
	printField("warning", redact.Known(store.Problem()))
	return cfg
}

func (c *checkup) checkModel(ctx context.Context, cfg *config.Config, role, ref string) {
	printField(role, ref)
	spec, _, err := cfg.Resolve(ref)
	if strings.HasPrefix(ref, host.RefPrefix) {
		err = c.findPluginModel(ctx, ref)
	}
	if err != nil {
		c.fail("the "+role+" model", err)
	}
	c.used = append(c.used, spec.Name)
}

// checkRequired fails for each of the plugins that is not installed, or is disabled.
func (c *checkup) checkRequired(names []string) {
	printField("requires", names...)
	// The plugins' own check reports what can't be read.
	entries, _, _ := c.plugins.Entries()
	if len(c.folders) > 0 {
		given, _ := pluginsToCheck(c.plugins, c.folders)
		entries = append(given, entries...)
	}
	for _, name := range names {
		var found installed.Entry
		if i := slices.IndexFunc(entries, func(e installed.Entry) bool { return e.Name == name }); i >= 0 {
			found = entries[i]
		}
		if err := host.CheckRequired(name, found.Plugin); err != nil {
			c.fail("the required plugin "+terminalLine(name), err)
		}
	}
}

// findPluginModel starts the plugin that ref names, as only its handshake tells.
func (c *checkup) findPluginModel(ctx context.Context, ref string) error {
	name, _, _ := strings.Cut(strings.TrimPrefix(ref, host.RefPrefix), "/")
	// The plugins' own check reports what can't be read.
	given, _ := pluginsToCheck(c.plugins, c.folders)
	enabled, _ := pluginsToCheck(c.plugins, nil)
	entries := slices.Concat(given, enabled)
	i := slices.IndexFunc(entries, func(e installed.Entry) bool { return e.Name == name })
	if i < 0 {
		return fmt.Errorf("no plugin named %s is enabled; install it, or choose another model", name)
	}
	root, _ := os.Getwd()
	h := host.Start(host.Options{Log: zap.NewNop(), Frontend: make(stateChanges, 1), WorkspaceRoot: root}, []*plugin.Plugin{entries[i].Plugin})
	defer h.Close()
	if err := h.Current().Ready(ctx); err != nil {
		return err
	}
	_, err := h.Current().Model(ref)
	return err
}

// checkProvider fails only for a provider in use: most users have no key for
// the built-in one.
func (c *checkup) checkProvider(ctx context.Context, spec providers.Spec, keys *config.Keys) {
	fmt.Println("\nProvider", terminalLine(spec.Name))
	printField("models", spec.Models...)
	key, err := keys.For(spec)(ctx)
	if err == nil {
		err = c.checkServer(ctx, spec, key)
	}
	switch {
	case err == nil:
		printField("result", "ok")
	case slices.Contains(c.used, spec.Name):
		c.fail("provider "+spec.Name, err)
	default:
		printField("not in use", redact.Known(err.Error()))
	}
}

func (c *checkup) checkServer(ctx context.Context, spec providers.Spec, key providers.Key) error {
	if key.Value == "" {
		printField("key", "none")
	} else {
		printField("key", "from "+key.Source)
	}
	if !c.online && !spec.Loopback() {
		printField("server", "not contacted; add --online to ask it")
		return nil
	}
	found, err := probe(ctx, spec, key)
	printField("server", found)
	return err
}
