package plugin

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestAddress(t *testing.T) {
	dir := folder(t)
	socket := filepath.Join(dir, "p.sock")
	for manifest, want := range map[string]*Runtime{
		`{"name": "p", "runtime": {"address": "unix:p.sock"}}`:                                   {Protocol: 1, Open: true, Address: socket},
		`{"name": "p", "runtime": {"address": "unix:./p.sock", "entry": "x", "protocol": "v2"}}`: {Protocol: 2, Open: true, Address: socket},
		v2(`"runtime": {"address": "unix:${REASONIX_PLUGIN_ROOT}/p.sock"}`):                      {Protocol: 2, Address: socket},
		v2Runtime(`"address": "unix:p.sock", "intercepts": ["tool.before"]`):                     {Protocol: 2, Address: socket, Intercepts: []string{"tool.before"}},
	} {
		if p := load(t, dir, manifest); p.Err != nil || !reflect.DeepEqual(p.Runtime, want) {
			t.Errorf("%s:\n got %+v %v\nwant %+v", manifest, p.Runtime, p.Err, want)
		}
	}
	for _, address := range []string{"tcp:example.invalid:1", "p.sock", "unix:"} {
		p := load(t, dir, v2Runtime(`"address": "`+address+`"`))
		if p.Err == nil || !strings.Contains(p.Err.Error(), `runtime.address: "`+address+`" is not supported`) {
			t.Errorf("%s: got %v", address, p.Err)
		}
	}
}
