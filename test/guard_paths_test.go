package test

import (
	"path/filepath"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

// attachable reports whether a file of this name gets to the model.
func (w *world) attachable(name string) bool {
	w.t.Helper()
	w.write(name, "text\n")
	reply := w.try("look", obj{"uri": w.uri(name)})
	if reply.Err != nil {
		reply.Refused("excluded")
	}
	return reply.Err == nil
}

func TestBackupsOfExcludedFilesAreExcluded(t *testing.T) {
	w := newWorld(t)
	w.config("[privacy]\nexclude = ['config/prod.yml', 'keys.h', 'dump-2024']")
	w.start()
	for _, name := range []string{
		".env~", "id_rsa.bak", "#.env#", ".#id_rsa", ".netrc.swp", ".id_rsa.swo", "a.pem.~2~", "ID_RSA.OLD", "id_rsa_old", "id_rsa.1",
		"a.tfstate.backup", "a.key.orig~", "credentials copy.json", "credentials (1).json", ".npmrc.save.1", ".git/config.bak",
		"id_rsa.swp", "_id_rsa.swp", "id_rsa.z~", ".env~HEAD", "Copy of id_rsa", "id_rsa (another copy)", "id_rsa-20240101", "a.key.new", "a.pem.rpmsave", ".aws.old/config",
		"config/prod.yml~", "config/.prod.yml.un~", "config/prod.old.yml", "config/prod_LOCAL_812.yml", "config/prod.yml___jb_tmp___", "keys.h~", "dump-2024.1",
	} {
		if w.attachable(name) {
			t.Errorf("%s was sent", name)
		}
	}
	for _, name := range []string{"main.go~", "notes.bak", "id_rsa.pub", ".env.example", "prod.yml~", "credentials.go", "key.1", ".awsome/a"} {
		if !w.attachable(name) {
			t.Errorf("%s was withheld", name)
		}
	}
}

func TestExclusionsWorkAsUsersWriteThem(t *testing.T) {
	type exclusion struct{ glob, root, hidden, shown string } // root is below the repository's top
	each(t, map[string]exclusion{
		"backslash":              {`secret\**`, "", "secret/a/b.txt", "secrets/b.txt"},
		"final backslash":        {`.\secret\`, "", "secret/b.txt", "b.txt"},
		"escape":                 {`a\[1\].txt`, "", "a[1].txt", "a1.txt"},
		"brackets":               {`app/[id]/page.ts`, "", "app/[id]/page.ts", "app/page.ts"},
		"blanks":                 {` a//b.txt `, "", "a/b.txt", "b.txt"},
		"home":                   {`~/../project/a.txt`, "", "a.txt", "b.txt"},
		"inside the glob":        {`config/prod.yml`, "config", "prod.yml", "dev.yml"},
		"anchored in repository": {`/config/eu/*.yml`, "config/eu", "prod.yml", "prod.txt"},
		"above the repository":   {`project/config/a*`, "config", "a.yml", "b.yml"},
		"below a folder":         {`secret`, "secret/eu", "a.yml", ""},
		"a name far above":       {"", "", "", "a.txt"},
	}, func(t *testing.T, w *world, c exclusion) {
		if c.glob == "" {
			c.glob = filepath.Base(w.dir)
		}
		w.config("[privacy]\nexclude = ['" + c.glob + "']")
		w.folder("project/.git")
		w.root = w.folder(filepath.Join("project", c.root))
		w.opts.Roots = []string{editor.URI(w.root)}
		w.start()
		equal(t, c.hidden != "" && w.attachable(c.hidden), false)
		equal(t, c.shown == "" || w.attachable(c.shown), true)
	})
}

func TestAnExclusionThatCannotWorkSaysWhy(t *testing.T) {
	each(t, map[string][2]string{
		"negation": {`'!keep'`, "nothing takes a file off"}, "parent": {`'../other'`, "starts with .."},
		"variable": {`'$HOME/x'`, "not expanded"}, "pattern": {`'.*\.sql$'`, "regular expression"},
		"list": {`'a.txt, b.txt'`, "its own entry"}, "escape": {`"secret\new"`, "backslash"},
	}, func(_ *testing.T, w *world, c [2]string) {
		w.config("[privacy]\nexclude = [" + c[0] + "]")
		w.start().WaitPopup("privacy.exclude", c[1])
	})
}

func TestAnEditorsExclusionThatCannotWorkSaysWhy(t *testing.T) {
	w := newWorld(t)
	w.opts.Settings = obj{"privacy": obj{"exclude": []string{"../other"}}}
	w.start().WaitPopup("privacy.exclude", "starts with ..")
}

func TestARequiredGuardWhoseRuntimeIsNotUnderstoodRefusesRequests(t *testing.T) {
	w := newWorld(t)
	manifest := w.write(filepath.Join(w.dir, "guard", "reasonix-plugin.json"), `{"name": "guard", "runtime": {"command": "./guard", "required": true}}`)
	w.use(filepath.Dir(manifest))
	w.start().try("hello").Refused("guard", "apiVersion")
	w.modelCalls(0)
}
