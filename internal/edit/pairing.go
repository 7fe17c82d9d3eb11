package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

var (
	errLost   = errors.New("the edit would change or delete it")
	errCopied = errors.New("the edit copies its mask, which is not the real text")
	errMoved  = errors.New("the edit would move it, or leaves its place in doubt")
)

// pairing finds lines that a model was shown in the text that it wrote. Masked
// lines look alike, so it goes by what stands above them and never by their order.
type pairing struct {
	shown, written side
	found          map[string]pairs // by the text of the lines
}

type side struct {
	*workspace.Outline
	byText    map[string][]int
	landmarks []int // for each line, the nearest above it that both sides have once, or -1
}

// pairs maps the start of each copy of some lines from one side to the other.
type pairs struct {
	to    map[int]int
	cause error // why one is missing
}

func newPairing(shown, written []string) *pairing {
	a, b := workspace.NewOutline(shown), workspace.NewOutline(written)
	return &pairing{newSide(a, b), newSide(b, a), map[string]pairs{}}
}

func newSide(o, other *workspace.Outline) side {
	s, landmark := side{Outline: o, byText: map[string][]int{}}, -1
	for i, line := range o.Lines {
		text := workspace.TrimEnding(line)
		s.byText[text], s.landmarks = append(s.byText[text], i), append(s.landmarks, landmark)
		if o.Distinct(i) && other.Only(o.Key(i)) >= 0 {
			landmark = i
		}
	}
	return s
}

// place returns the written line at which a block starts. One that was shown as
// nothing, or as blank lines, goes with its neighbour.
func (p *pairing) place(b masked) (int, error) {
	lines := p.shown.Lines
	if !isBlank(strings.Join(lines[b.first:b.end], "")) {
		return p.find(b.first, b.end)
	}
	top, bottom := b.first-1, b.end
	for top >= 0 && isBlank(lines[top]) {
		top--
	}
	for bottom < len(lines) && isBlank(lines[bottom]) {
		bottom++
	}
	if b.end == 0 {
		return 0, nil
	}
	at, err := p.find(max(0, top), b.end)
	if err == nil {
		return at + b.first - max(0, top), nil
	}
	if bottom == len(lines) || top >= 0 && len(indentOf(lines[top])) < len(indentOf(b.original)) {
		return 0, errMoved
	}
	return p.find(b.first, bottom+1)
}

// find returns where the shown lines from first up to end were written.
func (p *pairing) find(first, end int) (int, error) {
	block := p.shown.Lines[first:end]
	text := strings.Join(block, "")
	found, known := p.found[text]
	if !known {
		found = p.pairCopies(block)
		p.found[text] = found
	}
	if at, ok := found.to[first]; ok {
		return at, nil
	}
	return 0, found.cause
}

func (p *pairing) pairCopies(block []string) pairs {
	before, after := p.shown.copiesOf(block), p.written.copiesOf(block)
	switch {
	case len(after) < len(before):
		return pairs{cause: errLost}
	case len(after) > len(before):
		return pairs{cause: errCopied}
	}
	found, written := pairs{map[int]int{}, errMoved}, p.written.scopeKeys(after)
	for place, from := range p.shown.scopeKeys(before) {
		if to, ok := written[place]; ok {
			found.to[from] = to
		}
	}
	return found
}

// copiesOf lists where block starts, except within a longer run of its lines.
func (s side) copiesOf(block []string) (starts []int) {
	for _, at := range s.byText[workspace.TrimEnding(block[0])] {
		end, last := at+len(block), block[len(block)-1]
		if end > len(s.Lines) || at > 0 && sameLine(s.Lines[at-1], block[0]) && !isBlank(block[0]) && len(block) > 1 {
			continue
		}
		runsOn := len(block) > 1 && end < len(s.Lines) && !isBlank(last) && sameLine(s.Lines[end], last)
		if !runsOn && slices.EqualFunc(s.Lines[at:end], block, sameLine) {
			starts = append(starts, at)
		}
	}
	return starts
}

// callee matches a header up to its parameters, which may change.
var callee = lazy.Regexp(`^.*?[\pL\d_]\(`)

// scopeKeys names each copy by what encloses it and by the landmark above it. Copies
// in the same scope are also named by every line since that landmark.
func (s side) scopeKeys(copies []int) map[string]int {
	scopes, sharing := make([]string, len(copies)), map[string]int{}
	for i, at := range copies {
		for _, header := range s.Scope(at) {
			if name := callee().FindString(header); name != "" && len(copies) == 1 {
				header = name
			}
			scopes[i] += header + "\n"
		}
		sharing[scopes[i]]++
	}
	places, path, next := map[string]int{}, workspace.LineKey(0), 0
	for i, at := range copies {
		landmark := s.landmarks[at]
		switch {
		case sharing[scopes[i]] > 1:
			if landmark >= next {
				path, next = 0, landmark
			}
			for ; next < at; next++ {
				if key := s.Key(next); key != 0 {
					path = path*31 + key
				}
			}
			places[fmt.Sprint(scopes[i], path)] = at
		case landmark >= 0:
			places[fmt.Sprint(scopes[i], s.Key(landmark))] = at
		default:
			places[scopes[i]] = at
		}
	}
	return places
}
