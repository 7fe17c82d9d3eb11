package plugin

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

const (
	rootVariable     = "${REASONIX_PLUGIN_ROOT}"
	maxPriority      = 1000
	maxTimeoutMillis = 60_000
	maxSocketPath    = 103 // on macOS; Linux and Windows allow 107
)

// readRuntime returns nil when the plugin has no sidecar. protocol is that of
// the manifest's apiVersion, or 0.
func readRuntime(n node, root string, protocol int, required bool) *Runtime {
	if !n.present() {
		return nil
	}
	o := n.object()
	entry, command, address := o.get("entry"), o.get("command"), o.get("address")
	rt := &Runtime{Protocol: protocol, Open: entry.present() || address.present() && protocol == 0}
	switch {
	case entry.present() && command.present():
		n.fail("has both entry and command; keep one")
	case address.present():
		rt.Address = socketPath(address, root)
	case entry.present():
		rt.Command = program(entry, root)
	case protocol == 0:
		const why = "it needs runtime.entry, or an apiVersion beside runtime.command"
		if required {
			n.fail("can't run: %s", why)
		} else {
			n.ignore(why)
		}
		return nil
	default:
		rt.Command = commandLine(command, root)
	}
	if rt.Open {
		rt.Protocol = entryProtocol(o.get("protocol"))
		for _, name := range []string{"intercepts", "replaces", "capabilities", "tools"} {
			o.get(name).ignore("with runtime.entry, the sidecar declares this in its handshake")
		}
	} else {
		rt.readDeclarations(o)
	}
	o.get("required").boolean() // Plugin.scan took the value; this checks its type
	rt.Args = readArgs(o.get("args"), root)
	rt.Command, rt.Args = withInterpreter(rt.Command, rt.Args, runtime.GOOS, onPath)
	rt.Env = readEnv(o.get("env").object(), root)
	rt.Priority = readPriority(o.get("priority"))
	rt.Timeout = readTimeout(o.get("timeoutMillis"))
	o.warnUnknown()
	return rt
}

func entryProtocol(n node) int {
	switch version := strings.TrimSpace(n.text()); version {
	case "", "v1":
		return 1
	case "v2":
		return 2
	default:
		n.fail(`%q is not supported; use "v1" or "v2"`, version)
		return 0
	}
}

func expand(text, root string) string {
	return strings.ReplaceAll(ExpandSystem(text), rootVariable, root)
}

// socketPath resolves runtime.address. The socket need not exist yet.
func socketPath(n node, root string) string {
	address := n.requiredText()
	path, ok := strings.CutPrefix(address, "unix:")
	if !ok || path == "" {
		n.fail("%q is not supported; use unix:PATH", address)
		return ""
	}
	path = resolve(path, root)
	if len(path) > maxSocketPath {
		n.warn("%q is longer than the %d bytes that every system allows a socket's path", path, maxSocketPath)
	}
	return path
}

// resolve makes a manifest's path absolute.
func resolve(path, root string) string {
	path = expand(path, root)
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(root, path)
}

// commandLine resolves runtime.command, which unlike an entry may be a bare name.
func commandLine(n node, root string) string {
	name := expand(n.requiredText(), root)
	if strings.Contains(filepath.ToSlash(name), "/") {
		return program(n, root)
	}
	if found, _ := withInterpreter(name, nil, runtime.GOOS, onPath); name != "" && !onPath(found) {
		n.warn("%q is not on PATH; arguments go in runtime.args, and a file of the plugin starts with ./", name)
	}
	return name
}

// program returns the absolute path that n names, and warns if it can't be run.
func program(n node, root string) string {
	path := withExe(resolve(n.requiredText(), root), runtime.GOOS)
	info, err := os.Stat(path)
	switch unfit := CheckProgram(path); {
	case unfit != nil:
		n.warn("%q can't run: %v", path, unfit)
	case err != nil && ExpandSystem(n.text()) != n.text():
		n.warn("%q: %v; the plugin may need to be built for %s", path, withoutPath(err), thisSystem())
	case err != nil:
		n.warn("%q: %v; the plugin may need to be built", path, withoutPath(err))
	case info.IsDir():
		n.warn("%q is a folder, not a program", path)
	case runtime.GOOS != "windows" && info.Mode()&0o111 == 0:
		n.warn("%q is not executable; run chmod +x on it", path)
	}
	return path
}

// withExe prefers path.exe on Windows, where a file without the suffix is
// likely to be the build for another system.
func withExe(path, goos string) string {
	if goos == "windows" {
		if _, err := os.Stat(path + ".exe"); err == nil {
			return path + ".exe"
		}
	}
	return path
}

func readArgs(n node, root string) []string {
	var args []string
	for _, item := range n.list() {
		item.requiredText()
		args = append(args, expand(item.text(), root)) // untrimmed
	}
	return args
}

func readEnv(o object, root string) map[string]string {
	if len(o.members) == 0 {
		return nil
	}
	env := make(map[string]string, len(o.members))
	for _, name := range o.names() {
		value := o.get(name)
		if strings.TrimSpace(name) == "" || strings.ContainsAny(name, "=\x00") {
			value.fail("is not a name for an environment variable")
		}
		env[name] = expand(value.text(), root)
	}
	return env
}

func readPriority(n node) int {
	priority := n.whole()
	if priority < -maxPriority || priority > maxPriority {
		n.fail("must be from %d to %d", -maxPriority, maxPriority)
		return 0
	}
	return int(priority)
}

func readTimeout(n node) time.Duration {
	millis := n.whole()
	switch {
	case millis < 0:
		n.fail("must not be negative")
		return 0
	case millis > maxTimeoutMillis:
		n.warn("lowered to the limit of %d", maxTimeoutMillis)
		millis = maxTimeoutMillis
	}
	return time.Duration(millis) * time.Millisecond
}
