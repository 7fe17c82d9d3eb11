package test

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var (
	markdownFence   = regexp.MustCompile("^\\s*(`{3,}|~{3,})")
	markdownCode    = regexp.MustCompile("`[^`]*`")
	markdownHeading = regexp.MustCompile(`^#{1,6}\s+(.*?)\s*$`)
	// Inline links and images, link definitions, and HTML attributes.
	markdownLink = regexp.MustCompile(`(?:\]\(|^\[[^\]]+\]:\s+|\b(?:src|href)=")([^\s)"]+)`)
	notInAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestDocsLinksResolve(t *testing.T) {
	t.Parallel()
	checked, broken := brokenLinks(t, os.DirFS(repo))
	if checked == 0 {
		t.Error("found no link to check")
	}
	for _, link := range broken {
		t.Error("broken link:", link)
	}
}

func TestDocsLinkCheckFindsFaults(t *testing.T) {
	t.Parallel()
	_, broken := brokenLinks(t, fstest.MapFS{
		"README.md": {Data: []byte("[a](docs/a.md#its-xy) [a](docs/a.md#its-xy-1) [d](docs/) [w](https://x.example) `[c](no)`\n" +
			"[a](docs/a.md#fenced) ![i](no.png) [s](#no)\n")},
		"docs/a.md": {Data: []byte("# It's `x.y`\n```sh\n# fenced [c](no)\n```\n## It's `x.y`\n[r](../README.md) [o](../../out.md)\n")},
	})
	want := []string{"README.md:2: docs/a.md#fenced", "README.md:2: no.png", "README.md:2: #no", "docs/a.md:6: ../../out.md"}
	if !slices.Equal(broken, want) {
		t.Errorf("got %q, want %q", broken, want)
	}
}

// brokenLinks follows the relative links of every Markdown file that is ours.
func brokenLinks(t *testing.T, tree fs.FS) (checked int, broken []string) {
	for _, page := range markdownPages(t, tree) {
		for i, line := range proseLines(t, tree, page) {
			for _, match := range markdownLink.FindAllStringSubmatch(markdownCode.ReplaceAllString(line, ""), -1) {
				link, err := url.Parse(match[1])
				if err == nil && link.IsAbs() {
					continue
				}
				checked++
				if err != nil || !linkResolves(t, tree, page, link) {
					broken = append(broken, fmt.Sprintf("%s:%d: %s", page, i+1, match[1]))
				}
			}
		}
	}
	return checked, broken
}

func markdownPages(t *testing.T, tree fs.FS) (pages []string) {
	must(t, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		base := path.Base(name)
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (base[0] == '.' || base == "node_modules" || base == "dist"):
			return fs.SkipDir
		case path.Ext(name) == ".md":
			pages = append(pages, name)
		}
		return nil
	}))
	return pages
}

// proseLines returns a page's lines, with those of fenced code emptied.
func proseLines(t *testing.T, tree fs.FS, page string) []string {
	data, err := fs.ReadFile(tree, page)
	must(t, err)
	lines, open := strings.Split(string(data), "\n"), ""
	for i, line := range lines {
		fence := strings.TrimSpace(markdownFence.FindString(line))
		switch {
		case open == "" && fence == "":
			continue
		case open == "":
			open = fence
		case strings.HasPrefix(fence, open):
			open = ""
		}
		lines[i] = ""
	}
	return lines
}

func linkResolves(t *testing.T, tree fs.FS, page string, link *url.URL) bool {
	if link.Path != "" {
		page = path.Join(path.Dir(page), link.Path)
	}
	if _, err := fs.Stat(tree, page); err != nil {
		return false
	}
	return link.Fragment == "" || path.Ext(page) == ".md" && slices.Contains(headingAnchors(proseLines(t, tree, page)), link.Fragment)
}

// headingAnchors names headings as GitHub does.
func headingAnchors(lines []string) (anchors []string) {
	seen := map[string]int{}
	for _, line := range lines {
		if match := markdownHeading.FindStringSubmatch(line); match != nil {
			anchor := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
			seen[anchor]++
			if seen[anchor] > 1 {
				anchor = fmt.Sprintf("%s-%d", anchor, seen[anchor]-1)
			}
			anchors = append(anchors, anchor)
		}
	}
	return anchors
}
