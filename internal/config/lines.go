package config

import (
	"fmt"
	"iter"
	"strings"

	"github.com/BurntSushi/toml"
)

// lineIndex maps lower-case keys to the lines that set them. The TOML library
// keeps its positions private, and has only one for a key that several
// [[providers]] tables share.
type lineIndex map[string]int

// A statement is a key with its value, a table's header, or a line with neither.
type statement struct {
	text string // whole lines
	line int    // of its start, from 1
	keys []toml.Key
}

// statements has the library parse valid TOML one statement at a time.
func statements(text string) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		var s statement
		for i, line := range strings.SplitAfter(text, "\n") {
			if s.text == "" {
				s.line = i + 1
			}
			s.text += line
			if s.line <= i && !strings.ContainsAny(line, "]}") && !strings.Contains(line, `"""`) && !strings.Contains(line, "'''") {
				continue // this line can't end a value of several lines
			}
			meta, err := toml.Decode(s.text, new(map[string]any))
			if err != nil {
				continue
			}
			s.keys = meta.Keys()
			if !yield(s) {
				return
			}
			s = statement{}
		}
	}
}

func indexLines(text string) lineIndex {
	index, counts, table := lineIndex{}, map[string]int{}, ""
	for s := range statements(text) {
		head := strings.TrimSpace(s.text)
		for _, key := range s.keys {
			if !strings.HasPrefix(head, "[") {
				index.add(table, key, counts, s.line)
				continue
			}
			if strings.HasPrefix(head, "[[") {
				counts[strings.ToLower(strings.Join(key, "."))]++
			}
			table = index.add("", key, counts, s.line)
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
