package test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

func TestConnectAsksBeforeATypedKeyGoesToAnotherServer(t *testing.T) {
	w := newWorld(t).unconfigured().startRich()
	first := mockmodel.New(t)
	first.List(mockmodel.Reply{Status: 500})
	w.replies(reply{"Connect a model", "Another server"}, reply{"address", first.URL + "/typo"}, reply{"API key", typedKey},
		reply{"did not list", "Change the address"}, reply{"address", first.URL}, // The same server keeps the key.
		reply{"did not list", "Change the address"}, reply{"address", w.model.URL},
		reply{"API key for custom at " + w.model.URL, "Enter another key"}, reply{"API key", ""}, reply{"Choose a model", "tiny"})
	equal(t, w.connect(obj{}).Ref, "custom/tiny")
	for _, request := range w.model.Requests() {
		equal(t, request.Header.Get("Authorization"), "")
	}
	equal(t, w.holders(typedKey), nil)
}

func TestASavedKeyCanBeForgotten(t *testing.T) {
	w := newWorld(t).unconfigured().startRich()
	asked := w.replies(append(w.anotherServer(), reply{"Connect a model", "Forget a saved key"}, reply{"Forget", "custom at " + w.model.URL},
		reply{"Connect a model", nil})...)
	w.connect(obj{})
	equal(t, w.connect(obj{}), connected{})
	w.WaitPopup("The saved key for custom", "is forgotten")
	equal(t, w.holders(typedKey), nil)
	w.ask("hello")
	equal(t, w.lastRequest().Header.Get("Authorization"), "")
	w.connect(obj{})
	lacks(t, strings.Join(asked()[6].Fields[0].Options, "|"), "Forget")
}

func TestSetupForgetsTheKeyOfAProviderThatIsGone(t *testing.T) {
	w := newWorld(t)
	w.write(filepath.Join(w.home, "credentials.json"), `{"version":1,"keys":[
		{"provider":"old","address":"http://localhost:1","key":"`+typedKey+`"},{"provider":"old","address":"http://localhost:2","key":"kept-0123456789"}]}`)
	done := w.exec("sh", "-c", `printf 'Forget a saved key\nold at http://localhost:1\n' | "$0" setup`, server)
	done.ok(t)
	has(t, done.stderr, "is forgotten")
	equal(t, w.holders(typedKey), nil)
	equal(t, w.holders("kept-0123456789"), []string{"credentials.json"})
	equal(t, w.modeOf(filepath.Join(w.home, "credentials.json")), 0o600)
}

func TestSavedKeysInTheWorkspaceReachNoModel(t *testing.T) {
	w := newWorld(t)
	w.home = w.path("data")
	w.setenv("REASONIX_LS_HOME", w.home)
	w.write("data/credentials.json", `{"version":1,"keys":[{"provider":"old","address":"http://localhost:1","key":"`+typedKey+`"}]}`)
	w.config("[permissions]\nbash = 'allow'")
	w.start().carriesOut(chatRead("data/credentials.json"), chatCall("grep", obj{"pattern": "typed-"}), chatBash("cat data/credentials.json"))
	has(t, w.sent(), "localhost:1") // The command did run.
	lacks(t, w.sent()+w.Log(), typedKey)
	equal(t, w.holders(typedKey), []string{"credentials.json"})
}
