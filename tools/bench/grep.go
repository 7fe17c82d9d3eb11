package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/uri"
)

const (
	grepRounds = 9 // after one that fills the system's cache
	grepLimit  = 3
)

// search is one call of grep, and of rg.
type search struct {
	label, pattern string
	anyCase        bool
}

var searches = []search{
	{"a literal", "SetKeepAlivePeriod", false},
	{"a literal in any case", "setkeepaliveperiod", true},
	{"an expression", `func \w+Deadline\(`, false},
}

func grepVersusRipgrep() ([]figure, error) {
	if _, err := exec.LookPath("rg"); err != nil {
		return nil, fmt.Errorf("%w: it takes ripgrep's rg on PATH", errSkipped)
	}
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env GOROOT: %w", err)
	}
	tree := filepath.Join(strings.TrimSpace(string(goroot)), "src")
	m, answers := newQueuedModel()
	defer m.Close()
	return withSession(m, nil, func(s *session) (figures []figure, err error) {
		s.notify("workspace/didChangeWorkspaceFolders", obj{"event": obj{
			"added": []obj{{"uri": uri.File(tree), "name": "go"}}, "removed": []obj{{"uri": uri.File(s.root()), "name": "project"}},
		}})
		for _, one := range searches {
			f, err := one.measure(&scalingRun{session: s, answers: answers}, tree)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", one.label, err)
			}
			figures = append(figures, f)
		}
		return figures, nil
	})
}

func (s search) measure(r *scalingRun, tree string) (figure, error) {
	var ours, theirs []time.Duration
	var count int
	for range 1 + grepRounds {
		took, found, ourErr := r.grepFor(obj{"pattern": s.pattern, "ignore_case": s.anyCase})
		base, expected, theirErr := s.ripgrep(tree)
		if err := errors.Join(ourErr, theirErr); err != nil {
			return figure{}, err
		}
		if !slices.Equal(sortedLines(found), sortedLines(expected)) {
			return figure{}, fmt.Errorf("grep found\n%s\nand rg found\n%s", found, expected)
		}
		ours, theirs, count = append(ours, took), append(theirs, base), len(sortedLines(found))
	}
	median := func(times []time.Duration) time.Duration {
		return slices.Sorted(slices.Values(times[1:]))[grepRounds/2]
	}
	f := ratio(s.label, median(ours), median(theirs), grepLimit)
	f.detail += fmt.Sprintf(", %d lines", count)
	return f, nil
}

// ripgrep runs rg on the files that grep searches: hidden ones too, less what .gitignore names.
func (s search) ripgrep(tree string) (time.Duration, string, error) {
	cmd := exec.Command("rg", "--no-config", "--hidden", "--no-require-git", "--line-number", "--regexp", s.pattern)
	if s.anyCase {
		cmd.Args = append(cmd.Args, "--ignore-case")
	}
	cmd.Dir = tree
	start := time.Now()
	out, err := cmd.Output()
	return time.Since(start), string(out), err
}

func sortedLines(text string) []string {
	return slices.Sorted(strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n"))
}

// grepFor times a whole turn in which the model calls grep, and returns what it was told.
func (r *scalingRun) grepFor(arguments obj) (time.Duration, string, error) {
	text, _ := json.Marshal(arguments) // plain values always encode
	r.answers <- fmt.Appendf(nil, `data: {"choices":[{"delta":{"tool_calls":[{"id":"c","function":{"name":"grep","arguments":%q}}]},"finish_reason":"tool_calls"}]}`+"\n\ndata: [DONE]\n\n", text)
	took, err := r.run("ask", obj{"prompt": "Search", "wait": true}, nil)
	if err != nil {
		return 0, "", err
	}
	var request struct{ Messages []struct{ Content string } }
	_, body := r.model.seen()
	if err := json.Unmarshal(body, &request); err != nil {
		return 0, "", err
	}
	return took, request.Messages[len(request.Messages)-1].Content, nil
}
