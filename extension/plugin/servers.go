package plugin

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/textproto"
	"slices"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
)

// Values of [MCPServer.Type].
const (
	ServerStdio = "stdio"
	ServerHTTP  = "http"
)

// maxServerSeconds is the longest time limit that a server's entry may set.
const maxServerSeconds = 24 * 60 * 60

// MCPServer is the entry of an MCP server, as it was written: no variable is expanded.
type MCPServer struct {
	Name string
	Type string

	Command string
	Args    []string
	Env     map[string]string
	Dir     string // its working folder, if the entry names one

	URL     string
	Headers map[string]string

	Off bool // it is listed and never started
	// StartupTimeout and CallTimeout are 0 for the defaults.
	StartupTimeout, CallTimeout time.Duration
	ToolTimeouts                map[string]time.Duration // by the server's own name for a tool
	// Problem says why the entry can't be used.
	Problem string
	// Ignored has a warning for each of its keys that has no effect.
	Ignored []string
}

// Target is the command line or the URL, with each word quoted and nothing cut.
func (s MCPServer) Target() string {
	words := append([]string{s.Command}, s.Args...)
	if s.Type == ServerHTTP || s.Command == "" {
		words = []string{s.URL}
	}
	return strings.Trim(fmt.Sprintf("%+q", words), "[]")
}

// ParseServers reads JSON that holds servers by name, with or without an mcpServers
// wrapper, as .mcp.json does. A faulty entry is no error: it has a Problem, and a warning.
func ParseServers(data []byte) (servers []MCPServer, warnings []string, err error) {
	data = bytes.TrimSpace(bom.Trim(data))
	if err := new(Plugin).scan(data); err != nil {
		return nil, nil, errors.New(strings.NewReplacer("a manifest", "the file", "the manifest", "the JSON").Replace(err.Error()))
	}
	if data[0] != '{' {
		return nil, nil, errors.New("must be an object in curly braces")
	}
	r := &report{}
	top := node{report: r, raw: data}.object()
	table := top.node
	if top.members["mcpServers"] != nil {
		table = top.get("mcpServers")
	} else if inner := top.get("servers"); inner.raw.Kind() == '{' && !isServerEntry(inner) {
		table = inner
	}
	servers = readServers(table)
	for _, name := range top.names() {
		if entry := top.get(name); table.key != "" && name != table.key && isServerEntry(entry) {
			problem := "its entry stands outside the braces of " + table.key
			entry.warn("not started: %s", problem)
			servers = append(servers, MCPServer{Name: name, Problem: problem})
		}
	}
	return servers, r.warnings, r.err
}

// ParseServer reads one entry from JSON.
func ParseServer(name string, entry []byte) MCPServer {
	return readServer(name, node{report: &report{}, raw: entry})
}

func isServerEntry(n node) bool {
	if n.raw.Kind() != '{' {
		return false
	}
	o := n.object()
	return o.members["command"].Kind() == '"' || o.members["url"].Kind() == '"'
}

// readServers keeps the first server of each name.
func readServers(tables ...node) []MCPServer {
	var servers []MCPServer
	seen := map[string]bool{}
	for _, table := range tables {
		byName := table.object()
		for _, name := range byName.names() {
			if seen[name] || name == "$schema" {
				continue
			}
			seen[name] = true
			entry := byName.get(name)
			server := readServer(name, entry)
			if server.Problem != "" {
				entry.warn("not started: %s", server.Problem)
			}
			servers = append(servers, server)
		}
	}
	return servers
}

// readServer keeps an entry's fault to that entry, so that the rest of its file still loads.
func readServer(name string, entry node) MCPServer {
	own := &report{}
	if entry.raw.Kind() != '{' {
		return MCPServer{Name: name, Problem: "the entry must be a table with command or url"}
	}
	o := node{report: own, raw: entry.raw}.object()
	s := MCPServer{Name: name, Command: strings.TrimSpace(o.get("command").text()), Env: readStrings(o.get("env")), Dir: o.get("cwd").text(),
		URL: strings.TrimSpace(o.get("url").text()), Headers: readStrings(o.get("headers")),
		StartupTimeout: readSeconds(o.get("startup_timeout_seconds")),
		CallTimeout:    readSeconds(o.get("call_timeout_seconds"))}
	s.readToolTimeouts(o.get("tool_timeout_seconds"))
	for _, arg := range o.get("args").list() {
		s.Args = append(s.Args, scalar(arg))
	}
	isFalse := func(n node) bool { return n.present() && !n.boolean() }
	s.Off = slices.Contains([]bool{isFalse(o.get("auto_start")), isFalse(o.get("enabled")), o.get("disabled").boolean()}, true)
	s.readType(o)
	s.checkNames(o)
	for _, unused := range []string{"name", "description", "display_name", "tier", "imported", "load"} {
		o.get(unused)
	}
	s.warnOtherType(o)
	o.warnUnknown()
	s.Ignored = own.warnings
	for _, warning := range own.warnings {
		entry.warnings = append(entry.warnings, strings.TrimPrefix(entry.key+"."+warning, "."))
	}
	entry.warnings = entry.warnings[:min(len(entry.warnings), maxWarnings+1)]
	if own.err != nil {
		s.Problem = own.err.Error()
	}
	return s
}

