package editor

import (
	"cmp"
	"os"
	"path"
)

// Profile is a kind of editor.
type Profile int

// The kinds of editor.
const (
	// Plain has all of standard LSP and no knowledge of this server.
	Plain Profile = iota
	// Helix refuses showMessageRequest, has no inline completion, and shows
	// documents without advertising it.
	Helix
	// Rich is Plain, and says that it draws its own UI.
	Rich
)

func (p Profile) String() string { return [...]string{"plain", "helix", "rich"}[p] }

func (o Options) initializeParams() Object {
	params := Object{
		"processId":             cmp.Or(o.ProcessID, os.Getpid()),
		"clientInfo":            Object{"name": "fake-" + o.Profile.String()},
		"rootUri":               nil,
		"capabilities":          o.capabilities(),
		"initializationOptions": o.InitOptions,
	}
	if len(o.Roots) > 0 {
		params["rootUri"], params["workspaceFolders"] = o.Roots[0], folders(o.Roots...)
	}
	if o.Adjust != nil {
		o.Adjust(params)
	}
	return params
}

func (o Options) capabilities() Object {
	window := Object{"workDoneProgress": true}
	document := Object{
		"synchronization": Object{"didSave": true},
		"completion":      Object{"contextSupport": true},
		"codeAction": Object{"codeActionLiteralSupport": Object{
			"codeActionKind": Object{"valueSet": []string{"", "quickfix", "refactor", "refactor.rewrite", "source"}},
		}},
	}
	capabilities := Object{"window": window, "textDocument": document, "workspace": Object{
		"applyEdit":              true,
		"configuration":          true,
		"workspaceFolders":       true,
		"didChangeConfiguration": Object{},
		"didChangeWatchedFiles":  Object{"dynamicRegistration": true},
		"workspaceEdit":          Object{"documentChanges": true, "resourceOperations": []string{"create", "rename", "delete"}},
	}}
	if o.Profile != Helix {
		window["showMessage"] = Object{"messageActionItem": Object{"additionalPropertiesSupport": false}}
		window["showDocument"] = Object{"support": true}
		document["inlineCompletion"] = Object{}
	}
	if o.Profile == Rich {
		capabilities["experimental"] = Object{"reasonix": true}
	}
	if o.Features != nil {
		capabilities["experimental"] = Object{"reasonix": true, "reasonixFeatures": o.Features}
	}
	if o.Encodings != nil {
		capabilities["general"] = Object{"positionEncodings": o.Encodings}
	}
	return capabilities
}

func folders(uris ...string) []Object {
	list := []Object{}
	for _, u := range uris {
		list = append(list, Object{"uri": u, "name": path.Base(u)})
	}
	return list
}
