package edit

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

const (
	maxPlaces    = 20       // of an ambiguous text, that the model is told of
	maxLooseText = 16 << 10 // of an old_string that is matched apart from its white space
	maxNearLines = 40       // that the model is shown when nothing matches
	maxNearBytes = 8 << 10
)

// Replacement is what edit_file asks for.
type Replacement struct {
	Old, New string
	All      bool // every occurrence, where otherwise there must be one
}

// match is some bytes of a file as it is shown, and the text that takes their place.
type match struct {
	start, end int
	text       string
}

// matches finds r.Old in the file called name. All texts have LF endings.
func (r Replacement) matches(name, shown string) ([]match, error) {
	var found []match
	for at := 0; r.All || len(found) < maxPlaces; {
		i := strings.Index(shown[at:], r.Old)
		if i < 0 {
			break
		}
		found = append(found, match{at + i, at + i + len(r.Old), r.New})
		at += i + 1
		if r.All {
			at += len(r.Old) - 1
		}
	}
	switch {
	case len(found) == 0:
		return r.looseMatches(name, shown)
	case len(found) > 1 && !r.All:
		return nil, fmt.Errorf("old_string occurs more than once in %s, at %s; include more of its surroundings, or set replace_all", name, placesOf(found, shown))
	}
	return found, nil
}

func placesOf(found []match, shown string) string {
	var places []string
	for _, m := range found[:min(len(found), maxPlaces)] {
		places = append(places, "line "+strconv.Itoa(strings.Count(shown[:m.start], "\n")+1))
	}
	return strings.Join(places, ", ")
}

// looseMatches finds an old_string that differs from the file only in its spaces and tabs.
func (r Replacement) looseMatches(name, shown string) ([]match, error) {
	var found []match
	if loose, err := loosePattern(r.Old); err == nil {
		for _, at := range loose.FindAllStringIndex(shown, -1) {
			found = append(found, match{start: at[0], end: at[1]})
		}
	}
	if len(found) == 0 {
		return nil, notFound(name, shown, r.Old)
	}
	cause := "old_string was not found in " + name + " as it is written: its white space differs"
	first := shown[found[0].start:found[0].end]
	if strings.Count(first, "\t") > strings.Count(r.Old, "\t") {
		cause += ", with spaces where the file has tabs"
	} else if strings.Count(first, "\t") < strings.Count(r.Old, "\t") {
		cause += ", with tabs where the file has spaces"
	}
	lines := nearLines(shown, strings.Count(shown[:found[0].start], "\n"), r.Old)
	if len(found) > 1 && !r.All {
		return nil, fmt.Errorf("%s. Apart from that it occurs more than once, at %s; include more of its surroundings%s", cause, placesOf(found, shown), lines)
	}
	for i, m := range found {
		text, sure := respaced(r.New, r.Old, shown[m.start:m.end], shown[strings.LastIndexByte(shown[:m.start], '\n')+1:m.start])
		if !sure {
			return nil, errors.New(cause + lines)
		}
		found[i].text = text
	}
	return found, nil
}

func loosePattern(old string) (*regexp.Regexp, error) {
	if isBlank(old) || len(old) > maxLooseText {
		return nil, errors.ErrUnsupported
	}
	lines := strings.Split(old, "\n")
	for i, line := range lines {
		words := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
		for j, word := range words {
			words[j] = regexp.QuoteMeta(word)
		}
		lines[i] = strings.Join(words, `[ \t]+`)
		if i == 0 && indentOf(line) != "" {
			lines[i] = `[ \t]+` + lines[i]
		} else if i > 0 && line != "" {
			lines[i] = `[ \t]*` + lines[i]
		}
		if last := i == len(lines)-1; !last && (i > 0 || line != "") || strings.TrimRight(line, " \t") != line {
			lines[i] += `[ \t]*`
		}
	}
	return regexp.Compile(strings.Join(lines, "\n"))
}

