// Command replay measures the offers of repeated changes on the commits of git
// repositories. docs/next-edit.md describes the method.
//
//	go run ./tools/replay [-commits N] REPOSITORY...
package main

import (
	"flag"
	"fmt"
	"os"
)

func main() {
	commits := flag.Int("commits", 1000, "how many of the latest commits to replay")
	flag.Parse()
	if flag.NArg() == 0 {
		fmt.Fprintln(os.Stderr, "usage: replay [-commits N] REPOSITORY...")
		os.Exit(2)
	}
	for _, repo := range flag.Args() {
		var s score
		if err := eachCommit(repo, *commits, s.replay); err != nil {
			fmt.Fprintln(os.Stderr, "replay:", err)
			os.Exit(1)
		}
		fmt.Printf("%s\n  right: %s offers\n  predicted: %s replaced lines, and %s changed lines\n", repo,
			share(s.right, s.offers), share(s.rightReplaced, s.replaced), share(s.right, s.changed))
	}
}

func share(part, whole int) string {
	return fmt.Sprintf("%.1f%% of %d", 100*float64(part)/float64(max(1, whole)), whole)
}
