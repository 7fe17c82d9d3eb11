package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
)

const (
	// windowShare is the part of the model's window that MCP tools may take.
	windowShare = 0.2
	// assumedWindow stands in for one that is not known.
	assumedWindow = 128_000
	// bytesPerToken is a cautious figure for JSON.
	bytesPerToken = 3
	// maxRequestTools is the most tools that OpenAI takes in a request.
	maxRequestTools = 128

	maxFound = 8
)

const findParameters = `{"type":"object","properties":{"query":{"type":"string","description":"Words from the tool's name, or from what it does"}},"required":["query"]}`

// Tools lists the tools of the turn's servers.
func (set *Set) Tools() (tools []tool.Tool) {
	for _, c := range set.catalogs {
		for _, t := range c.tools {
			tools = append(tools, t)
		}
	}
	return tools
}

// finder decides which MCP tools a model is told of, when not all fit. It is also the
// tool find_tools, by which the model gets at the others. One dialogue uses it.
type finder struct {
	all          []*serverTool
	wanted       []*serverTool // all of them, the most wanted first
	offered      map[*serverTool]bool
	bytes, count int // the room for them
	spec         tool.Spec
}

// findable is an MCP tool that is offered only while it is among those that fit.
type findable struct {
	*serverTool
	finder *finder
}

func (s findable) Hidden() bool { return !s.finder.offered[s.serverTool] }

// Fit keeps the MCP tools among tools within their share of the window, which it asks
// for only if there are any. offered is how many of tools a request would have with them all.
// Those named in used come first, and then each server's in turn.
func Fit(tools []tool.Tool, offered int, used []string, window func() int) []tool.Tool {
	s, size := &finder{}, 0
	for _, t := range tools {
		if own, ok := t.(*serverTool); ok {
			s.all, size = append(s.all, own), size+own.size()
		}
	}
	if len(s.all) == 0 {
		return tools
	}
	s.bytes = int(float64(cmp.Or(window(), assumedWindow)) * windowShare * bytesPerToken)
	if size <= s.bytes && offered <= maxRequestTools {
		return tools
	}
	s.spec = tool.Spec{Effect: tool.Reads, Schema: extension.ToolSchema{Name: "find_tools", Description: s.describe(), Parameters: []byte(findParameters)}}
	s.bytes, s.count = s.bytes-sizeOf(s.spec.Schema), maxRequestTools-1-(offered-len(s.all))
	s.wanted = inTurns(s.all)
	s.prefer(slices.DeleteFunc(slices.Clone(s.all), func(t *serverTool) bool { return !slices.Contains(used, t.spec.Schema.Name) }))
	for i, t := range tools {
		if own, ok := t.(*serverTool); ok {
			tools[i] = findable{own, s}
		}
	}
	return append(tools, s)
}

// inTurns orders tools as each server's first, then each one's second, and so on.
func inTurns(tools []*serverTool) []*serverTool {
	place, counted := map[*serverTool]int{}, map[*server]int{}
	for _, t := range tools {
		place[t] = counted[t.server]
		counted[t.server]++
	}
	return slices.SortedStableFunc(slices.Values(tools), func(a, b *serverTool) int { return place[a] - place[b] })
}

// prefer puts tools first among the wanted, and offers as many of those as fit.
func (s *finder) prefer(tools []*serverTool) {
	s.wanted = slices.Concat(tools, slices.DeleteFunc(s.wanted, func(t *serverTool) bool { return slices.Contains(tools, t) }))
	s.offered = map[*serverTool]bool{}
	free := s.bytes
	for _, t := range s.wanted {
		if t.size() <= free && len(s.offered) < s.count {
			s.offered[t], free = true, free-t.size()
		}
	}
}

// describe names the tools, as far as a quarter of the room allows.
func (s *finder) describe() string {
	var names []string
	for _, t := range inTurns(s.all) {
		names = append(names, strings.TrimPrefix(t.spec.Schema.Name, Prefix))
	}
	return fmt.Sprintf("The user's MCP servers have %d tools, and only some are listed here. This searches them all, and makes the best matches callable. They include: %s",
		len(s.all), redact.Head(strings.Join(names, ", "), min(s.bytes/4, maxDescription)))
}

func (s *finder) Spec() tool.Spec { return s.spec }

func (s *finder) Plan(_ context.Context, _ tool.Env, arguments []byte) (tool.Plan, error) {
	var args struct {
		Query string `json:"query"`
	}
	if jsonx.Unmarshal(arguments, &args) != nil || strings.TrimSpace(args.Query) == "" {
		return tool.Plan{}, errors.New("query is required")
	}
	return tool.Plan{Detail: string(arguments), Run: func(ctx context.Context, _ review.Applied) (string, error) {
		sources.NoteUnknown(ctx)
		return s.find(args.Query), nil
	}}, nil
}

func (s *finder) find(query string) string {
	found := s.search(query)
	s.prefer(found)
	var lines []string
	for _, t := range found {
		line := t.spec.Schema.Name + ": " + display.Line(redact.Head(t.spec.Schema.Description, 200), 200)
		if !s.offered[t] {
			line += " [no room for it now; search for its name alone]"
		}
		lines = append(lines, line)
	}
	return cmp.Or(strings.Join(lines, "\n"), "No tool matches. Try other words.")
}

// search returns the tools that hold the most of the query's words. A word counts more in a name.
func (s *finder) search(query string) []*serverTool {
	query = strings.ToLower(strings.TrimSpace(query))
	words := strings.FieldsFunc(query, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	words, score := words[:min(len(words), 32)], map[*serverTool]int{}
	for _, t := range s.all {
		name, description := strings.ToLower(t.spec.Schema.Name), strings.ToLower(t.spec.Schema.Description)
		if name == query || strings.HasSuffix(name, "__"+query) {
			score[t] += 100
		}
		for _, word := range words {
			if strings.Contains(name[len(Prefix):], word) {
				score[t] += 3
			} else if strings.Contains(description, word) {
				score[t]++
			}
		}
	}
	found := slices.DeleteFunc(slices.Clone(s.all), func(t *serverTool) bool { return score[t] == 0 })
	slices.SortStableFunc(found, func(a, b *serverTool) int { return score[b] - score[a] })
	return found[:min(len(found), maxFound)]
}
