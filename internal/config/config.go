// Package config reads config.toml and the editor's settings, and finds API keys.
//
// It is part of reasonix-ls and not for outside use.
package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/providers"
)

// Values of [NextEdit.Format].
const (
	FormatChat  = "chat"
	FormatSweep = "sweep"
)

// Values of [Completion.Trigger] and [NextEdit.Trigger].
const (
	TriggerOff    = "off"
	TriggerManual = "manual"
	TriggerAuto   = "auto"
)

// Values of [Permissions.Write] and [Permissions.Bash].
const (
	Ask   = "ask"
	Allow = "allow"
	Deny  = "deny"
)

// pluginPrefix starts the ref of a model that a sidecar serves.
const pluginPrefix = "plugin/"

// Config is one version of the settings. Nothing changes it once it is shared.
type Config struct {
	DefaultModel string           `toml:"default_model"`
	Providers    []providers.Spec `toml:"providers"`
	Completion   Completion       `toml:"completion"`
	NextEdit     NextEdit         `toml:"next_edit"`
	Edit         Edit             `toml:"edit"`
	Permissions  Permissions      `toml:"permissions"`
	Privacy      Privacy          `toml:"privacy"`
	Plugins      Plugins          `toml:"plugins"`
	Budget       Budget           `toml:"budget"`
	MCP          map[string]any   `toml:"mcp"` // see [Config.Servers]
}

// Budget is the [budget] table. A limit of 0 is none.
type Budget struct {
	Daily       float64 `toml:"daily"`
	Currency    string  `toml:"currency"` // of Daily
	DailyTokens int     `toml:"daily_tokens"`
}

// Completion is the [completion] table.
type Completion struct {
	Model      string `toml:"model"       json:"model"` // empty means the default model
	Trigger    string `toml:"trigger"     json:"trigger"`
	DebounceMS int    `toml:"debounce_ms" json:"debounce_ms"`
}

// NextEdit is the [next_edit] table.
type NextEdit struct {
	Trigger string `toml:"trigger"` // for asking a model
	Repeat  bool   `toml:"repeat"`
	Model   string `toml:"model"` // empty means that of completion
	Format  string `toml:"format"`
}

// Edit is the [edit] table.
type Edit struct {
	Review bool `toml:"review" json:"review"`
	Save   bool `toml:"save" json:"-"` // not in ConfigChange, whose members are released
}

// Permissions is the [permissions] table.
type Permissions struct {
	Write string `toml:"write"`
	Bash  string `toml:"bash"`
	// These hold rules, as package permission reads them.
	Allow []string `toml:"allow"`
	Ask   []string `toml:"ask"`
	Deny  []string `toml:"deny"`
}

// Privacy is the [privacy] table.
type Privacy struct {
	Exclude []string `toml:"exclude" json:"exclude"`
}

// Plugins is the [plugins] table.
type Plugins struct {
	// Require names the plugins without which no model is called.
	Require []string `toml:"require"`
}

// Default returns the settings that apply with no file.
func Default() *Config {
	c := blank()
	c.fillIn(reasonixSetup{})
	return c
}

// blank returns the defaults that don't depend on the file's providers.
func blank() *Config {
	return &Config{
		Completion:  Completion{Trigger: TriggerManual, DebounceMS: 150},
		NextEdit:    NextEdit{Trigger: TriggerManual, Repeat: true, Format: FormatChat},
		Edit:        Edit{Review: true, Save: true},
		Permissions: Permissions{Write: Ask, Bash: Ask, Allow: []string{}, Ask: []string{}, Deny: []string{}},
		Budget:      Budget{Currency: "USD"},
	}
}

// deepSeek is the built-in provider, with its peak-hour prices.
func deepSeek() providers.Spec {
	return providers.Spec{
		Name:          "deepseek",
		BaseURL:       "https://api.deepseek.com",
		Models:        []string{"deepseek-flash", "deepseek-v4-pro"},
		APIKeyEnv:     "DEEPSEEK_API_KEY",
		ContextWindow: 1_000_000,
		FIM:           "deepseek",
		Prices: map[string]providers.Price{
			"deepseek-flash":  {CacheHit: 0.006, Input: 0.30, Output: 1.20, Currency: "USD"},
			"deepseek-v4-pro": {CacheHit: 0.044, Input: 1.32, Output: 3.96, Currency: "USD"},
		},
	}
}

