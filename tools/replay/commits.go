package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// maxFileBytes leaves out data and bundles.
const maxFileBytes = 1 << 20

// changedFile is a text file before and after a commit.
type changedFile struct{ name, before, after string }

// eachCommit visits the latest commits of a repository that are no merges, with
// the text files that each modified.
func eachCommit(repo string, count int, visit func([]changedFile)) error {
	git := func(args ...string) *exec.Cmd {
		cmd := exec.Command("git", append([]string{"-C", repo}, args...)...)
		cmd.Stderr = os.Stderr
		return cmd
	}
	log, err := git("log", "-n", strconv.Itoa(count), "--no-merges", "--no-renames", "--raw", "--no-abbrev", "--format=%x00").Output()
	if err != nil {
		return fmt.Errorf("can't read the history of %s: %w", repo, err)
	}
	cat := git("cat-file", "--batch")
	in, _ := cat.StdinPipe() // These fail only after Start.
	out, _ := cat.StdoutPipe()
	if err := cat.Start(); err != nil {
		return err
	}
	blobs := blobReader{in, bufio.NewReader(out)}
	for commit := range strings.SplitSeq(string(log), "\x00") {
		var files []changedFile
		for line := range strings.Lines(commit) {
			entry, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
			if fields := strings.Fields(entry); len(fields) == 5 && fields[4] == "M" {
				if f := (changedFile{name, blobs.text(fields[2]), blobs.text(fields[3])}); f.before != "" && f.after != "" {
					files = append(files, f)
				}
			}
		}
		visit(files)
	}
	in.Close()
	return cat.Wait()
}

// blobReader talks to git cat-file --batch.
type blobReader struct {
	in  io.Writer
	out *bufio.Reader
}

// text returns a blob, or "" if it is missing, binary or too large.
func (r blobReader) text(id string) string {
	fmt.Fprintln(r.in, id)
	header, _ := r.out.ReadString('\n')
	var kind string
	var size int
	if _, err := fmt.Sscan(header, &id, &kind, &size); err != nil {
		return ""
	}
	data := make([]byte, size+1) // A newline follows.
	if _, err := io.ReadFull(r.out, data); err != nil || kind != "blob" || size > maxFileBytes || strings.Contains(string(data), "\x00") {
		return ""
	}
	return string(data[:size])
}
