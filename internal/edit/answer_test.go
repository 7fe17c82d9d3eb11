package edit

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

func pick(r *rand.Rand, from ...string) string { return from[r.IntN(len(from))] }

func randomCode(r *rand.Rand, indent string) string {
	code := indent + "start()\n"
	for range r.IntN(5) {
		code += indent + pick(r, "a()", "\tb = 1", "// Note:", "}", "s := \"```\"") + "\n"
	}
	return code
}

func TestExtractFindsTheBlockInAnyTalk(t *testing.T) {
	talk := []string{"", "Done.\n", "# Fix\n\n", "已修改：\n", "I changed `a` to `b`:\n", "вот код\n", "1. see src/*.go\n", "it's `'''` now\n", "x = y; so:\n"}
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 1))
		code, marker := randomCode(r, pick(r, "", "\t")), pick(r, "```", "````", "~~~")
		answer := pick(r, "", "<think>```\nno\n```</think>\n") + pick(r, talk...) + marker + pick(r, "", "go") + "\n" + code + marker + "\n" + pick(r, talk...)
		if got, _, err := extract(answer, randomCode(r, ""), false); got != code || err != nil {
			t.Fatalf("seed %d: %q gave %q, %v", seed, answer, got, err)
		}
	}
}

func TestFitRestoresIndentationAndEdges(t *testing.T) {
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 2))
		indent, lead, trail := pick(r, "", "\t", "\t\t"), pick(r, "", "\n"), pick(r, "", "\n", "\n\n")
		body := strings.TrimSuffix(randomCode(r, indent), "\n")
		want := strings.Replace(body, "start", "begin", 1) + "\n" + indent + "end()"
		answer := want
		if r.IntN(2) == 0 {
			answer = strings.TrimPrefix(strings.ReplaceAll(answer, "\n"+indent, "\n"), indent)
		}
		if got := fit(pick(r, "", "\n")+answer+pick(r, "", "\n"), "", lead+body+trail, ""); got != lead+want+trail {
			t.Fatalf("seed %d: %q for %q gave %q", seed, answer, body, got)
		}
	}
}

func TestElisionGoesByWhatIsMissing(t *testing.T) {
	const old = "f {\n\ta()\n\tb()\n\tc()\n}\n"
	for body, want := range map[string]string{
		"\t// ... 省略 ...\n\tz()\n":                          "refused",
		"\t# Rest unverändert\n":                            "refused",
		"\tz()\n\t/* el resto igual */\n":                   "refused",
		"\t// One call does it all.\n\tz()\n":               "warned",
		"\t// TODO: later\n":                                "warned",
		"\t// a()\n\t// b()\n\t// c()\n":                    "",
		"\ta()\n\t# The rest is unchanged.\n\tb()\n\tc()\n": "",
		"\tz(\n\t\t...rest)\n":                              "",
		"":                                                  "",
	} {
		file := &workspace.File{Document: &workspace.Document{Text: workspace.NewText(old)}}
		d := draft{file: &workspace.Excerpt{File: file}, changes: workspace.LineChanges(0, old, "f {\n"+body+"}\n")}
		warnings, err := d.checkElision()
		if (err != nil) != (want == "refused") || (len(warnings) > 0) != (want == "warned") {
			t.Errorf("%q: got %v and %v, want %q", body, warnings, err, want)
		}
	}
}

func TestAFilesOwnArrowsAreNotLineNumbers(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"", "1→a\n2→\n3→\tb\n", "a\n\n\tb\n"},
		{"a\n", "new\nmore\n7→a\n", "new\nmore\na\n"},
		{"b = 2\n", "2→b = 3\nc\nd", "b = 3\nc\nd"},
		{"1→2\n", "1→2\n2→3\n", "1→2\n2→3\n"},
		{"a\n", "Steps\n1→2\nend\n", "Steps\n1→2\nend\n"},
	} {
		if got, _ := withoutNumbers(c.text, c.file); got != c.want {
			t.Errorf("%q in %q: got %q", c.text, c.file, got)
		}
	}
}

func TestAnAnswerThatMayHoldTalkIsDoubted(t *testing.T) {
	for answer, want := range map[string]bool{
		"`x = 1`": true, "here is the code:\n\nx = 1": true, "voici le code:\nx = 1": true,
		"Use \"\"\" here:\n```\nx = 1\n```\nClose it with \"\"\".": true,
		"x = `1`": false, "for x in xs:\n    y = x": false, "else:\nx = 1": false,
	} {
		if got := mayHoldTalk(answer, "x = 0"); got != want {
			t.Errorf("%q: got %v", answer, got)
		}
	}
	if mayHoldTalk("`b`", "`a`") {
		t.Error("the selection's own backticks were doubted")
	}
}
