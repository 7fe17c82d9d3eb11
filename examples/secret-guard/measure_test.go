package main

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var (
	code = flag.String("code", "", "`folders` of ordinary code for BenchmarkPrecision, separated as in PATH")
	list = flag.Bool("list", false, "print each credential that is missed, and each ordinary line that is masked")
)

// draws is how many times each form is filled with random characters.
const draws = 20

const (
	lower  = "abcdefghijklmnopqrstuvwxyz"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits = "0123456789"
)

var alphabets = map[string]string{
	"a": lower + upper + digits, "b": lower + upper + digits + "+/", "u": lower + upper + digits + "-_",
	"p": lower + upper + digits + "!@#$%^&*()-_=+", "h": digits + "abcdef", "l": lower, "U": upper + digits, "d": digits,
}

// A form is one way to write a credential. The files hold no whole one, so that
// no scanner takes them for a leak.
type form struct{ file, template string }

func readForms(t testing.TB, set string) (forms []form) {
	data, err := os.ReadFile(filepath.Join("testdata", set+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if file, template, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " "); file != "#" {
			forms = append(forms, form{file, template})
		}
	}
	return forms
}

var gap = regexp.MustCompile(`‹(\w)(\d+)›`)

// draw returns a text of this form, and the places of its secrets.
func (f form) draw(random *rand.Rand) (text string, secrets []span) {
	text = strings.NewReplacer("⏎", "\n", "‹g1›", "‹h8›-‹h4›-‹h4›-‹h4›-‹h12›").Replace(f.template)
	text = gap.ReplaceAllStringFunc(text, func(spec string) string {
		parts := gap.FindStringSubmatch(spec)
		size, _ := strconv.Atoi(parts[2])
		chars, alphabet := make([]byte, size), alphabets[parts[1]]
		for i := range chars {
			chars[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(chars)
	})
	for strings.Contains(text, "«") {
		start := strings.Index(text, "«")
		text = strings.Replace(text, "«", "", 1)
		secrets = append(secrets, span{start, strings.Index(text, "»")})
		text = strings.Replace(text, "»", "", 1)
	}
	return text + "\n", secrets
}

// recall returns the share of draws in which every byte of every secret is masked.
func recall(t testing.TB, set string) (share float64, forms int) {
	random, all, caught := rand.New(rand.NewPCG(1, 1)), readForms(t, set), 0
	for _, f := range all {
		missed, example := 0, ""
		for range draws {
			text, secrets := f.draw(random)
			bare := []byte(text)
			for _, s := range rulesFor(f.file).find(text) {
				clear(bare[s.start:s.end])
			}
			if slices.ContainsFunc(secrets, func(s span) bool { return slices.Max(bare[s.start:s.end]) > 0 }) {
				missed, example = missed+1, text
			}
		}
		caught += draws - missed
		if missed > 0 && *list {
			t.Logf("missed %d of %d: %q", missed, draws, example)
		}
	}
	return float64(caught) / float64(draws*len(all)), len(all)
}

func TestRecallOnTheTunedForms(t *testing.T) {
	if share, _ := recall(t, "tuned"); share < 0.95 {
		t.Errorf("%.1f%% were masked; -v -list names the rest", 100*share)
	}
}

func BenchmarkRecall(b *testing.B) {
	for _, set := range []string{"tuned", "untuned"} {
		b.Run(set, func(b *testing.B) {
			for b.Loop() {
				share, forms := recall(b, set)
				b.ReportMetric(100*share, "%masked")
				b.ReportMetric(float64(forms), "forms")
			}
		})
	}
}

// BenchmarkPrecision counts the lines of ordinary Go, JavaScript and Python that are changed.
func BenchmarkPrecision(b *testing.B) {
	if *code == "" {
		b.Skip("-code names no folder")
	}
	for _, dir := range filepath.SplitList(*code) {
		b.Run(filepath.Base(dir), func(b *testing.B) {
			for b.Loop() {
				var n lineCounts
				if err := filepath.WalkDir(dir, n.add); err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(n.lines), "lines")
				b.ReportMetric(float64(n.masked), "masked")
				b.ReportMetric(float64(n.maskedInTests), "masked-in-tests")
			}
		})
	}
}

// lineCounts sets tests apart, since they are full of sample keys and passwords.
type lineCounts struct{ lines, masked, maskedInTests int }

var testFile = regexp.MustCompile(`_test\.go$|\.(test|spec)\.js$|/(tests?|testdata|__tests__|idle_test)/`)

func (n *lineCounts) add(path string, entry fs.DirEntry, err error) error {
	if err != nil || !entry.Type().IsRegular() || !slices.Contains([]string{".go", ".js", ".py"}, filepath.Ext(path)) {
		return err
	}
	data, err := os.ReadFile(path)
	before, after := strings.Split(string(data), "\n"), strings.Split(rulesFor(path).mask(string(data)), "\n")
	n.lines += len(before) - 1
	for i := range before {
		if before[i] == after[i] {
			continue
		}
		n.masked++
		if testFile.MatchString(filepath.ToSlash(path)) {
			n.maskedInTests++
		}
		if at := max(0, strings.Index(after[i], redacted)-60); *list {
			fmt.Printf("%s:%d: %.140s\n", path, i+1, before[i][min(at, len(before[i])):])
		}
	}
	return err
}
