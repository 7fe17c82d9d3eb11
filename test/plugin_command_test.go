package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

type pluginList struct {
	Cancelled bool
	Plugins   []struct {
		Name, Version, Error string
		Enabled              bool
	}
}

func (w *world) tryPlugin(arg obj) editor.Reply {
	w.t.Helper()
	arg["wait"] = true
	return w.Run("plugin", arg)
}

func (w *world) changePlugin(arg obj) (list pluginList) {
	w.t.Helper()
	w.tryPlugin(arg).Into(&list)
	return list
}

// guardToInstall is a required plugin that masks "cat", and that is not on the command line.
func (w *world) guardToInstall() *puppet.Puppet {
	p := w.plugin("guard").On(extension.PointInferenceRequest, puppet.Rewrite("my cat", "my ***"))
	p.Required, w.args = true, nil
	return p
}

// skillsPackage writes a plugin with no program.
func (w *world) skillsPackage(dir, version string) string {
	return filepath.Dir(w.write(filepath.Join(dir, "reasonix-plugin.json"), `{"name":"notes","version":"`+version+`"}`))
}

var trusts = reply{"Trust the plugin", true}

func TestPluginChangesAreInForceWhenTheCommandAnswers(t *testing.T) {
	w := newWorld(t)
	p := w.guardToInstall()
	guarded := func() bool {
		w.ask("my cat")
		return !strings.Contains(w.sent(), "my cat")
	}
	asked := w.startRich().replies(reply{"Trust the plugin guard", false}, trusts)
	equal(t, w.changePlugin(obj{"do": "install", "source": p.Dir}).Cancelled, true)
	equal(t, w.pluginCopies()+len(p.Processes()), 0)
	has(t, asked()[0].Message, "FULL TRUST", p.Dir)
	_, notice, _ := strings.Cut(asked()[0].Message, "\n\n")
	has(t, w.pluginCLI("install", p.Dir).stdout, notice)
	equal(t, strings.Count(notice, ".\n"), strings.Count(notice, "\n")) // No sentence is broken.

	equal(t, w.changePlugin(obj{"do": "install", "source": p.Dir}).Plugins[0].Enabled, true)
	equal(t, guarded(), true)
	w.changePlugin(obj{"do": "disable", "name": "guard"})
	equal(t, guarded(), false)
	w.changePlugin(obj{"do": "enable", "name": "guard"})
	equal(t, guarded(), true)
	equal(t, len(w.changePlugin(obj{"do": "remove", "name": "guard"}).Plugins), 0)
	equal(t, guarded(), false)
	w.tryPlugin(obj{"do": "remove", "name": "guard"}).Refused("no plugin")
	w.tryPlugin(obj{"do": "purge"}).Fails(-32602)
}

func TestInstallingAgainRepairsAPlugin(t *testing.T) {
	w := newWorld(t)
	p := w.guardToInstall()
	w.pluginCLI("install", "--yes", p.Dir).ok(t)
	programs, _ := filepath.Glob(filepath.Join(w.pluginShown("guard").Root, "*"))
	for _, file := range programs {
		if filepath.Ext(file) != ".json" {
			must(t, os.Remove(file))
		}
	}
	asked := w.startRich().replies(trusts)
	w.tryPlugin(obj{"do": "enable", "name": "guard"}).Refused("does not run", "install it again")
	w.try("my cat").Refused("guard")
	equal(t, w.changePlugin(obj{"do": "install", "source": p.Dir}).Plugins[0].Error, "")
	has(t, asked()[0].Message, "takes the place of the installed plugin")
	w.ask("my cat")
	lacks(t, w.sent(), "my cat")
}

