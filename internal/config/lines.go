package config

import (
	"fmt"
	"strings"

	"github.com/BurntSushi/toml"
)

// lineIndex maps lower-case keys to the lines that set them. The TOML library
// keeps its positions private, and has only one for a key that several
// [[providers]] tables share.
type lineIndex map[string]int

// indexLines has the library parse valid TOML one statement at a time.
func indexLines(text string) lineIndex {
	index, counts := lineIndex{}, map[string]int{}
	table, statement, first := "", "", 0
	for i, line := range strings.SplitAfter(text, "\n") {
		if statement == "" {
			first = i + 1
		}
		statement += line
		if first <= i && !strings.ContainsAny(line, "]}") && !strings.Contains(line, `"""`) && !strings.Contains(line, "'''") {
			continue // this line can't end a value of several lines
		}
		meta, err := toml.Decode(statement, new(map[string]any))
		if err != nil {
			continue
		}
		head := strings.TrimSpace(statement)
		statement = ""
		for _, key := range meta.Keys() {
			if !strings.HasPrefix(head, "[") {
				index.add(table, key, counts, first)
				continue
			}
			if strings.HasPrefix(head, "[[") {
				counts[strings.ToLower(strings.Join(key, "."))]++
			}
			table = index.add("", key, counts, first)
		}
	}
	return index
}

// add records key and its parents under table, and returns its whole path.
// counts says how many tables each array of tables has so far.
func (x lineIndex) add(table string, key toml.Key, counts map[string]int, line int) string {
	path := table
	for _, part := range key {
		path = join(path, strings.ToLower(part))
		if x[path] == 0 {
			x[path] = line
		}
		if n := counts[path]; n > 0 {
			path = element(path, n-1)
			if x[path] == 0 {
				x[path] = line
			}
		}
	}
	return path
}

// of returns the line of key or, if the file doesn't set it, of its table.
func (x lineIndex) of(key string) int {
	for key = strings.ToLower(key); key != ""; key = key[:max(strings.LastIndexAny(key, ".["), 0)] {
		if line, ok := x[key]; ok {
			return line
		}
	}
	return 1
}

func join(table, key string) string {
	if table == "" {
		return key
	}
	return table + "." + key
}

// element names the entry at index i of a list, counting from 1 as people do.
func element(list string, i int) string { return fmt.Sprintf("%s[%d]", list, i+1) }
