package bridge

import (
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/agent"
	"github.com/reasonix-ls/reasonix-ls/internal/complete"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// sharedTypes have a section of their own, so their members are not repeated.
func sharedTypes() map[string]any {
	return map[string]any{
		"Totals": inference.Totals{}, "Event": agent.Event{}, "Form": extension.Form{}, "Card": extension.Card{},
		"StatusLine": extension.Status{}, "Button": extension.UIActionDecl{}, "Completion": complete.Status{},
		"Status": status{}, "Surface": surfaceParams{},
	}
}

func documentedValues() map[string][]any {
	values := map[string][]any{
		methodTurn: {turnParams{}}, methodSurface: nil, methodStatus: nil, methodProposal: {proposalParams{}},
		methodQuestion: {question{}, questionResult{}}, methodSuggest: {suggestParams{}, suggestionList{}},
		methodWithdrawn: {withdrawnParams{}},
		cmdAsk:          {askResult{}}, cmdSend: nil, cmdChat: {chatResult{}}, cmdHistory: {conversationList{}, turnList{}},
		cmdEdit: {editResult{}}, cmdAction: {extension.UIActionResult{}}, cmdLastRequest: {lastRequestResult{}}, cmdPanel: {documentID{}},
	}
	for name, c := range commands() {
		values[name] = append(values[name], c.args)
	}
	for name, value := range sharedTypes() {
		values[name] = []any{value}
	}
	return values
}

func addMembers(names map[string]bool, t reflect.Type, own bool) {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		t = t.Elem()
	}
	elsewhere := append(slices.Collect(maps.Values(sharedTypes())), workspace.Range{}, workspace.Position{}, extension.Request{})
	if t.Kind() != reflect.Struct || !own && slices.ContainsFunc(elsewhere, func(v any) bool { return reflect.TypeOf(v) == t }) {
		return
	}
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "" {
			names[name] = true
		}
		if name != "" || field.Anonymous {
			addMembers(names, field.Type, false)
		}
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestTheExtensionsPageMatchesTheCode(t *testing.T) {
	values := documentedValues()
	for _, match := range regexp.MustCompile(`"(reasonix/\w+)"`).FindAllStringSubmatch(read(t, "extensions.go"), -1) {
		if _, ok := values[match[1]]; !ok {
			t.Errorf("this test does not know %s", match[1])
		}
	}
	member := regexp.MustCompile(`(\w+)\??:`)
	for _, section := range strings.Split(read(t, "../docs/lsp-extensions.md"), "\n### ")[1:] {
		title, body, _ := strings.Cut(section, "\n")
		name := strings.Trim(title, "`")
		if _, ok := values[name]; !ok {
			t.Errorf("the page has %s, and the code does not", name)
		}
		inCode, onPage := map[string]bool{}, map[string]bool{}
		for _, value := range values[name] {
			addMembers(inCode, reflect.TypeOf(value), true)
		}
		delete(values, name)
		_, block, _ := strings.Cut(body, "```ts\n")
		block, _, _ = strings.Cut(block, "```")
		for _, match := range member.FindAllStringSubmatch(regexp.MustCompile(`//.*`).ReplaceAllString(block, ""), -1) {
			onPage[match[1]] = true
		}
		if !maps.Equal(inCode, onPage) {
			t.Errorf("%s has the members\n%v in the code, and\n%v on the page", name, slices.Sorted(maps.Keys(inCode)), slices.Sorted(maps.Keys(onPage)))
		}
	}
	for name := range values {
		t.Errorf("the page lacks %s", name)
	}
}