func TestThePluginMenuInstallsAndUpdatesFromGit(t *testing.T) {
	w := newWorld(t)
	repository := w.folder("repository")
	release := func(version string) {
		w.skillsPackage(repository, version)
		w.exec("sh", "-c", `cd "$0" && git init -q && git add . && git -c user.name=n -c user.email=n@example.com commit -qm release`, repository).ok(t)
	}
	release("1.0.0")
	asked := w.startRich().replies(reply{"Plugins", "Install"}, reply{"Install", "nowhere"}, reply{"Install", editor.URI(repository)}, trusts,
		reply{"Plugins", "notes (enabled)"}, reply{"notes", "Disable"}, reply{"to update", "notes"}, trusts)
	w.changePlugin(obj{})
	equal(t, asked()[2].Fields[0].Default, "nowhere")
	has(t, asked()[2].Message, "neither a folder nor a git URL")
	w.changePlugin(obj{})
	release("2.0.0")
	updated := w.changePlugin(obj{"do": "update"}).Plugins[0]
	equal(t, []any{updated.Version, updated.Enabled}, []any{"2.0.0", false})
	release("3.0.0")
	has(t, w.pluginCLI("update", "--yes", "notes").ok(t), "Updated notes 3.0.0")
	w.Until("the old copies to go", func() bool { return w.pluginCopies() == 1 })
}

func TestAnUpdateNeverStartsADisabledPlugin(t *testing.T) {
	w := newWorld(t)
	p := w.guardToInstall()
	w.install()
	earlier := filepath.Join(w.dir, "earlier")
	must(t, os.CopyFS(earlier, os.DirFS(p.Dir)))
	w.pluginCLI("install", "--yes", earlier).ok(t)
	w.pluginCLI("disable", "guard").ok(t)
	must(t, os.RemoveAll(earlier))
	w.startRich().replies(trusts, trusts)
	w.tryPlugin(obj{"do": "update", "name": "guard"}).Refused("is gone")
	equal(t, w.changePlugin(obj{"do": "update", "name": "guard", "source": p.Dir}).Plugins[0].Enabled, false)
	equal(t, w.changePlugin(obj{"do": "update", "name": "guard"}).Plugins[0].Enabled, false)
	equal(t, len(p.Processes()), 0)
}

func TestAnUpdateKeepsAChangeMadeWhileItsNoticeIsOpen(t *testing.T) {
	w := newWorld(t)
	w.pluginCLI("install", "--yes", w.skillsPackage(w.folder("notes"), "1.0.0")).ok(t)
	trustsAfter := func(change string) reply {
		return reply{trusts.title, func() any { w.pluginCLI(change, "notes"); return true }}
	}
	w.startRich().replies(trustsAfter("disable"), trustsAfter("remove"))
	equal(t, w.changePlugin(obj{"do": "update", "name": "notes"}).Plugins[0].Enabled, false)
	w.tryPlugin(obj{"do": "update", "name": "notes"}).Refused("removed meanwhile")
	w.Until("the copies to go", func() bool { return w.pluginCopies() == 0 })
}

func TestAnUntrustedWorkspaceSuppliesNoPlugin(t *testing.T) {
	w := newWorld(t)
	w.opts.InitOptions = obj{"untrusted": true}
	inside, outside := w.skillsPackage("notes", "1.0.0"), w.skillsPackage(w.folder("outside"), "1.0.0")
	must(t, os.Symlink(inside, filepath.Join(w.dir, "in")))
	must(t, os.Symlink(outside, w.path("out")))
	w.pluginCLI("install", "--yes", inside).ok(t)
	w.startRich().replies(trusts)
	for _, source := range []string{inside, "notes", editor.URI(inside), filepath.Join(w.dir, "in"), "out"} {
		w.tryPlugin(obj{"do": "install", "source": source}).Refused("not trusted")
		w.tryPlugin(obj{"do": "update", "name": "notes", "source": source}).Refused("not trusted")
	}
	w.tryPlugin(obj{"do": "update", "name": "notes"}).Refused("not trusted")
	equal(t, w.changePlugin(obj{"do": "install", "source": outside}).Cancelled, false)
}

func TestAPlainEditorShowsTheWholeTrustNotice(t *testing.T) {
	w := newWorld(t)
	p := w.guardToInstall()
	w.start().Choose("Yes")
	w.Run("plugin", obj{"do": "install", "source": p.Dir}).OK()
	w.WaitShown("FULL TRUST", "overrule a configured permission")
	w.WaitPopup("guard was installed")
}
