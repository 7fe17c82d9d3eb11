package workspace

import (
	"slices"
	"sort"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// part is a run of lines or words, with what stands for it after a rewrite.
type part struct {
	Hunk
	kept bool
}

// align divides before and after, from start to end, into parts that were kept
// and parts that were rewritten. All line endings are alike.
func align(before, after []string) (parts []part) {
	i, j := 0, 0
	for _, m := range append(common(plain(before), plain(after)), match{len(before), len(after)}) {
		if m != (match{i, j}) {
			parts = append(parts, part{Hunk: Hunk{Start: i, End: m.before, ReplStart: j, ReplEnd: m.after}})
		}
		if m.before == len(before) {
			break
		}
		if len(parts) == 0 || !parts[len(parts)-1].kept {
			parts = append(parts, part{Hunk{Start: m.before, ReplStart: m.after}, true})
		}
		i, j = m.before+1, m.after+1
		parts[len(parts)-1].End, parts[len(parts)-1].ReplEnd = i, j
	}
	return parts
}

// match is the index of an item that was kept, on each side.
type match struct{ before, after int }

func plain(items []string) []string {
	keys := make([]string, len(items))
	for i, item := range items {
		keys[i] = LF(item)
	}
	return keys
}

// common lists the items that were kept. The library's diff gives up after a few
// dozen differences, fewer than the lines of one masked key, so it gets only the
// gaps between items that each side has once.
func common(before, after []string) []match {
	var inPlace, moved []match
	for i := 0; i < len(before) && len(before) == len(after); i++ {
		if before[i] == after[i] {
			inPlace = append(inPlace, match{i, i})
		}
	}
	var from match
	for _, to := range append(anchors(before, after), match{len(before), len(after)}) {
		for _, m := range commonInGap(before[from.before:to.before], after[from.after:to.after]) {
			moved = append(moved, match{from.before + m.before, from.after + m.after})
		}
		moved, from = append(moved, to), match{to.before + 1, to.after + 1}
	}
	moved = moved[:len(moved)-1]
	if len(moved) > len(inPlace) {
		return moved
	}
	return inPlace
}

// anchors returns the most items that each side has once, and in the same order.
func anchors(before, after []string) []match {
	inBefore, inAfter := uniqueIndexes(before), uniqueIndexes(after)
	type link struct {
		match
		previous *link
	}
	var ends []*link // of the best chain of each length
	for i, item := range before {
		j, found := inAfter[item]
		if !found || j < 0 || inBefore[item] < 0 {
			continue
		}
		next := &link{match: match{i, j}}
		length := sort.Search(len(ends), func(n int) bool { return ends[n].after > j })
		if length > 0 {
			next.previous = ends[length-1]
		}
		ends = slices.Replace(ends, length, min(length+1, len(ends)), next)
	}
	chain := make([]match, len(ends))
	for n := len(ends) - 1; n >= 0; n-- {
		chain[n] = ends[n].match
		if n > 0 {
			ends[n-1] = ends[n].previous
		}
	}
	return chain
}

// uniqueIndexes maps each item to its index, or to -1 if it has several.
func uniqueIndexes(items []string) map[string]int {
	indexes := make(map[string]int, len(items))
	for i, item := range items {
		if _, again := indexes[item]; again {
			i = -1
		}
		indexes[item] = i
	}
	return indexes
}

func commonInGap(before, after []string) (matches []match) {
	head, tail, most := 0, 0, min(len(before), len(after))
	for ; head < most && before[head] == after[head]; head++ {
		matches = append(matches, match{head, head})
	}
	for tail < most-head && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	if head+tail < most {
		old, next := before[head:len(before)-tail], after[head:len(after)-tail]
		oldShared, oldAt := among(old, next)
		nextShared, nextAt := among(next, old)
		i, j := 0, 0
		for _, h := range append(lcs.DiffLines(oldShared, nextShared), Hunk{Start: len(oldShared)}) {
			for ; i < h.Start; i, j = i+1, j+1 {
				matches = append(matches, match{head + oldAt[i], head + nextAt[j]})
			}
			i, j = h.End, h.ReplEnd
		}
	}
	for ; tail > 0; tail-- {
		matches = append(matches, match{len(before) - tail, len(after) - tail})
	}
	return matches
}

// among returns the items that are also in others, and their indexes.
func among(items, others []string) (shared []string, indexes []int) {
	known := uniqueIndexes(others)
	for i, item := range items {
		if _, ok := known[item]; ok {
			shared, indexes = append(shared, item), append(indexes, i)
		}
	}
	return shared, indexes
}
