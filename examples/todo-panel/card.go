package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

const maxRows = 200

// card lists files' entries by path and line.
func card(root string, files map[string][]todo, muted bool) extension.Card {
	var body strings.Builder
	body.WriteString(summary(files) + "\n\n")
	rows := 0
	for _, path := range slices.Sorted(maps.Keys(files)) {
		name, _ := relative(root, path)
		for _, t := range files[path] {
			rows++
			if rows <= maxRows {
				fmt.Fprintf(&body, "- %s:%d %s\n", escape(name), t.line, escape(t.text))
			}
		}
	}
	if rows > maxRows {
		fmt.Fprintf(&body, "\nand %d more\n", rows-maxRows)
	}
	buttons := actions
	if muted {
		body.WriteString("\nMuted: plugins show only warnings and errors.\n")
		buttons = []extension.UIActionDecl{actions[0], {ActionID: "mute", Label: "Unmute"}}
	}
	return extension.Card{Title: "TODOs", Markdown: body.String(), Actions: buttons}
}

// escape keeps a file's text from being read as Markdown links, images or HTML.
func escape(text string) string {
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\`*_[]<>&~", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(max(r, ' '))
	}
	return out.String()
}

func summary(files map[string][]todo) string {
	total := 0
	for _, todos := range files {
		total += len(todos)
	}
	if total == 0 {
		return "No TODOs"
	}
	return count(total, "TODO") + " in " + count(len(files), "file")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
