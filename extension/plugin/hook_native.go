package plugin

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"
)

// readHooks reads tables of hooks in Reasonix's format.
func readHooks(tables ...node) []Hook {
	var hooks hookList
	for _, table := range tables {
		events := table.object()
		for _, event := range events.names() {
			items := events.get(event).list()
			if len(items) == 0 || !knownEvent(events.get(event), event) {
				continue
			}
			for _, item := range items {
				hooks.add(item, func(o object) Hook { return nativeHook(event, o) })
			}
		}
	}
	return hooks
}

func nativeHook(event string, o object) Hook {
	text := func(key string) string { return ExpandSystem(strings.TrimSpace(o.get(key).text())) }
	h := Hook{
		Event: event, Format: HookNative,
		Command: text("command"), ContextFile: text("contextFile"), Dir: cmp.Or(text("cwd"), "."),
	}
	if h.Command+h.ContextFile == "" {
		o.fail("it needs a command or a contextFile")
	}
	h.readStart(o)
	for i, arg := range h.Args {
		h.Args[i] = ExpandSystem(arg)
	}
	stayInside(o.get("contextFile"), h.ContextFile)
	stayInside(o.get("cwd"), h.Dir)
	if h.Args != nil {
		stayInside(o.get("command"), h.Command)
	}
	// The root stands for itself, since variables are expanded when a hook runs.
	h.Env = readEnv(o.get("env").object(), rootVariable)

	usual := 30 * time.Second
	if event == EventPreToolUse || event == EventPermissionRequest || event == EventUserPromptSubmit {
		usual = 5 * time.Second
	}
	h.Timeout = readHookTimeout(o.get("timeout"), time.Millisecond, usual)

	if match := o.get("match"); isToolEvent(event) {
		h.Match = strings.TrimSpace(match.text())
		h.pattern = compileMatch(match, h.Match, true)
	}
	format := o.get("payloadFormat")
	switch name := strings.ToLower(strings.TrimSpace(format.text())); name {
	case "", "reasonix", "native":
	case "claude":
		h.Format = HookMixed
	default:
		format.fail(`%q must be "claude", or left out`, name)
	}
	h.warnMisnamed(o.get("match"))
	o.get("description")
	o.get("shellCommand") // A command without args goes to a shell anyway.
	o.warnUnknown()
	return h
}

// stayInside refuses a relative path that climbs out of the plugin's folder.
func stayInside(n node, path string) {
	if path != "" && !filepath.IsAbs(path) && !filepath.IsLocal(path) {
		n.fail("%q leads out of the plugin's folder", path)
	}
}
