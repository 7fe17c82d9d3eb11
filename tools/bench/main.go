// Command bench measures the built server from outside, and fails if a figure
// misses its target. Run `make bench`, or after `make build examples`, run
// `scripts/bench [NAME...]`.
//
// It is part of reasonix-ls and not for outside use.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// benchmark is one named measurement. Each has a file and a line in benchmarks.
type benchmark struct {
	name, about string
	run         func() ([]figure, error)
}

var benchmarks = []benchmark{
	{"completion", "an invoked completion in a 10,000-line file, against its HTTP request sent directly", completionOverhead},
	{"size", "a keystroke and a completion in a 1 MB file, against the same in a 100 KB file", fileSize},
	{"replay", "typing " + replayed + " with a model that knows how it goes on", replay},
	{"nextedit", "the offer of a repeated change in a 10,000-line file", nextEdit},
	{"chat", "turn 1,000 of a conversation, against turn 10", longConversation},
	{"scaling", "ten times the input, against the input", scaling},
	{"grep", "a turn that searches Go's own source tree, against ripgrep", grepVersusRipgrep},
	{"start", "starting with four sidecars installed, against Reasonix", versus(timeStarts, startUp)},
	{"turns", "100 turns through four sidecars, against Reasonix", versus(inRounds(timeTurns), firstText, wholeTurn, oneHop, idleMemory, usedMemory)},
	{"relay", "a sidecar model's chunks that reach the client without loss, against Reasonix", versus(inRounds(timeRelay), relayed)},
}

var (
	serverPath   = flag.String("server", "bin/reasonix-ls", "the `program` to measure")
	reasonixPath = flag.String("reasonix", "", "Reasonix's native `program`, for the comparisons")
	sidecarPath  = flag.String("sidecar", "", "the built `program` of tools/bench/sidecar, for the comparisons")
)

func main() {
	log.SetFlags(0)
	flag.Usage = func() {
		log.Print("usage: scripts/bench [-server program] [NAME...]")
		for _, b := range benchmarks {
			log.Printf("  %-12s%s", b.name, b.about)
		}
	}
	flag.Parse()
	*serverPath, _ = filepath.Abs(*serverPath) // if this fails, so does starting it
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(benchmarks, func(b benchmark) bool { return b.name == name }) {
			log.Printf("there is no benchmark %q", name)
			flag.Usage()
			os.Exit(2)
		}
	}
	fmt.Printf("%s/%s, %d cores, %s%s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), load())
	passed := true
	for _, b := range benchmarks {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), b.name) {
			passed = b.report() && passed
		}
	}
	if !passed {
		os.Exit(1)
	}
}

// report runs b, prints its figures, and reports whether all met their targets.
func (b benchmark) report() bool {
	fmt.Printf("\n%s: %s\n", b.name, b.about)
	figures, err := b.run()
	if errors.Is(err, errSkipped) {
		fmt.Printf("  %v\n", err)
		return true
	}
	if err != nil {
		fmt.Printf("  FAILED: %v\n", err)
		return false
	}
	for _, f := range figures {
		fmt.Printf("  %s\n", f)
	}
	return !slices.ContainsFunc(figures, func(f figure) bool { return f.missed })
}

// load gives the load average where Linux reports one.
func load() string {
	data, _ := os.ReadFile("/proc/loadavg")
	if minute, _, ok := strings.Cut(string(data), " "); ok {
		return ", load average " + minute
	}
	return ""
}