// fillIn adds Reasonix's providers, the built-in one, and the values that follow
// from others. Of two providers with one name, the earlier wins.
func (c *Config) fillIn(reasonix reasonixSetup) {
	own, builtIn := len(c.Providers), deepSeek()
	if i := c.provider(builtIn.Name); i >= 0 {
		if p := &c.Providers[i]; cmp.Or(p.BaseURL, p.RequestURL, p.ChatURL) == "" {
			inherit(p, builtIn)
		}
	}
	for _, p := range append(slices.Clone(reasonix.Providers), builtIn) {
		if c.provider(p.Name) < 0 {
			c.Providers = append(c.Providers, p)
		}
	}
	for i := range c.Providers {
		fillInProvider(&c.Providers[i])
	}
	if own == 0 && c.knows(reasonix.DefaultModel) {
		c.DefaultModel = cmp.Or(c.DefaultModel, c.qualified(reasonix.DefaultModel))
	}
	first := c.Providers[0]
	c.DefaultModel = cmp.Or(c.DefaultModel, first.Name+"/"+first.Default)
}

func fillInProvider(p *providers.Spec) {
	p.Kind = cmp.Or(p.Kind, "openai")
	if only := cmp.Or(p.Model, p.Default); len(p.Models) == 0 && only != "" {
		p.Models = []string{only}
	}
	if p.Default == "" && len(p.Models) > 0 {
		p.Default = p.Models[0]
	}
}

// knows reports whether ref is a configured model, or may be a plugin's.
func (c *Config) knows(ref string) bool {
	_, _, err := c.Resolve(ref)
	return ref != "" && (err == nil || strings.HasPrefix(ref, pluginPrefix))
}

// qualified spells a configured model's ref as "provider/model".
func (c *Config) qualified(ref string) string {
	if spec, model, err := c.Resolve(ref); err == nil {
		return spec.Name + "/" + model
	}
	return ref
}

func inherit(p *providers.Spec, from providers.Spec) {
	p.BaseURL = from.BaseURL
	p.ContextWindow = cmp.Or(p.ContextWindow, from.ContextWindow)
	p.FIM = cmp.Or(p.FIM, from.FIM)
	if len(p.APIKeyCommand) == 0 {
		p.APIKeyEnv = cmp.Or(p.APIKeyEnv, from.APIKeyEnv)
	}
	if len(p.Models) == 0 && p.Model == "" {
		p.Models = from.Models
	}
	if p.Prices == nil && p.Price == nil {
		p.Prices = from.Prices
	}
}

func (c *Config) provider(name string) int {
	return slices.IndexFunc(c.Providers, func(p providers.Spec) bool { return p.Name == name })
}

// Resolve finds the provider and model for "provider/model", a provider's name
// a model's name or a built-in name of Reasonix, tried in that order. An empty
// ref means the default model.
func (c *Config) Resolve(ref string) (spec providers.Spec, model string, err error) {
	ref = cmp.Or(ref, c.DefaultModel)
	name, model, qualified := strings.Cut(ref, "/")
	named := c.provider(name)
	if named >= 0 {
		p := c.Providers[named]
		if !qualified {
			return p, p.Default, nil
		}
		if slices.Contains(p.Models, model) {
			return p, model, nil
		}
	}
	for _, p := range c.Providers {
		if slices.Contains(p.Models, ref) {
			return p, ref, nil
		}
	}
	if i, alias := c.provider(deepSeek().Name), reasonixModel(ref); i >= 0 && slices.Contains(c.Providers[i].Models, alias) {
		return c.Providers[i], alias, nil
	}
	fix := "add a [[providers]] table for it to config.toml"
	if named >= 0 {
		fix = fmt.Sprintf("add %q to the models of provider %q in config.toml", model, name)
	}
	return spec, "", fmt.Errorf("unknown model %q: %s, or use one of %s", ref, fix, strings.Join(c.Refs(), ", "))
}

// Refs lists every configured model as "provider/model".
func (c *Config) Refs() []string {
	var refs []string
	for _, p := range c.Providers {
		for _, model := range p.Models {
			refs = append(refs, p.Name+"/"+model)
		}
	}
	return refs
}
