package mcp

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/consent"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/permission"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// maxShownEntry keeps a consent question within what every client shows whole.
const maxShownEntry = 1500

// asks reports whether the entry needs a consent of its own. A plugin's is part of the plugin's.
func (e entry) asks() bool { return e.origin == originReasonix || e.origin == originProject }

// Questions lists the consents that a folder's servers lack.
func (s *Service) Questions(root string, plugins Plugins) []consent.Request {
	return s.questions(s.entries(root, plugins))
}

func (s *Service) questions(entries []entry) (requests []consent.Request) {
	for _, e := range entries {
		if e.held == StateUnapproved && e.asks() {
			requests = append(requests, s.request(e))
		}
	}
	return requests
}

func (s *Service) request(e entry) consent.Request {
	r := consent.Request{Subject: "mcp:" + e.Name, Message: e.shown(),
		Title: fmt.Sprintf("Start the MCP server %s from %s?", display.Line(display.Unambiguous(e.Name), display.MaxTitle), e.place()),
		// Consents are stored as a digest of this text, so a change of its form asks every user again.
		Terms: fmt.Sprintf("%q %q %q %q %q %q %q", e.Type, e.Command, e.Args, e.Env, e.Dir, e.URL, e.Headers)}
	if e.origin == originProject {
		r.Root = workspace.RealPath(e.root)
	}
	if s.allowedByRule(e) {
		r.Message += " One of your allow rules names it, so its tools may run without asking."
	}
	return r
}

// shown says all that the entry would do. The values in the user's own file may be secrets, so only a project's are shown.
func (e entry) shown() string {
	text := "It runs " + e.Target() + " as you, with no sandbox"
	table, called := e.Env, "environment"
	if e.overHTTP() {
		text, table, called = "It is reached at "+e.Target(), e.Headers, "headers"
	} else if e.Dir != "" {
		text += fmt.Sprintf(", in %+q", e.Dir)
	}
	var members []string
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if e.origin == originProject {
			name += "=" + table[name]
		}
		members = append(members, fmt.Sprintf("%+q", name))
	}
	if len(members) > 0 {
		text += ", with the " + called + " " + strings.Join(members, " ")
	}
	if names := e.variables(); len(names) > 0 {
		text += ". It is given the values of " + strings.Join(names, ", ")
	}
	return text + "."
}

func (s *Service) allowedByRule(e entry) bool {
	cfg, _ := s.Config.Current()
	rules := slices.Clone(cfg.Permissions.Allow)
	remembered, _ := s.Paths.Remembered() // An unreadable file allows nothing.
	for _, r := range remembered {
		if r.Root == workspace.RealPath(e.root) {
			rules = append(rules, r.Rule)
		}
	}
	prefix := strings.ToLower(prefixOf(e.Name))
	return permission.ParseAll(rules...).Allow(permission.Call{Tool: prefix + "tool"}) ||
		slices.ContainsFunc(rules, func(rule string) bool { return strings.HasPrefix(strings.ToLower(strings.TrimSpace(rule)), prefix) })
}
