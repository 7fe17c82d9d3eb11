package test

import (
	"strings"
	"testing"
)

func TestAKeyGivenForAnAddressGoesToNoOther(t *testing.T) {
	w := newWorld(t)
	var status struct {
		Providers []struct{ Name, Address string }
	}
	w.start().Run("status", nil).Into(&status)
	for _, p := range status.Providers {
		w.Run("setKey", obj{"provider": p.Name, "address": p.Address, "key": "for-" + p.Name}).OK()
	}
	equal(t, w.keyUsed(), "for-mock")
	w.rawConfig(strings.ReplaceAll(w.configText(""), "127.0.0.1", "localhost"))
	equal(t, w.keyUsed(), "")
	w.config("")
	equal(t, w.keyUsed(), "for-mock")
}