// readToolTimeouts takes a table by tool, or one number for all.
func (s *MCPServer) readToolTimeouts(n node) {
	if n.raw.Kind() != '{' {
		s.CallTimeout = cmp.Or(s.CallTimeout, readSeconds(n))
		return
	}
	byTool := n.object()
	s.ToolTimeouts = map[string]time.Duration{}
	for _, name := range byTool.names() {
		s.ToolTimeouts[name] = readSeconds(byTool.get(name))
	}
}

func (s *MCPServer) readType(o object) {
	kind := o.get("type")
	switch name := strings.ToLower(strings.TrimSpace(kind.text())); name {
	case "":
		s.Type = ServerStdio
		if s.URL != "" {
			s.Type = ServerHTTP
		}
		if s.URL != "" && s.Command != "" {
			o.get("url").fail("can't stand beside command; keep one")
		}
	case ServerStdio:
		s.Type = ServerStdio
	case ServerHTTP, "streamable-http", "streamable_http", "streamablehttp":
		s.Type = ServerHTTP
	default:
		kind.fail("%q is not supported; use stdio, or http for streamable HTTP", name)
	}
	switch {
	case s.Type == ServerStdio && s.Command == "":
		o.get("command").fail("is missing; give a command or a url")
	case s.Type == ServerHTTP && s.URL == "":
		o.get("url").fail("is missing")
	}
	if oauth := o.get("oauth"); oauth.present() && oauth.raw.Kind() != 'f' {
		oauth.fail("OAuth is not supported; put a token in headers")
	}
}

// warnOtherType names what the entry gives that only the other transport uses.
func (s *MCPServer) warnOtherType(o object) {
	given, why := map[string]bool{"url": s.URL != "", "headers": len(s.Headers) > 0}, "it is for a server of type http"
	if s.Type == ServerHTTP {
		given, why = map[string]bool{"command": s.Command != "", "args": len(s.Args) > 0, "env": len(s.Env) > 0, "cwd": s.Dir != ""}, "it is for a server of type stdio"
	}
	for _, name := range o.names() {
		if given[name] && o.err == nil {
			o.get(name).ignore(why)
		}
	}
}

func (s *MCPServer) checkNames(o object) {
	if strings.TrimSpace(s.Name) == "" || len(s.Name) > 128 {
		o.get("name").fail("must be 1 to 128 characters")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		if strings.TrimSpace(name) == "" || strings.ContainsAny(name, "=\x00") {
			o.get("env").fail("%q is not a name for an environment variable", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		if !madeOf(textproto.TrimString(name), alphanumeric+"!#$%&'*+-.^_`|~") {
			o.get("headers").fail("%q is not a name for a header", name)
		}
	}
}

// scalar returns a string, or a number or a truth value as it was written.
func scalar(n node) string {
	if kind := n.raw.Kind(); kind == '0' || kind == 't' || kind == 'f' {
		return string(n.raw)
	}
	return n.text()
}

func readStrings(n node) map[string]string {
	o := n.object()
	if len(o.members) == 0 {
		return nil
	}
	values := make(map[string]string, len(o.members))
	for _, name := range o.names() {
		values[name] = scalar(o.get(name))
	}
	return values
}

func readSeconds(n node) time.Duration {
	seconds := decode[float64](n, "a number of seconds, without quotes")
	if seconds < 0 || seconds > maxServerSeconds {
		n.fail("must be from 0 to %d", maxServerSeconds)
		return 0
	}
	return time.Duration(seconds * float64(time.Second))
}
