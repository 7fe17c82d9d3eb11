package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/reasonix-ls/reasonix-ls/internal/permission"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

const maxDebounceMS = 60_000

// triggers is ordered from the fewest model calls to the most.
var triggers = []string{TriggerOff, TriggerManual, TriggerAuto}

var (
	kinds              = []string{"openai", "responses", "anthropic"}
	thinkingModes      = []string{"enabled", "disabled", "adaptive"}
	reasoningProtocols = []string{"auto", "deepseek", "openai", "none"}
)

type findings []finding

func (f *findings) require(ok bool, key, format string, args ...any) {
	if !ok {
		*f = append(*f, finding{key, fmt.Sprintf(format, args...)})
	}
}

func (f *findings) oneOf(key, value string, allowed ...string) {
	f.require(slices.Contains(allowed, value), key, "%q is not one of %s", value, strings.Join(allowed, ", "))
}

// validate finds values that have the right type but can't be used.
func (c *Config) validate() findings {
	var f findings
	for i, p := range c.Providers {
		key := element("providers", i)
		f.require(c.provider(p.Name) == i, key+".name", "%q is the name of an earlier provider", p.Name)
		f.provider(key, p)
	}
	if len(f) == 0 {
		f.model("default_model", c.DefaultModel, c)
		f.model("completion.model", c.Completion.Model, c)
		f.model("next_edit.model", c.NextEdit.Model, c)
	}
	f.oneOf("completion.trigger", c.Completion.Trigger, triggers...)
	f.require(validDebounce(c.Completion.DebounceMS), "completion.debounce_ms", "must be from 0 to %d", maxDebounceMS)
	f.oneOf("next_edit.trigger", c.NextEdit.Trigger, triggers...)
	f.oneOf("next_edit.format", c.NextEdit.Format, FormatChat, FormatSweep)
	f.oneOf("permissions.write", c.Permissions.Write, Ask, Allow, Deny)
	f.oneOf("permissions.bash", c.Permissions.Bash, Ask, Allow, Deny)
	f.rules("permissions.allow", c.Permissions.Allow)
	f.rules("permissions.ask", c.Permissions.Ask)
	f.rules("permissions.deny", c.Permissions.Deny)
	f.require(c.Budget.Daily >= 0 && !math.IsInf(c.Budget.Daily, 0), "budget.daily", "must be an amount, or 0 for no limit")
	f.require(c.Budget.DailyTokens >= 0, "budget.daily_tokens", "must not be negative")
	f.require(strings.TrimSpace(c.Budget.Currency) != "", "budget.currency", "must name a currency, such as USD")
	for _, glob := range c.Privacy.Exclude {
		f.require(validGlob(glob), "privacy.exclude", "%q is not a valid glob", glob)
	}
	return f
}

func (f *findings) rules(key string, rules []string) {
	for _, rule := range rules {
		_, err := permission.Parse(rule)
		f.require(err == nil, key, "%q is no rule: %v", rule, err)
	}
}

func validDebounce(ms int) bool { return ms >= 0 && ms <= maxDebounceMS }

func (f *findings) model(key, ref string, c *Config) {
	if ref != "" && !strings.HasPrefix(ref, pluginPrefix) {
		_, _, err := c.Resolve(ref)
		f.require(err == nil, key, "%v", err)
	}
}

// provider quotes no address, header or key variable: a key may have been typed there.
func (f *findings) provider(key string, p providers.Spec) {
	f.require(p.Name != "" && p.Name != "plugin" && !strings.Contains(p.Name, "/"),
		key+".name", `must be set, to a name other than "plugin" with no slash`)
	f.oneOf(key+".kind", p.Kind, kinds...)
	const wantURL = "must be an address that starts with http:// or https://"
	f.require(validURL(p.BaseURL) || p.BaseURL == "" && (p.RequestURL != "" || p.ChatURL != "" || p.Kind == "anthropic"), key+".base_url", wantURL)
	f.require(validURL(p.RequestURL) || p.RequestURL == "", key+".request_url", wantURL)
	f.require(validURL(p.ChatURL) || p.ChatURL == "", key+".chat_url", wantURL)
	f.require(len(p.APIKeyCommand) == 0 || p.APIKeyCommand[0] != "", key+".api_key_command", "must start with a program")
	f.require(len(p.Models) > 0 && !slices.Contains(p.Models, ""), key+".models", "must name at least one model")
	f.require(len(p.Models) == 0 || slices.Contains(p.Models, p.Default), key+".default", "%q is not in models", p.Default)
	f.require(!strings.ContainsFunc(p.APIKeyEnv, notInName), key+".api_key_env",
		"must be the name of an environment variable, such as ACME_API_KEY, not the key itself")
	f.require(p.ContextWindow >= 0, key+".context_window", "must not be negative")
	fault := p.CheckFIM()
	f.require(fault == nil, key+".fim", "%v", fault)
	if p.Thinking != "" {
		f.oneOf(key+".thinking", p.Thinking, thinkingModes...)
	}
	if p.ReasoningProtocol != "" {
		f.oneOf(key+".reasoning_protocol", p.ReasoningProtocol, reasoningProtocols...)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Headers)) {
		f.require(name != "" && !strings.ContainsAny(name, " :") && !strings.ContainsFunc(name+p.Headers[name], unicode.IsControl),
			key+".headers."+name, "is not a valid HTTP header")
	}
	_, err := json.Marshal(p.ExtraBody)
	f.require(err == nil, key+".extra_body", "can't be sent as JSON: %v", err)
	f.require(p.Price == nil || validPrice(*p.Price), key+".price", "must not be negative")
	for _, model := range slices.Sorted(maps.Keys(p.Prices)) {
		f.require(validPrice(p.Prices[model]), key+".prices."+model, "must not be negative")
	}
}

// unusedModels finds where the file's own tables, as they were written, name a model that their provider lacks.
func (c *Config) unusedModels(written []providers.Spec) findings {
	var f findings
	for i, p := range written {
		key, models := element("providers", i), c.Providers[i].Models
		f.require(p.Model == "" || slices.Contains(models, p.Model), key+".model", "ignored, since models does not list %q", p.Model)
		for _, model := range slices.Sorted(maps.Keys(p.Prices)) {
			f.require(slices.Contains(models, model), key+".prices."+model, "ignored, since it is not one of %s", strings.Join(models, ", "))
		}
	}
	return f
}

func validURL(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Hostname() != "" && (u.Scheme == "http" || u.Scheme == "https")
}

func validPrice(p providers.Price) bool { return min(p.CacheHit, p.CacheWrite, p.Input, p.Output) >= 0 }

func notInName(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
