package test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAFailedReloadOfARunningGuardGivesOneMessage(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("guard")
	p.Required = true
	w.start()
	files, _ := filepath.Glob(filepath.Join(p.Dir, "*"))
	for _, file := range files {
		if filepath.Ext(file) != ".json" {
			must(t, os.Remove(file))
		}
	}
	w.WaitPopup("nothing was reloaded", "guard keeps its old process")
	w.ask("hello")
	w.flush(p)
	equal(t, len(w.Popups("guard")), 2) // with the one that flush shows
}

func TestAKeyInTheConfigGetsPlainWords(t *testing.T) {
	w := newWorld(t)
	w.rawConfig(w.configText("") + "api_key = \"" + typedKey + "\"\npassword = \"x\"\n")
	w.start().WaitPopup("api_key - ignored, since this file holds no keys", "api_key_env", "password - unknown key")
	lacks(t, w.Transcript()+w.Log(), typedKey, "****")
}
