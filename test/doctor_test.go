package test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestDoctorReportsAWorkingSetUp(t *testing.T) {
	w := newWorld(t)
	w.rawConfig(w.configText("[completion]\nmodel = 'mock/small'") + "api_key_env = 'MOCK_KEY'")
	w.setenv("MOCK_KEY", "tiny")
	w.model.List(mockmodel.Reply{Body: `{"data":[{"id":"big"}]}`})
	w.plugin("guard")
	out := w.cli("doctor").ok(t)
	has(t, out, filepath.Join(w.home, "config.toml"), "mock/small", "from the environment variable MOCK_KEY", "does not list small", "guard", "handshake")
	lacks(t, out, "tiny", "FAILED")
	equal(t, w.lastRequest().Path, "/v1/models")
	equal(t, w.lastRequest().Header.Get("Authorization"), "Bearer tiny")
}

func TestDoctorFailsOnARealProblem(t *testing.T) {
	type problem struct {
		cause func(*world)
		want  string
	}
	each(t, map[string]problem{
		"config":       {func(w *world) { w.config("[edit]\nreview = 3") }, "line 3"},
		"no model":     {func(w *world) { w.rawConfig("") }, "DEEPSEEK_API_KEY"},
		"key command":  {func(w *world) { w.rawConfig(w.configText("") + w.keyCommand("exit 4")) }, "exit status 4"},
		"refused":      {func(w *world) { w.model.List(mockmodel.Reply{Status: http.StatusUnauthorized}) }, "401"},
		"next edit":    {func(w *world) { w.config("[next_edit]\nmodel = 'plugin/gone/a/b'") }, "no plugin named gone"},
		"plugin model": {func(w *world) { w.config("[completion]\nmodel = 'plugin/gone/a/b'") }, "no plugin named gone"},
	}, func(t *testing.T, w *world, p problem) {
		p.cause(w)
		result := w.cli("doctor")
		equal(t, result.code, 1)
		has(t, result.stdout, "FAILED", p.want)
	})
}

func TestDoctorFindsAPluginsModel(t *testing.T) {
	w := newWorld(t)
	ref := w.plugin("local").Provide(func(*puppet.Stream) {})
	w.rawConfig("default_model = '" + ref + "'")
	has(t, w.cli("doctor").ok(t), ref)
	w.rawConfig("default_model = '" + ref + "x'")
	w.cli("doctor").fails(t, "default model")
}

func TestDoctorStaysOnThisMachineUnlessAsked(t *testing.T) {
	w := newWorld(t)
	w.setenv("HTTP_PROXY", w.model.URL) // The mock stands in for the network.
	w.rawConfig("[[providers]]\nname = 'far'\nbase_url = 'http://llm.invalid/v1'\nmodel = 'big'")
	has(t, w.cli("doctor").ok(t), "--online")
	equal(t, w.model.Connections(), 0)
	w.model.List(mockmodel.Reply{Body: `{"data":[{"id":"big"}]}`})
	has(t, w.cli("doctor", "--online").ok(t), "lists every model")
}

func TestDoctorInitNeverOverwrites(t *testing.T) {
	w := newWorld(t)
	file := filepath.Join(w.home, "config.toml")
	has(t, w.cli("doctor", "--init").ok(t), "Kept", file)
	equal(t, w.read(file), w.configText(""))

	must(t, os.RemoveAll(w.home))
	has(t, w.cli("doctor", "--init").ok(t), "Wrote", file)
	w.reasonixFile("config.toml", w.configText(""))
	out := w.cli("doctor").ok(t)
	has(t, out, "mock/big")
	lacks(t, out, "warning")
}
