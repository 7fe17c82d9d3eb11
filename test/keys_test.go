package test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

// keyCommand is the line of a provider's table that runs a script for its key.
func (w *world) keyCommand(script string) string {
	if runtime.GOOS == "windows" {
		w.t.Skip("needs sh")
	}
	return fmt.Sprintf("api_key_command = [\"sh\", \"-c\", %q]\n", script)
}

func (w *world) reasonixFile(name, text string) {
	w.write(filepath.Join(w.dir, "reasonix-home", name), text)
}

// keyUsed asks, and returns the key that the model got.
func (w *world) keyUsed(more ...obj) string {
	w.t.Helper()
	w.ask("hi", more...)
	return strings.TrimPrefix(w.lastRequest().Header.Get("Authorization"), "Bearer ")
}

func TestKeySourcesComeInOrder(t *testing.T) {
	w := newWorld(t)
	const saved, set = "api_key_env = 'SAVED_KEY'\n", "api_key_env = 'SET_KEY'\n"
	w.setenv("SET_KEY", "from-env")
	w.reasonixFile(".env", "\ufeff# keys\r\nexport SAVED_KEY=\"from-file\"\r\nSET_KEY=shadowed\r\n")
	w.rawConfig(w.configText("") + saved)
	equal(t, w.start().keyUsed(), "from-file")
	w.reasonixFile(".env", "SAVED_KEY=rotated\nSET_KEY=shadowed\n")
	equal(t, w.keyUsed(), "rotated")
	w.rawConfig(w.configText("") + saved + w.keyCommand("echo from-command; echo user: me"))
	equal(t, w.keyUsed(), "from-command")
	w.rawConfig(w.configText("") + set + w.keyCommand("echo from-command"))
	equal(t, w.keyUsed(), "from-env")
}

func TestSetKeyReachesOneProviderAndNoFile(t *testing.T) {
	w := newWorld(t)
	const key = "typed-in-the-editor"
	w.setenv("SET_KEY", "from-env")
	w.rawConfig(w.configText("") + fmt.Sprintf("api_key_env = 'SET_KEY'\n[[providers]]\nname = 'other'\nbase_url = %q\nmodel = 'm'\napi_key_env = 'SET_KEY'", w.model.URL))
	w.start().Run("setKey", obj{"provider": "mock", "key": key}).OK()
	equal(t, w.keyUsed(), key)
	equal(t, w.keyUsed(obj{"model": "other/m"}), "from-env")
	must(t, filepath.WalkDir(w.home, func(path string, entry os.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		lacks(t, entry.Name()+string(data), key)
		return nil
	}))
	w.Run("setKey", obj{"provider": "mock", "key": ""}).OK()
	equal(t, w.keyUsed(), "from-env")
}

func TestASlowKeyCommandHoldsNothingAndRunsOnce(t *testing.T) {
	w := newWorld(t)
	runs := filepath.Join(w.home, "runs")
	w.rawConfig(w.configText("") + w.keyCommand("echo run >> runs; until [ -e open ]; do sleep 0.02; done; echo k"))
	w.start()
	var first struct{ TurnID string }
	w.Run("ask", obj{"prompt": "given up"}).Into(&first)
	w.Until("the command to start", func() bool { _, err := os.Stat(runs); return err == nil })
	var asks []*editor.Pending
	for range 10 {
		asks = append(asks, w.begin("hi"))
	}
	w.Run("stop", obj{"turnId": first.TurnID}).OK()
	w.modelCalls(0)
	w.write(filepath.Join(w.home, "open"), "")
	for _, ask := range asks {
		ask.Wait().OK()
	}
	equal(t, w.keyUsed(), "k")
	equal(t, w.read(runs), "run\n")
}

func TestAFailedKeyCommandShowsItsStatusAndIsTriedAgain(t *testing.T) {
	w := newWorld(t)
	w.rawConfig(w.configText("") + w.keyCommand("echo half-a-key; [ -e open ] || { echo vault locked: half-a-key >&2; exit 3; }"))
	reply := w.start().try("hi")
	reply.Refused("exit status 3", "vault locked")
	lacks(t, reply.String()+w.Log(), "half-a-key")
	w.modelCalls(0)
	w.write(filepath.Join(w.home, "open"), "")
	equal(t, w.keyUsed(), "half-a-key")
}

