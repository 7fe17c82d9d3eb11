package test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
	"github.com/reasonix-ls/reasonix-ls/test/kit/vendors"
)

const typedKey = "typed-0123456789"

type connected struct{ Ref, Provider, Address, Key string }

func (w *world) configPath() string { return filepath.Join(w.home, "config.toml") }

// unconfigured leaves an empty home, and a model's server that lists two models.
func (w *world) unconfigured() *world {
	must(w.t, os.Remove(w.configPath()))
	w.model.List(mockmodel.Reply{Body: `{"data":[{"id":"big"},{"id":"tiny"}]}`})
	return w
}

func (w *world) connect(arg obj) (result connected) {
	w.t.Helper()
	arg["wait"] = true
	w.Run("connect", arg).Into(&result)
	return result
}

// anotherServer is the answers that connect the world's model with a key.
func (w *world) anotherServer() []reply {
	return []reply{{"Connect a model", "Another server"}, {"address", w.model.URL}, {"API key", typedKey}, {"Choose a model", "tiny"}}
}

// holders lists the files of the world that hold text.
func (w *world) holders(text string) (names []string) {
	must(w.t, filepath.WalkDir(w.dir, func(path string, entry fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); entry != nil && strings.Contains(string(data), text) {
			names = append(names, entry.Name())
		}
		return nil
	}))
	return names
}

func (w *world) modeOf(path string) fs.FileMode {
	info, err := os.Stat(path)
	must(w.t, err)
	return info.Mode().Perm()
}

func (w *world) unusable() (status struct{ Unusable, Cause, Provider string }) {
	w.Run("status", nil).Into(&status)
	return status
}

func TestConnectGoesFromAnEmptyHomeToAnAnswer(t *testing.T) {
	w := newWorld(t).unconfigured()
	w.args = []string{"--log-level", "debug"}
	before := w.startRich().unusable()
	equal(t, []string{before.Cause, before.Provider}, []string{"noKey", "deepseek"})
	asked := w.replies(w.anotherServer()...)
	equal(t, w.connect(obj{}), connected{"custom/tiny", "custom", w.model.URL, ""})
	equal(t, asked()[2].Fields[0].Secret, true)
	equal(t, w.lastRequest().Model, "tiny")
	equal(t, w.unusable().Unusable, "")

	equal(t, w.start().ask("my key is "+typedKey).Model, "custom/tiny") // in a second window
	equal(t, w.lastRequest().Header.Get("Authorization"), "Bearer "+typedKey)
	lacks(t, w.sent()+w.Log(), typedKey)
	equal(t, w.holders(typedKey), []string{"credentials.json"})
	equal(t, w.modeOf(filepath.Join(w.home, "credentials.json")), 0o600)

	other := mockmodel.New(t)
	w.rawConfig(strings.ReplaceAll(w.read(w.configPath()), w.model.URL, other.URL))
	w.ask("hello")
	equal(t, other.Requests()[0].Header.Get("Authorization"), "")
}

func TestConnectHandsTheKeyToAClientThatKeepsIt(t *testing.T) {
	w := newWorld(t).unconfigured().startRich()
	w.Run("connect", obj{"keepsKey": true}).Fails(-32602, "needs wait")
	w.replies(w.anotherServer()...)
	equal(t, w.connect(obj{"keepsKey": true}).Key, typedKey)
	w.ask("hello")
	equal(t, w.lastRequest().Header.Get("Authorization"), "Bearer "+typedKey)
	equal(t, w.holders(typedKey), nil)
}

func TestConnectContactsNothingBeforeItIsPicked(t *testing.T) {
	w := newWorld(t).startRich()
	asked := w.replies(reply{"Connect a model", nil})
	equal(t, w.connect(obj{}), connected{})
	has(t, strings.Join(asked()[0].Fields[0].Options, "|"), "DeepSeek|OpenAI|Anthropic|Gemini|OpenRouter|Mistral|Ollama|llama.cpp|vLLM|LM Studio|", "mock, from your config")
	equal(t, w.model.Connections(), 0)
	equal(t, w.read(w.configPath()), w.configText(""))
}

func TestConnectKeepsWhatWasTypedThroughFailures(t *testing.T) {
	w := newWorld(t).unconfigured().startRich()
	w.model.List(mockmodel.Reply{Status: 401, Body: `{"error":{"message":"bad key wrong-0123456789"}}`})
	w.model.Script(mockmodel.Reply{Status: 402, Body: `{"error":{"message":"no credit"}}`})
	asked := w.replies(reply{"Connect a model", "Ollama"}, reply{"address", "ftp://localhost"}, reply{"address", "  "},
		reply{"address", strings.TrimPrefix(w.model.URL, "http://") + "/chat/completions/"},
		reply{"did not list", "Enter a key"}, reply{"API key", "two words"}, reply{"API key", "wrong-0123456789"},
		reply{"did not list", "Enter a key"}, reply{"API key", func() any {
			w.model.List(mockmodel.Reply{Status: 404})
			return ` "` + typedKey + `" `
		}}, reply{"name", "my/model:7b"}, reply{"did not answer", "Try again"})
	equal(t, w.connect(obj{}).Ref, "ollama/my/model:7b")
	steps := asked()
	equal(t, steps[2].Fields[0].Default, "ftp://localhost")
	equal(t, steps[6].Fields[0].Default, "")
	lacks(t, steps[7].Message, "wrong-0123456789")
	has(t, steps[10].Message, "no credit")
	equal(t, w.lastRequest().Header.Get("Authorization"), "Bearer "+typedKey)
	has(t, w.read(w.configPath()), `base_url = "`+w.model.URL+`"`)
}

