package complete

import (
	"flag"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

var (
	code = flag.String("code", "", "`folders` of code for BenchmarkHoles, separated as in PATH")
	list = flag.Bool("list", false, "print each hole whose text does not arrive whole")
)

var holeLanguages = map[string]string{".go": "go", ".py": "python", ".js": "javascript", ".rs": "rust"}

const (
	holesPerLanguage = 10000
	runOnBytes       = 300
)

// cutHole picks a line, and of it the whole, the rest from a word on, or what a pair of brackets holds.
func cutHole(text string, random *rand.Rand) (start, end int, ok bool) {
	lines := strings.SplitAfter(text, "\n")
	n := random.IntN(len(lines))
	line, at := strings.TrimRight(lines[n], " \t\n"), len(strings.Join(lines[:n], ""))
	if blank(line) || len(line) > 200 {
		return 0, 0, false
	}
	start, end = indent(line), len(line)
	from := start + random.IntN(end-start)
	switch random.IntN(3) {
	case 1:
		start += strings.LastIndexAny(line[start:from], " .(") + 1
	case 2:
		start = from + strings.IndexByte(line[from:], '(') + 1
		end = start
		for depth := 1; end < len(line); end++ {
			if depth += strings.Count(line[end:end+1], "(") - strings.Count(line[end:end+1], ")"); depth == 0 {
				break
			}
		}
		if start == from || end == len(line) {
			return 0, 0, false
		}
	}
	return at + start, at + end, !blank(line[start:end]) && line[start] != ' '
}

// BenchmarkHoles cuts holes in real code and answers with the true text, half
// of the time running on past it. It reports how often exactly that text is offered.
func BenchmarkHoles(b *testing.B) {
	if *code == "" {
		b.Skip("name folders of code with -code")
	}
	files := map[string][]string{}
	for _, root := range filepath.SplitList(*code) {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if language := holeLanguages[filepath.Ext(path)]; language != "" && entry.Type().IsRegular() {
				files[language] = append(files[language], path)
			}
			return err
		})
		if err != nil {
			b.Fatal(err)
		}
	}
	var all int
	for language, paths := range files {
		whole := wholeHoles(b, language, paths)
		b.ReportMetric(100*float64(whole)/holesPerLanguage, "%"+language)
		all += whole
	}
	b.ReportMetric(100*float64(all)/float64(holesPerLanguage*len(files)), "%whole")
}

func wholeHoles(b *testing.B, language string, paths []string) (whole int) {
	random := rand.New(rand.NewPCG(1, 2))
	for holes := 0; holes < holesPerLanguage; {
		data, err := os.ReadFile(paths[random.IntN(len(paths))])
		if err != nil {
			b.Fatal(err)
		}
		text := workspace.LF(string(data))
		start, end, ok := cutHole(text, random)
		if !ok {
			continue
		}
		holes++
		before, want, after := text[max(0, start-2*siteBytes):start], text[start:end], text[end:min(len(text), end+2*siteBytes)]
		answer, how := want, finished
		if random.IntN(2) == 0 && len(after) > runOnBytes {
			answer, how = want+after[:runOnBytes], cutOff
		}
		got, _ := siteAt(before+"‸"+after, language, false).clean(answer, how)
		if got == want {
			whole++
		} else if *list {
			_, _ = os.Stdout.WriteString(language + " " + map[bool]string{true: "runs on", false: "exact"}[how == cutOff] + ": " +
				lastLine(before) + "«" + want + "»" + firstLine(after) + " ⏎ " + nextLine(after) + "  GOT " + strings.ReplaceAll(got, "\n", "⏎") + "\n")
		}
	}
	return whole
}
