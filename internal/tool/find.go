package tool

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"time"
)

// findLimit is how long the walk may take, since the user is typing.
const findLimit = 2 * time.Second

// FindPaths lists the files that glob would find, and their folders, whose path
// holds part in either case. A folder ends in a slash. The exact path comes first,
// then exact base names, and then the fewest folders.
func (e Env) FindPaths(ctx context.Context, part string, most int) (names []string) {
	type match struct {
		entry
		rank [3]int
	}
	var matches []match
	timed, cancel := context.WithTimeout(ctx, findLimit)
	defer cancel()
	lower := strings.ToLower(part)
	_ = e.walk(timed, entry{name: ".", folder: true}, func(at entry) error {
		if strings.Contains(strings.ToLower(at.mention()), lower) {
			matches = append(matches, match{at, rank(at, strings.TrimSuffix(part, "/"))})
		}
		return nil
	})
	slices.SortStableFunc(matches, func(a, b match) int { return slices.Compare(a.rank[:], b.rank[:]) })
	for _, m := range matches {
		if len(names) == most || ctx.Err() != nil {
			break
		}
		// A name that results must quote can't be typed in a prompt.
		if strings.TrimSuffix(m.String(), "/") != m.name || !e.admits(ctx, m.name) {
			continue
		}
		if info, err := os.Stat(e.path(m.name)); err == nil && info.IsDir() == m.folder {
			names = append(names, m.mention())
		}
	}
	return names
}

func (at entry) mention() string {
	if at.folder {
		return at.name + "/"
	}
	return at.name
}

// rank is lower for a better match: by exactness, by depth, and then files before folders.
func rank(at entry, part string) (rank [3]int) {
	exactness := []bool{at.name == part, strings.EqualFold(at.name, part), strings.EqualFold(path.Base(at.name), part), true}
	rank[0], rank[1] = slices.Index(exactness, true), strings.Count(at.name, "/")
	if at.folder {
		rank[2] = 1
	}
	return rank
}