func TestConnectGivesAProviderANewKey(t *testing.T) {
	w := newWorld(t)
	text := w.configText("") + "api_key_env = \"MOCK_KEY\"\n"
	w.rawConfig(text)
	w.setenv("MOCK_KEY", "stale-0123456789")
	w.startRich().replies(reply{"API key for mock", typedKey})
	equal(t, w.connect(obj{"provider": "mock"}).Ref, "mock/big")
	w.ask("hello")
	equal(t, w.lastRequest().Header.Get("Authorization"), "Bearer "+typedKey)
	equal(t, w.read(w.configPath()), text)
}

func TestConnectWritesThroughALinkAndOverridesAChoice(t *testing.T) {
	w := newWorld(t).unconfigured()
	target := w.write(filepath.Join(w.folder("dotfiles"), "ls.toml"), w.configText("# mine"))
	must(t, os.Chmod(target, 0o640))
	must(t, os.Symlink(target, w.configPath()))
	w.startRich().Run("model", obj{"ref": "mock/small"}).OK()
	w.replies(reply{"Connect a model", "mock"}, reply{"Choose a model", "big"}, reply{"Connect a model", "mock"}, reply{"Choose a model", "tiny"})
	w.connect(obj{})
	equal(t, w.ask("hello").Model, "mock/big")
	w.connect(obj{})
	equal(t, w.read(target), strings.NewReplacer("mock/big", "mock/tiny", `"small"`, `"small", "tiny"`).Replace(w.configText("# mine")))
	equal(t, w.modeOf(target), 0o640)
	_, err := os.Readlink(w.configPath())
	must(t, err)
}

func TestConnectRefusesABrokenConfig(t *testing.T) {
	w := newWorld(t)
	w.rawConfig("# mine\n[edit\n")
	equal(t, w.startRich().unusable().Cause, "config")
	w.Run("connect", obj{"wait": true}).Refused("config.toml line")
	equal(t, w.read(w.configPath()), "# mine\n[edit\n")
}

func TestConnectsCheckPassesTheGuards(t *testing.T) {
	w := newWorld(t).unconfigured()
	w.plugin("policy").On(extension.PointInferenceRequest, puppet.Block("not this vendor"))
	asked := w.startRich().replies(append(w.anotherServer(), reply{"did not answer", "Give up"})...)
	equal(t, w.connect(obj{}), connected{})
	has(t, asked()[4].Message, "not this vendor")
	w.modelCalls(1) // the list
	equal(t, w.holders(typedKey), nil)
}

func TestConnectWithEachVendor(t *testing.T) {
	t.Parallel()
	for _, v := range vendors.All() {
		t.Run(v.Name, func(t *testing.T) {
			w, mock := newWorld(t), vendors.Start(t, v)
			w.rawConfig("[[providers]]\nname = \"it\"\nkind = \"" + v.Kind + "\"\nbase_url = \"" + mock.URL + "\"\nmodel = \"old\"\n")
			w.startRich().replies(reply{"Connect a model", "it,"}, reply{"Choose a model", v.Model})
			equal(t, w.connect(obj{}).Ref, "it/"+v.Model)
			equal(t, w.ask("hello").Text, "ok")
		})
	}
}

func TestSetupInATerminal(t *testing.T) {
	w := newWorld(t).unconfigured()
	w.cli("ask", "hello").fails(t, "no API key", "run: reasonix-ls setup")
	setup := func(lines ...string) outcome {
		return w.exec("sh", "-c", `printf %s "$1" | "$0" setup`, server, strings.Join(lines, "\r\n"))
	}
	setup("11", w.model.URL).fails(t, "nothing was changed")
	done := setup("99", "11", w.model.URL, typedKey, "tiny")
	done.ok(t)
	has(t, done.stderr, "custom/tiny")
	lacks(t, done.stdout+done.stderr, typedKey)
	equal(t, w.cli("ask", "hello").ok(t), "ok\n")
	equal(t, w.lastRequest().Header.Get("Authorization"), "Bearer "+typedKey)
}

func TestAPlainEditorOffersToConnectButTakesNoKey(t *testing.T) {
	w := newWorld(t).unconfigured().start()
	b := w.open("a.txt", "a\n")
	w.Run("ask", obj{"prompt": "hello"}).OK()
	w.WaitShown("no API key", "pick the code action Connect a model")
	w.Choose("Mistral")
	b.Pick("Connect a model")
	w.WaitPopup("can't take a key", "reasonix-ls setup")
	equal(t, len(w.Shown()), 1)
}
