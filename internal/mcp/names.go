package mcp

import (
	"fmt"
	"hash/fnv"
	"strings"
	"unicode/utf8"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
)

const (
	// Prefix starts the name of every MCP tool and prompt.
	Prefix = "mcp__"

	maxName       = 64 // the most that model APIs take
	maxServerName = 32
)

var (
	foreign     = lazy.Regexp(`[^A-Za-z0-9_-]+`)
	underscores = lazy.Regexp(`__+`)
)

// prefixOf returns the start of the names of a server's tools. No prefix starts with
// another, so a rule for one server never covers a second.
func prefixOf(server string) string {
	label := underscores().ReplaceAllString(foreign().ReplaceAllString(server, "_"), "_")
	if label != server || len(label) > maxServerName || strings.Trim(label, "_") != label {
		label = marked(strings.TrimLeft(label, "_"), server, maxServerName)
	}
	return Prefix + label + "__"
}

// Spellings lists what an agent's file may call a tool: our name, the server's own,
// and Claude Code's, which has an underscore for each foreign character and no hash.
func Spellings(spec tool.Spec) []string {
	if spec.Alias == "" {
		return []string{spec.Schema.Name}
	}
	claude := foreign().ReplaceAllStringFunc(spec.Alias, func(run string) string { return strings.Repeat("_", utf8.RuneCountInString(run)) })
	return []string{spec.Schema.Name, spec.Alias, claude}
}

// marked cuts label to size, with a hash of the name that it stands for. The hash is Reasonix's.
func marked(label, name string, size int) string {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(name))
	mark := fmt.Sprintf("_%06x", hash.Sum32()>>8)
	return strings.TrimPrefix(strings.TrimRight(label[:min(len(label), size-len(mark))], "_")+mark, "_")
}

// namer gives the tools, or the prompts, of one server names that every model API takes.
type namer struct {
	prefix string
	taken  map[string]bool // in lower case, as rules compare them
	seen   map[string]bool // the server's own names
}

func newNamer(server string) namer {
	return namer{prefixOf(server), map[string]bool{}, map[string]bool{}}
}

// name returns "" for a name that it has been given before.
func (n namer) name(own string) string {
	room := maxName - len(n.prefix)
	label := foreign().ReplaceAllString(own, "_")
	if label != own || len(label) > room || n.taken[strings.ToLower(label)] {
		label = marked(label, own, room)
	}
	if n.taken[strings.ToLower(label)] || n.seen[own] {
		return ""
	}
	n.taken[strings.ToLower(label)], n.seen[own] = true, true
	return n.prefix + label
}
