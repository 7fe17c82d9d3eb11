package test

import (
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

func TestNullInitializationOptions(t *testing.T) {
	w := newWorld(t).start() // the fake editor sends null unless told otherwise
	equal(t, w.ask("hi").Text, "ok")
	equal(t, w.Popups(), nil)
}

func TestAnUnknownKeyIsOneWarning(t *testing.T) {
	w := newWorld(t)
	const typo = "modle" //nolint:misspell // the mistake under test
	w.config("[completion]\n" + typo + ` = "mock/small"`)
	w.start().WaitPopup("config.toml", "line 3", typo)
	equal(t, w.ask("hi").Text, "ok")
	equal(t, w.ask("again").Text, "ok")
	equal(t, len(w.Popups()), 1)
}

func TestABrokenConfigRefusesRequestsUntilItIsFixed(t *testing.T) {
	each(t, map[string]string{
		"syntax": "[edit]\nreview = maybe",
		"type":   "[edit]\nreview = \"yes\"",
	}, func(t *testing.T, w *world, mistake string) {
		w.config(mistake)
		w.start().WaitPopup("config.toml", "line 3", "review")
		w.try("hi").Refused("config.toml")
		w.modelCalls(0)
		w.shownOnce("review")

		w.config("")
		w.Until("the fix to apply", func() bool { return w.try("hi").Err == nil })
	})
}

func TestAConfigThatBreaksKeepsTheLastGoodOne(t *testing.T) {
	w := newWorld(t)
	w.config("[privacy]\nexclude = [\"*.private\"]")
	b := w.start().open("a.private", "mine\n")
	w.ask("hi")
	w.rawConfig("default_model = ")
	w.Until("the mistake to be reported", func() bool {
		w.ask("hi")
		return len(w.Popups("config.toml")) > 0
	})
	equal(t, w.ask("hi").Model, "mock/big")
	w.try("hi", about(b)).Refused("a.private")
	w.shownOnce("default_model")
}

func TestAConfigAsWindowsEditorsSaveIt(t *testing.T) {
	crlf := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	each(t, map[string]func(string) string{
		"BOM":  func(s string) string { return "\ufeff" + s },
		"CRLF": crlf,
		"both": func(s string) string { return "\ufeff" + crlf(s) },
	}, func(t *testing.T, w *world, save func(string) string) {
		w.rawConfig(save(w.configText("")))
		equal(t, w.start().ask("hi").Model, "mock/big")
		equal(t, w.Popups(), nil)
	})
}

// defaultModel rewrites the config with another default.
func (w *world) defaultModel(ref string) {
	w.rawConfig(strings.Replace(w.configText(""), "mock/big", ref, 1))
}

func TestAChangedConfigAppliesWithoutARestart(t *testing.T) {
	w := newWorld(t).start()
	w.ask("hi")
	w.defaultModel("mock/small")
	w.Until("the new default", func() bool { return w.ask("hi").Model == "mock/small" })
	equal(t, w.lastRequest().Model, "small")
}

func TestTheConfigFlagNamesAnotherFile(t *testing.T) {
	w := newWorld(t)
	w.args = []string{"--config", w.write("../other.toml", strings.Replace(w.configText(""), "mock/big", "mock/small", 1))}
	equal(t, w.start().ask("hi").Model, "mock/small")
}

func TestTheKeyGoesToTheModelAndNowhereElse(t *testing.T) {
	const key = "not-a-real-key-4711"
	w := newWorld(t)
	w.rawConfig(w.configText("") + `api_key_env = "MOCK_KEY"`)
	w.setenv("MOCK_KEY", key)
	w.args = []string{"--log-level", "debug"}
	p := w.plugin("p").Watch(extension.PointInferenceRequest, extension.PointProviderRequest)
	w.start().ask("hi")
	equal(t, w.lastRequest().Header.Get("Authorization"), "Bearer "+key)
	p.Never("", key)
	lacks(t, w.Log()+w.Run("status", nil).String(), key)
}

func TestEditorSettingsAddToTheExcludedFiles(t *testing.T) {
	w := newWorld(t)
	w.opts.Settings = obj{"privacy": obj{"exclude": []string{"*.early"}}}
	w.start()
	early, late := w.open("a.early", "early\n"), w.open("a.late", "late\n")
	w.try("hi", about(early)).Refused("a.early")
	w.Configure(obj{"privacy": obj{"exclude": []string{"*.late"}}})
	w.Until("the new setting", func() bool { return w.try("hi", about(late)).Err != nil })
	w.try("hi", about(w.open(".env", "A=1\n"))).Refused(".env")
}

func TestEditorSettingsCannotChooseTheModel(t *testing.T) {
	w := newWorld(t)
	other := mockmodel.New(t)
	w.opts.Settings = obj{
		"default_model": "mock/small",
		"providers":     []obj{{"name": "mock", "kind": "openai", "base_url": other.URL, "models": []string{"big"}}},
	}
	w.start().WaitPopup("default_model")
	equal(t, w.ask("hi").Model, "mock/big")
	equal(t, len(other.Requests()), 0)
	equal(t, len(w.Popups()), 1)
}

func TestAnUntrustedWorkspaceHasNoEditorSettings(t *testing.T) {
	w := newWorld(t)
	w.opts.InitOptions = obj{"untrusted": true}
	w.opts.Settings = obj{"privacy": obj{"exclude": []string{"*.txt"}}}
	w.start().Configure(w.opts.Settings)
	w.ask("warm up")
	w.ask("hi", about(w.open("a.txt", "still sent\n")))
	has(t, w.sent(), "still sent")
}
