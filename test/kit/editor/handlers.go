package editor

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Handler answers a request from the server. Each call has its own goroutine,
// so it may block. An [*Error] keeps its code.
type Handler func(params json.RawMessage) (any, error)

// Handle replaces the editor's answer to a method. A nil h restores it.
func (e *Editor) Handle(method string, h Handler) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.handlers[method] = h
}

// Choose makes the user answer every showMessageRequest with the button whose
// title starts with label, or else holds it. Without Choose, or with no such
// button, they dismiss it.
func (e *Editor) Choose(label string) {
	e.Handle("window/showMessageRequest", func(params json.RawMessage) (any, error) {
		var p struct{ Actions []struct{ Title string } }
		err := json.Unmarshal(params, &p)
		for _, matches := range []func(string, string) bool{strings.HasPrefix, strings.Contains} {
			for _, action := range p.Actions {
				if matches(action.Title, label) {
					return Object{"title": action.Title}, err
				}
			}
		}
		return nil, err
	})
}

// Configure changes the reasonix-ls section of the editor's settings.
func (e *Editor) Configure(settings any) {
	e.mu.Lock()
	e.settings = settings
	e.mu.Unlock()
	e.Notify("workspace/didChangeConfiguration", Object{"settings": Object{"reasonix-ls": settings}})
}

// AddRoot adds a workspace folder.
func (e *Editor) AddRoot(uri string) { e.changeRoots(folders(uri), folders()) }

// RemoveRoot removes a workspace folder.
func (e *Editor) RemoveRoot(uri string) { e.changeRoots(folders(), folders(uri)) }

func (e *Editor) changeRoots(added, removed []Object) {
	e.Notify("workspace/didChangeWorkspaceFolders", Object{"event": Object{"added": added, "removed": removed}})
}

// DiskChange is what a file watcher saw.
type DiskChange int

// The changes, numbered as in LSP.
const (
	Created DiskChange = iota + 1
	Changed
	Deleted
)

// Watched reports a change on disk.
func (e *Editor) Watched(uri string, change DiskChange) {
	e.Notify("workspace/didChangeWatchedFiles", Object{"changes": []Object{{"uri": uri, "type": change}}})
}

func (e *Editor) answer(m Message) {
	e.mu.Lock()
	h := e.handlers[m.Method]
	e.mu.Unlock()
	if h == nil {
		h = e.builtin(m.Method)
	}
	result, err := h(m.Params)
	if err == nil {
		e.send(Object{"id": m.ID, "result": result}, nil)
		return
	}
	failure := &Error{RequestFailed, err.Error()}
	errors.As(err, &failure)
	e.send(Object{"id": m.ID, "error": failure}, nil)
}

func (e *Editor) builtin(method string) Handler {
	null := func(json.RawMessage) (any, error) { return json.RawMessage("null"), nil }
	if h := e.feature(method); h != nil {
		return h
	}
	switch method {
	case "workspace/applyEdit":
		return e.ApplyEdit
	case "workspace/configuration":
		return e.configuration
	case "window/showDocument":
		return e.showDocument
	case "client/registerCapability", "client/unregisterCapability", "window/workDoneProgress/create":
		return null
	case "window/showMessageRequest":
		if e.opts.Profile != Helix {
			return null
		}
	}
	return func(json.RawMessage) (any, error) {
		return nil, &Error{MethodNotFound, "method not found: " + method}
	}
}

func (e *Editor) configuration(params json.RawMessage) (any, error) {
	var p struct{ Items []struct{ Section string } }
	if err := json.Unmarshal(params, &p); err != nil {
		return nil, fmt.Errorf("configuration: %w", err)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	values := make([]any, len(p.Items))
	for i, item := range p.Items {
		if item.Section == "reasonix-ls" {
			values[i] = e.settings
		}
	}
	return values, nil
}

func (e *Editor) showDocument(params json.RawMessage) (any, error) {
	var p struct{ URI string }
	if err := json.Unmarshal(params, &p); err != nil {
		return nil, fmt.Errorf("showDocument: %w", err)
	}
	e.docMu.Lock()
	b, err := e.load(p.URI)
	e.docMu.Unlock()
	if err == nil {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.shown = append(e.shown, b)
	}
	return Object{"success": err == nil}, nil
}
