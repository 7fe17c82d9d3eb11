package test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// The oracle below knows a file as a list of named sections, and uses no diff.
// Bodies repeat, and each secret spells the name of the section that owns it.
type yamlSection struct {
	name string
	body []string
}

func yamlOf(sections []yamlSection) (text string) {
	for _, s := range sections {
		text += s.name + ":\n"
		for _, line := range s.body {
			text += "  " + line + "\n"
		}
	}
	return text
}

var sectionNames = []string{"prod", "dev", "ci", "qa", "demo", "edge", "lab", "beta"}

// shuffledSections moves, removes, renames or copies a section. A copy's password is kept as it is.
func shuffledSections(r *rand.Rand, sections []yamlSection, fresh string) []yamlSection {
	sections = slices.Clone(sections)
	i, j := r.IntN(len(sections)), r.IntN(len(sections))
	switch r.IntN(4) {
	case 0:
		sections[i], sections[j] = sections[j], sections[i]
	case 1:
		if len(sections) > 1 {
			sections = slices.Delete(sections, i, i+1)
		}
	case 2:
		sections[i].name = fresh
	case 3:
		sections = slices.Insert(sections, j, yamlSection{fresh, sections[i].body})
	}
	return sections
}

// replaceAsAnEditor reports a new text in one of the ways that editors do.
func replaceAsAnEditor(r *rand.Rand, w *world, b *editor.Buffer, text string) *editor.Buffer {
	switch r.IntN(4) {
	case 3: // as Neovim does: the lines between those that stayed at both ends
		old, next := strings.SplitAfter(b.Text(), "\n"), strings.SplitAfter(text, "\n")
		first := 0
		for len(old) > 1 && len(next) > 1 && old[0] == next[0] {
			old, next, first = old[1:], next[1:], first+1
		}
		for len(old) > 0 && len(next) > 0 && old[len(old)-1] == next[len(next)-1] {
			old, next = old[:len(old)-1], next[:len(next)-1]
		}
		b.Edit(editor.Span(first, 0, first+len(old), 0), strings.Join(next, ""))
	case 0:
		b.SetText(text)
	case 1:
		b.Edit(editor.Span(0, 0, strings.Count(b.Text(), "\n"), 0), text)
	case 2:
		b.Close()
		return w.Open(b.URI, text)
	}
	return b
}

func TestEditLandsOnlyWhereItWasReviewed(t *testing.T) {
	w := newWorld(t)
	w.opts.Profile = editor.Rich
	masker := strings.NewReplacer("secret-prod", "MASK", "secret-dev", "MASK", "secret-ci", "MASK", "secret-qa", "MASK")
	w.plugin("guard").On("ResourceLoad", func(c *puppet.Call) any {
		return puppet.Replace(json.RawMessage(masker.Replace(string(c.Payload))))(c)
	})
	w.start()
	counts := map[string]int{}
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 13))
		var sections []yamlSection
		for _, name := range sectionNames[:2+r.IntN(3)] {
			body := []string{"port: 1", "retry: 2", []string{"retry: 2", "tls: on"}[r.IntN(2)]}
			if seed%2 == 0 {
				body = slices.Insert(body, r.IntN(4), "password: secret-"+name)
			}
			sections = append(sections, yamlSection{name, body})
		}
		b := w.Open(fmt.Sprintf("untitled:%d", seed), yamlOf(sections))

		// The model changes or adds one line. With secrets it may also move sections, masks and all.
		wanted, target := slices.Clone(sections), r.IntN(len(sections))
		name, reviewed := sections[target].name, sections[target].body
		at := slices.Index(reviewed, "retry: 2")
		edited := slices.Replace(slices.Clone(reviewed), at, at+r.IntN(2), "new: line")
		wanted[target].body = edited
		restructured := seed%4 == 0
		if restructured {
			wanted = shuffledSections(r, wanted, "added")
		}
		reply := w.editWith(b, b.Find(b.Text()), masker.Replace(yamlOf(wanted)))
		if reply.Err != nil {
			if !restructured {
				t.Fatalf("seed %d: %s", seed, reply)
			}
			counts["answers refused"]++
			continue
		}
		id, wholesale := proposalIn(t, reply), false
		for step := 0; step < 3 && !restructured && r.IntN(4) > 0; step++ {
			if r.IntN(2) == 0 {
				sections, wholesale = shuffledSections(r, sections, sectionNames[4+step]), true
				b = replaceAsAnEditor(r, w, b, yamlOf(sections))
			} else if i := r.IntN(len(sections)); sections[i].name != name {
				line := strings.Count(yamlOf(sections[:i]), "\n") + 1
				b.Edit(editor.At(line, 0), "  typed: 1\n")
				sections[i].body = slices.Insert(slices.Clone(sections[i].body), 0, "typed: 1")
			}
		}
		reply = w.Run("accept", id)
		switch i := slices.IndexFunc(sections, func(s yamlSection) bool { return s.name == name }); {
		case reply.Err != nil && wholesale:
			counts["moves refused"]++
			w.Run("reject", id)
		case reply.Err != nil || i < 0:
			t.Fatalf("seed %d: an edit of %s gave %s and\n%s", seed, name, reply, b.Text())
		case restructured:
			counts["restructured"]++
			sections = wanted
			for _, s := range sections {
				if !slices.Contains(s.body, "password: secret-"+s.name) {
					t.Fatalf("seed %d: %s took another's secret or a mask:\n%s", seed, s.name, b.Text())
				}
			}
		default:
			counts[fmt.Sprint("landed, wholesale ", wholesale)]++
			sections[i].body = edited
		}
		if b.Text() != yamlOf(sections) {
			t.Fatalf("seed %d: got\n%swant\n%s", seed, b.Text(), yamlOf(sections))
		}
		b.Close()
	}
	t.Log(counts)
	if len(counts) != 5 {
		t.Errorf("the seeds must give every outcome: %v", counts)
	}
}
