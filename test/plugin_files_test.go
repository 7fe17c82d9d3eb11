package test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestAPluginReloadsWhenASourceFileChanges(t *testing.T) {
	each(t, map[string]string{"code": "lib/helper.py", "command": "commands/hi.md"}, func(t *testing.T, w *world, name string) {
		p := w.plugin("p")
		p.Manifest = obj{"commands": "commands"}
		w.write(filepath.Join(p.Dir, name), "one\n")
		first := w.start().Status().Plugin("p").PID
		w.write(filepath.Join(p.Dir, name), "two\n")
		w.Until("a new process", func() bool { pid := w.Status().Plugin("p").PID; return pid != 0 && pid != first })
	})
}

func TestAProgramIsChosenByItsSystem(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p")
	p.Runtime = obj{"entry": "${os}-${arch}/../" + exe("relay"), "env": obj{"SYSTEM": "${os}/${arch}"}}
	w.start()
	equal(t, p.Running().Getenv("SYSTEM"), runtime.GOOS+"/"+runtime.GOARCH)

	dir := w.folder("foreign")
	w.write(filepath.Join(dir, "reasonix-plugin.json"), `{"name": "foreign", "runtime": {"entry": "bin/${os}-${arch}"}}`)
	has(t, w.exec(server, "plugin", "doctor", dir).stdout, "built for "+runtime.GOOS+"/"+runtime.GOARCH)
	// The header of an ELF program for 32-bit ARM.
	program := w.write(filepath.Join(dir, "bin", runtime.GOOS+"-"+runtime.GOARCH), "\x7fELF"+string(make([]byte, 14))+"\x28\x00")
	must(t, os.Chmod(program, 0o700))
	has(t, w.exec(server, "plugin", "install", dir, "--yes").ok(t), "built for linux/arm,")
	checked := w.exec(server, "doctor")
	checked.fails(t, "foreign")
	has(t, checked.stdout, "can't be run: it was built for linux/arm,", "${os}")
}

func TestAPackageReloadsWhenAnyOfItsPartsChanges(t *testing.T) {
	each(t, map[string]string{
		"a server's source": "server.py", "a named file of hooks": "config/hooks.json", "a named file of servers": "config/servers.json",
		"its first skill": "skills/new/SKILL.md",
	}, func(t *testing.T, w *world, changed string) {
		dir := w.folder("package")
		w.write(filepath.Join(dir, ".claude-plugin/plugin.json"), `{"name": "kit", "hooks": "./config/hooks.json", "mcpServers": "./config/servers.json"}`)
		w.write(filepath.Join(dir, "config/servers.json"), `{"own": {"command": "python3", "args": ["server.py"]}}`)
		w.use(dir)
		w.start().write(filepath.Join(dir, changed), "{}")
		w.WaitLog("reloading")
	})
}