// respaced gives text the white space by which found differs from old, if that
// leaves no doubt. head is what precedes found in its line.
func respaced(text, old, found, head string) (string, bool) {
	oldLines, foundLines, lines := strings.Split(old, "\n"), strings.Split(found, "\n"), strings.Split(text, "\n")
	indents, kept := map[string]string{}, map[string]string{}
	for i, line := range oldLines {
		from, to := indentOf(line), indentOf(foundLines[i])
		if strings.TrimSpace(line) != strings.TrimSpace(foundLines[i]) && !strings.Contains("\n"+text+"\n", "\n"+line+"\n") && text != "" {
			return "", false // White space inside a line that changes may be data.
		}
		if isBlank(line) || i == 0 && (from == "" || head != "") {
			continue
		}
		if known, again := indents[from]; again && known != to {
			return "", false
		}
		indents[from], kept[line] = to, foundLines[i]
	}
	from, to := levelOf(indents)
	for i, line := range lines {
		indent := indentOf(line)
		mapped, known := indents[indent]
		switch {
		case i == 0 && line == oldLines[0]:
			lines[i] = foundLines[0]
		case isBlank(line) || i == 0 && indentOf(old) == "":
		case kept[line] != "":
			lines[i] = kept[line]
		case known:
			lines[i] = mapped + line[len(indent):]
		case from == "" || strings.ReplaceAll(indent, from, "") != "" && strings.ReplaceAll(indent, to, "") != "":
			return "", false
		case strings.HasPrefix(indent, from):
			lines[i] = strings.ReplaceAll(indent, from, to) + line[len(indent):]
		}
	}
	return strings.Join(lines, "\n"), true
}

// levelOf returns the one level of indentation, as spaces and as a tab or the
// other way round, that explains all of indents. Otherwise it returns nothing.
func levelOf(indents map[string]string) (from, to string) {
	for _, width := range []int{4, 2, 8, 3} {
		spaces := strings.Repeat(" ", width)
		for _, level := range [][2]string{{spaces, "\t"}, {"\t", spaces}} {
			fits := true
			for old, real := range indents {
				fits = fits && strings.ReplaceAll(old, level[0], level[1]) == real
			}
			if fits {
				return level[0], level[1]
			}
		}
	}
	return "", ""
}

// notFound names the lines that are most like old, and the first that differs.
func notFound(name, shown, old string) error {
	want, have := trimmedLines(old), trimmedLines(shown)
	want = want[:min(len(want), maxNearLines)]
	best, bestScore := 0, 0
	for at := range have {
		score := 0
		for i, line := range want[:min(len(want), len(have)-at)] {
			score += sharedEnds(line, have[at+i])
		}
		if score > bestScore {
			best, bestScore = at, score
		}
	}
	if bestScore*2 < len(strings.Join(want, "")) || bestScore == 0 {
		return fmt.Errorf("old_string was not found in %s, and nothing there is like it; read the file again", name)
	}
	differs := 0
	for differs < len(want)-1 && best+differs < len(have)-1 && want[differs] == have[best+differs] {
		differs++
	}
	return fmt.Errorf("old_string was not found in %s: the nearest text differs at line %d%s", name, best+differs+1, nearLines(shown, best, old))
}

// nearLines prints as many whole lines as old has, from first on, unless they are too long.
func nearLines(shown string, first int, old string) string {
	lines := strings.SplitAfter(shown, "\n")
	end := min(len(lines), first+min(len(trimmedLines(old)), maxNearLines))
	text := strings.Join(lines[first:end], "")
	if len(text) > maxNearBytes {
		return ""
	}
	out := ". The file has:"
	text = redact.CutKeys(text, strings.Join(lines[:first], ""), text, strings.Join(lines[end:], ""))
	for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
		out += fmt.Sprintf("\n%d→%s", first+i+1, line)
	}
	return out
}
