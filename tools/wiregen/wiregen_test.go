package main

import (
	"go/ast"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile("../../" + path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func wireSchema(t *testing.T) *schema {
	t.Helper()
	s, err := readSchema("../../bridge/wire")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestTheClientsTypesAreUpToDate(t *testing.T) {
	for path, text := range outputs(wireSchema(t)) {
		if read(t, path) != text {
			t.Errorf("%s has drifted; run go generate ./bridge/wire", path)
		}
	}
}

// addMembers lists the members under a type, but not those of a type in elsewhere.
func (s *schema) addMembers(names map[string]bool, of ast.Node, elsewhere map[string]string) {
	ast.Inspect(of, func(node ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok && s.find(name.Name) != nil {
			if _, skip := elsewhere[name.Name]; !skip {
				s.addOwnMembers(names, s.find(name.Name), elsewhere)
			}
		}
		return true
	})
}

func (s *schema) addOwnMembers(names map[string]bool, t *namedType, elsewhere map[string]string) {
	for _, parent := range t.embeds {
		s.addMembers(names, ast.NewIdent(parent), elsewhere)
	}
	for _, m := range t.members {
		names[m.name] = true
		for _, alternative := range m.oneOf {
			s.addMembers(names, alternative, elsewhere)
		}
	}
}

// A section of the page is about a message or a type. It lists the members of
// every type below that, but for those with a section of their own.
func TestTheExtensionsPageMatchesTheCode(t *testing.T) {
	s, sections := wireSchema(t), map[string]string{"Range": "", "Position": ""}
	for _, section := range strings.Split(read(t, "docs/lsp-extensions.md"), "\n### ")[1:] {
		title, body, _ := strings.Cut(section, "\n")
		_, block, _ := strings.Cut(body, "```ts\n")
		block, _, _ = strings.Cut(block, "```")
		sections[strings.Trim(title, "`")] = regexp.MustCompile(`//.*`).ReplaceAllString(block, "")
	}
	inCode := map[string]map[string]bool{}
	for _, m := range s.messages {
		inCode[m.name] = map[string]bool{}
		for _, part := range m.types {
			s.addMembers(inCode[m.name], part, sections)
		}
		if _, ok := sections[m.name]; !ok {
			t.Errorf("the page lacks %s", m.name)
		}
	}
	for name, block := range sections {
		if named := s.find(name); named != nil && block != "" {
			inCode[name] = map[string]bool{}
			s.addOwnMembers(inCode[name], named, sections)
		} else if named == nil && inCode[name] == nil {
			t.Errorf("the page has %s, and the code does not", name)
		}
		onPage := map[string]bool{}
		for _, match := range regexp.MustCompile(`(\w+)\??:`).FindAllStringSubmatch(block, -1) {
			onPage[match[1]] = true
		}
		if !maps.Equal(inCode[name], onPage) {
			t.Errorf("%s has the members\n%v in the code, and\n%v on the page", name, slices.Sorted(maps.Keys(inCode[name])), slices.Sorted(maps.Keys(onPage)))
		}
	}
}
