package permission

import (
	"slices"
	"testing"
)

func bash(text string) Call { return Call{Tool: "bash", Command: ParseCommand(text, Bash)} }

func TestAPrefixAllowsOnlyWhatItsWordsShow(t *testing.T) {
	rules := ParseAll("Bash(go test:*)", "Bash(tail -n*)", "Bash(git status)", "bash=make all > log")
	for command, want := range map[string]bool{
		"go test": true, "go  test ./...": true, `"go" 'test' -run "A|B"`: true, "go test 2>&1 | tail -n 5": true,
		"go test >/dev/null && git status": true, "(go test)\ngo test -v": true, "make all > log": true, "go test < input": true,

		"go testing": false, "go": false, `"go test"`: false, "git status -s": false, "make all >  log": false, "": false,
		"go test && rm x": false, "go test; rm x": false, "go test | sh": false, "go test & rm x": false, "go test\nrm x": false,
		"go test $(rm x)": false, "go test `rm x`": false, `go test "$X"`: false, "go test <(rm x)": false, "go test $((1))": false,
		"go test > x": false, "go test >> x": false, "go test &> x": false, "go test >& x": false, "go test <> x": false, "> x": false,
		"go test {PATH}>/dev/null": false, "go test < /dev/tcp/localhost/1": false, "go test <<E\n$(rm x)\nE": false,
		"X=1 go test": false, "X=1; go test": false, "export X=1; go test": false, "for PATH in .; do go test; done": false,
		"go() { go test; }; go test": false, "go test \r# ; rm x": false, "go test # \\\nrm x": false, "go test 'open": false,
		"./go test": false, "sudo go test": false, `'tail -n' x`: false,
	} {
		if got := rules.Allow(bash(command)); got != want {
			t.Errorf("%q: allowed is %v", command, got)
		}
	}
}

func TestOtherShellsAllowLess(t *testing.T) {
	rules := ParseAll("Bash(go test:*)", "bash=go vet")
	for _, c := range []struct {
		shell   Shell
		command string
		want    bool
	}{{PowerShell, "go test", false}, {PowerShell, "go vet", true}, {POSIX, "go test", true}, {POSIX, "go test &>/dev/null rm x", false}} {
		if got := rules.Allow(Call{Tool: "bash", Command: ParseCommand(c.command, c.shell)}); got != c.want {
			t.Errorf("%+v: allowed is %v", c, got)
		}
	}
	if !ParseAll("Bash(rm:*)").Restrict(Call{Tool: "bash", Command: ParseCommand("go test; rm x", PowerShell)}) {
		t.Error("a deny rule did not hold under PowerShell")
	}
}

func TestOnePartSufficesToDeny(t *testing.T) {
	rules := ParseAll("Bash(rm -rf*)", "Bash(git push:*)")
	for command, want := range map[string]bool{
		"rm -rf x": true, "ls && git push origin": true, "echo $(rm -rf x)": true, "X=1 git push": true, `\rm '-rf' x`: true,
		"/bin/rm -rf x": true, "sudo -u me rm -rf x": true, "env /bin/rm -rf x": true, `bash -c 'ls; git push'`: true,
		"if true; then git push; fi": true, "git push\n'open": true, "ls | xargs rm -rf": true,
		"rm x": false, "git pushy": false, "echo git push": false, `git commit -m "git push"`: false,
	} {
		if got := rules.Restrict(bash(command)); got != want {
			t.Errorf("%q: denied is %v", command, got)
		}
	}
}

func TestRulesAboutFilesAndTools(t *testing.T) {
	on := func(tool string, names ...string) (c Call) {
		c.Tool, c.Family = tool, map[string]Family{"read_file": Read, "edit_file": Edit, "write_file": Edit, "move_file": Edit, "delete_file": Edit}[tool]
		for _, name := range names {
			c.Files = append(c.Files, File{Real: []string{name, "/p/" + name}})
		}
		return c
	}
	for _, c := range []struct {
		rule             string
		call             Call
		allows, restrict bool
	}{
		{"Edit(src/*)", on("write_file", "src/a/b.go"), true, true},
		{"Edit(./src)", on("edit_file", "src/b.go"), true, true},
		{"Edit(/p/src/*)", on("delete_file", "src/b.go"), true, true},
		{"Edit(**/*.go)", on("edit_file", "b.go"), true, true},
		{"Edit(*/p/*)", on("edit_file", "b.go"), false, false},
		{"Edit(src/*)", on("edit_file", "SRC/b.go"), false, true},
		{"Edit(src/*)", on("move_file", "src/b.go", "lib/b.go"), false, true},
		{"Edit(src/*)", on("read_file", "src/b.go"), false, false},
		{"Read(x)", on("read_file", "x"), true, true},
		{"read_file=x", on("read_file", "x/y"), false, false},
		{"Edit", on("edit_file", "x"), true, true},
		{"ext__docs", on("ext__docs__find"), true, true},
		{"ext__docs__*", on("ext__docs__find"), true, true},
		{"ext__doc", on("ext__docs__find"), false, false},
	} {
		rules := ParseAll(c.rule)
		if rules.Allow(c.call) != c.allows || rules.Restrict(c.call) != c.restrict {
			t.Errorf("%+v: allows is %v, and restricts %v", c, rules.Allow(c.call), rules.Restrict(c.call))
		}
	}
}

func TestWhatIsNoRule(t *testing.T) {
	for _, text := range []string{"", "go test", "Bash(go test", "Bash()", "bash=", "(x)", "Bash(x) y"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q was taken for a rule", text)
		}
	}
}

func TestOffers(t *testing.T) {
	for command, prefix := range map[string]string{
		"go test ./...": "Bash(go test:*)", "go test ./a && go test ./b": "Bash(go test:*)",
		"ls -l": "", "make": "", "cat a.go": "", "sudo rm x": "", "go test && rm x": "", "go test $(x)": "", "rm *": "", "'a b' c": "",
	} {
		want := slices.DeleteFunc([]string{"bash=" + command, prefix}, func(rule string) bool { return rule == "" })
		got := Offers(bash(command))
		if !slices.Equal(got, want) || !ParseAll(got[0]).Allow(bash(command)) || ParseAll(got[0]).Allow(bash(command+" x")) {
			t.Errorf("%q: offered %q", command, got)
		}
	}
}

func TestProtected(t *testing.T) {
	for file, want := range map[string]bool{
		"/p/.git/hooks/pre-commit": true, "/p/sub/.git": true, "/p/.VSCode/tasks.json": true, "/p/a.code-workspace": true,
		"/p/.mcp.json.": true, "/p/Plugin/main.py": true, "/p/plugin": true,
		"/p/.gitignore": false, "/p/plugins/a": false, "/p/vscode/a": false,
	} {
		if got := Protected(file, []string{"", "/p/plugin"}); got != want {
			t.Errorf("%s: protected is %v", file, got)
		}
	}
}