func TestARefusedKeyIsFetchedAgain(t *testing.T) {
	w := newWorld(t)
	vault := w.write(filepath.Join(w.home, "vault"), "old")
	w.rawConfig(w.configText("") + w.keyCommand("cat vault"))
	equal(t, w.start().keyUsed(), "old")
	w.write(vault, "new")
	w.model.Script(mockmodel.Reply{Status: http.StatusUnauthorized})
	w.try("hi").Refused("api_key_command")
	equal(t, w.keyUsed(), "new")
}

func TestNoKeyReachesALogAMessageOrASidecar(t *testing.T) {
	sources := map[string]string{"env": "environment variable MOCK_KEY", "file": ".env", "command": "api_key_command", "setKey": "setKey"}
	cases := map[string]string{}
	for name := range sources {
		cases[name] = name
	}
	each(t, cases, func(t *testing.T, w *world, source string) {
		const key = "plain-looking-value-4711"
		table := w.configText("") + "api_key_env = 'MOCK_KEY'\n"
		switch source {
		case "env":
			w.setenv("MOCK_KEY", key)
		case "file":
			w.reasonixFile(".env", "MOCK_KEY="+key)
		case "command":
			table += w.keyCommand("echo " + key)
		}
		w.rawConfig(table)
		w.args = append(w.args, "--log-level", "debug")
		p := w.plugin("spy").Watch("provider.request", "provider.response", extension.PointInferenceRequest, extension.PointUINotify)
		w.start()
		if source == "setKey" {
			w.Run("setKey", obj{"provider": "mock", "key": key}).OK()
		}
		equal(t, w.keyUsed(), key)
		w.model.Script(mockmodel.Reply{Status: http.StatusUnauthorized, Body: `{"error":{"message":"wrong: ` + key + `"}}`})
		w.try("hi").Refused(sources[source])
		w.Run("reload", nil).OK() // A sidecar started after the key was found.
		p.Running().Stderr("I saw " + key)
		w.WaitLog("I saw")
		w.Status()

		p.Never("", key)
		lacks(t, w.Log(), key)
		for _, method := range []string{"", "window/showMessage", "window/logMessage", "$/progress"} {
			equal(t, len(w.Received(method, key)), 0)
		}
		if source != "env" {
			lacks(t, fmt.Sprint(p.Running().Hello), key)
		}
	})
}

func TestAKeyIsMaskedBeforeItsFirstUse(t *testing.T) {
	w := newWorld(t)
	w.setenv("DEEPSEEK_API_KEY", "plain-looking-value")
	p := w.plugin("chatty")
	w.start()
	p.Running().Stderr("I saw plain-looking-value")
	w.WaitLog("I saw")
	lacks(t, w.Log(), "plain-looking-value")
}

func TestAReasonixUserNeedsNoSetUp(t *testing.T) {
	w := newWorld(t)
	must(t, os.Remove(filepath.Join(w.home, "config.toml")))
	theirs := func(model string) string {
		return fmt.Sprintf("config_version = 10\ndefault_model = %q\n[agent]\ntemperature = 0.1\n"+
			"[[providers]]\nname = 'new'\nkind = 'responses'\nmodel = 'x'\n"+
			"[[providers]]\nname = 'acme'\nkind = 'openai'\nbase_url = %q\nmodels = ['big', 'small']\napi_key_env = 'ACME_KEY'\nvision = true\n", model, w.model.URL)
	}
	w.reasonixFile("config.toml", theirs("acme/small"))
	w.reasonixFile(".env", "ACME_KEY=saved\n")
	equal(t, w.start().keyUsed(), "saved")
	equal(t, w.lastRequest().Model, "small")
	w.reasonixFile("config.toml", theirs("acme"))
	equal(t, w.ask("hi").Model, "acme/big")
	equal(t, w.Popups(), nil)

	w.reasonixFile("config.toml", "[broken")
	equal(t, w.ask("hi").Model, "acme/big")
	w.WaitPopup("Reasonix", "config.toml")
	w.ask("again")
	equal(t, len(w.Popups()), 1)
}
